from .harvest import Harvest as Harvest
from .harvest import collect as collect
from .harvest import is_stored as is_stored
from .harvest import store as store
from .model import Version as Version
