"""The columns that a dataset of each level can have, in order."""

from labeling.datasets.commits import COMMIT_COLUMNS
from labeling.datasets.files import FILE_COLUMNS
from labeling.datasets.lines import LINE_COLUMNS
from labeling.datasets.methods import METHOD_LEVEL_COLUMNS
from labeling.judging.rules import ALL_KINDS

LEVELS = {
    "file": (*FILE_COLUMNS, "text"),
    "method": (*METHOD_LEVEL_COLUMNS, "text"),
    "line": (
        *LINE_COLUMNS,
        *(f"{kind}_bugs" for kind in ALL_KINDS),
        "incomplete",
        "bugs_shown",
        "text",
    ),
    "commit": (*COMMIT_COLUMNS, "message", "diff"),
}
