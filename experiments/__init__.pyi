from .commands.report import report as report
from .commands.run import run as run
from .datasets import Columns as Columns
from .datasets import Dataset as Dataset
from .settings import Settings as Settings
from .studies.remedies.estimator import NoisyLabelClassifier as NoisyLabelClassifier
from .studies.remedies.transfer import learn_transfer as learn_transfer
