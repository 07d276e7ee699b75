"""What a dataset's column names say about their role. Names here are `plain`."""

import re

LABEL_PAIRS = (
    ("heubug", "realbug"),
    ("heuristicbugs", "affectedbugs"),
    ("heubug", "tracedbug"),
    ("heuristicbugs", "tracedbugs"),
)
_IDENTIFIERS = {
    "project": ("project",),
    "release": ("release", "version"),
    "path": ("path", "file", "filename", "filepath", "name", "name1", "classname", "id"),
}
_BOOKKEEPING = re.compile(
    r"incomplete|bugsshown|tracedprobability|date|index|row|no|(file|row|module|class)id"
    r"|unnamed\d*|"
)
LABEL_COUNT = re.compile(
    r"(n|no|num|number|total|count|is|has)?(of)?(heu|heuristic|real|affected|traced|post|postrelease)?"
    r"(bug|defect|fault)(s|gy|ive|y)?(count|cnt|num|density)?"
)
LABEL = re.compile(rf"{LABEL_COUNT.pattern}|label|class|target|problems|y|(noisy|clean)(label)?")


def identifiers(names: list[str]) -> dict[str, int]:
    """Where a header has its project, release and path, for those of them that it has."""
    if names[:3] in (["name", "version", "name"], ["name", "version", "name1"]):  # PROMISE
        return {"project": 0, "release": 1, "path": 2}
    found = {role: [n for n in known if n in names] for role, known in _IDENTIFIERS.items()}
    return {role: names.index(held[0]) for role, held in found.items() if held}


def is_bookkeeping(name: str) -> bool:
    """Whether a column says which row this is, or how sure its label is, and so is no metric."""
    return any(name in n for n in _IDENTIFIERS.values()) or bool(_BOOKKEEPING.fullmatch(name))
