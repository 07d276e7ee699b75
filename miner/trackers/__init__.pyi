from .harvest import Harvest as Harvest
from .harvest import collect as collect
from .model import Version as Version
from .publish import store as store
