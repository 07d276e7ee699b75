from .datasets import Columns as Columns
from .datasets import Dataset as Dataset
from .remedies.estimator import NoisyLabelClassifier as NoisyLabelClassifier
from .remedies.transfer import learn_transfer as learn_transfer
from .settings import Settings as Settings
from .workflow import report as report
from .workflow import run as run
