"""The columns that a dataset of each level can have, in order."""

from labeling.datasets.commits import COMMIT_COLUMNS
from labeling.datasets.files import FILE_COLUMNS
from labeling.datasets.lines import LINE_COLUMNS
from labeling.datasets.methods import METHOD_LEVEL_COLUMNS

LEVELS = {
    "file": FILE_COLUMNS,
    "method": METHOD_LEVEL_COLUMNS,
    "line": LINE_COLUMNS,
    "commit": COMMIT_COLUMNS,
}
