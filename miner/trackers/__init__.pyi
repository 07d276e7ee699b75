from .harvest import Harvest as Harvest
from .harvest import collect as collect
from .model import Version as Version
from .publish import is_stored as is_stored
from .publish import store as store
