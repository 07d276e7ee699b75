"""A unit of work: a pure function and its arguments, named by a hash of code and content."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any

from experiments.hashing import digest

Row = Mapping[str, Any]

_LIBRARIES = ("defectlab", "numpy", "scipy", "scikit-learn", "imbalanced-learn")


@dataclasses.dataclass(frozen=True, eq=False)
class Unit:
    """`function(*arguments)` returns rows that JSON can hold, and depends on nothing else.

    The function is a module's own, so that workers can import it. Give it only the settings
    that it uses: equal units are computed once, whichever studies or runs ask for them.
    """

    function: Callable[..., Iterable[Row]]
    arguments: tuple[Any, ...]
    tags: Row = dataclasses.field(default_factory=dict)  # columns added to its rows; not hashed
    seconds: float = 1.0  # a guess at its time on one core, for the estimate and the order

    @cached_property
    def key(self) -> str:
        return digest(self.function, self.arguments, versions())


@cache
def versions() -> dict[str, str]:
    """The libraries whose version can change a result."""
    return {name: version(name) for name in _LIBRARIES}


def derive_seed(*values: object) -> int:
    """A seed for one purpose, so that no draw depends on what was drawn before it."""
    return int(digest(*values)[:8], 16) >> 1
