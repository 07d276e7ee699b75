"""The columns, named as in the datasets of Yatish et al. (ICSE 2019), and how methods add up."""

from collections.abc import Sequence
from typing import NamedTuple

LINES = ("Line", "LineBlank", "LineCode", "LineComment")
DECLARATIONS = (
    *("Class", "Function", "Method", "ClassMethod", "InstanceMethod"),
    *("MethodPublic", "MethodProtected", "MethodDefault", "MethodPrivate"),
    *("ClassVariable", "InstanceVariable"),
)
_CYCLOMATIC = ("Cyclomatic", "CyclomaticModified", "CyclomaticStrict")

COLUMNS: tuple[str, ...] = (
    *(f"Count{name}" for name in LINES),
    *("CountLineCodeDecl", "CountLineCodeExe", "RatioCommentToCode"),
    *(f"Avg{name}" for name in LINES),
    *("CountSemicolon", "CountStmt", "CountStmtDecl", "CountStmtExe"),
    *(f"CountDecl{name}" for name in DECLARATIONS),
    *(f"{how}{name}" for name in _CYCLOMATIC for how in ("Sum", "Avg", "Max")),
    *("SumEssential", "AvgEssential"),
    *(f"{name}_{how}" for name in ("MaxNesting", "CountPath") for how in ("Min", "Mean", "Max")),
)

METHOD_COLUMNS = (
    *(f"Count{name}" for name in LINES),
    *(*_CYCLOMATIC, "Essential", "CountPath", "MaxNesting", "CountParameters"),
)

Values = dict[str, float]


class Method(NamedTuple):
    name: str
    signature: str  # with what encloses it, as in Shop.Cart.add(Item,int)
    first: int  # its lines, counted from 1
    last: int
    values: tuple[int | None, ...]  # in the order of METHOD_COLUMNS
    is_test: bool = False  # it is among a source file's own tests


class UnparsedError(Exception):
    """Why a file has no counts from its syntax."""


def complexity(name: str, methods: Sequence[int], implicit: int = 0) -> Values:
    """Sum, average (rounded, as published) and maximum. Implicit methods add to the sum alone."""
    total, count = sum(methods), len(methods) or 1
    return {
        f"Sum{name}": total + implicit,
        f"Avg{name}": (2 * total + count) // (2 * count),
        f"Max{name}": max(methods, default=0),
    }


def average_lines(methods: Sequence[int]) -> int:
    """Rounded down, as published."""
    return sum(methods) // (len(methods) or 1)


def spread(name: str, values: Sequence[int]) -> Values:
    return {
        f"{name}_Min": min(values, default=0),
        f"{name}_Mean": sum(values) / (len(values) or 1),
        f"{name}_Max": max(values, default=0),
    }
