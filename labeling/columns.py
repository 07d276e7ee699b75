"""What a dataset's column names say about their role. Names here are `plain`."""

import re

LABEL_PAIRS = (("heubug", "realbug"), ("heuristicbugs", "affectedbugs"))
PATHS = ("path", "file", "filename", "filepath", "name", "classname", "id")
BOOKKEEPING = re.compile(
    r"project|release|version|incomplete|date|index|row|no|(file|row|module|class)?id|unnamed\d*|"
)
LABEL_COUNT = re.compile(
    r"(n|no|num|number|total|count|is|has)?(of)?(heu|heuristic|real|affected|post|postrelease)?"
    r"(bug|defect|fault)(s|gy|ive|y)?(count|cnt|num|density)?"
)
