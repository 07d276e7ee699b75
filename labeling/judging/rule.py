"""How a label rule is declared. Its option, its checks and its stored form follow from that."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, TypeVar, cast

from miner.common.errors import InputError

T = TypeVar("T")


class Part(Enum):
    """The parts of labeling that a rule can affect, each with its heading in `--help`."""

    FILES = "which files are labelled"
    FIXES = "what is a fix"
    RELEASES = "which releases lack a fix, and where its files are in them"
    HEURISTIC = "the heuristic labeling"
    AFFECTED = "the affected-version labeling"
    TRACED = "the traced labeling"


@dataclass(frozen=True)
class Rule:
    """All that there is to say of one field of `Rules`."""

    name: str
    default: Any
    help: str
    affects: tuple[Part, ...]
    choices: tuple[str, ...]
    limits: tuple[int, int | None]
    metavar: str | None
    unstated: Any

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    def check(self, value: object) -> None:
        """Refuse a value of the wrong type, or one that is out of range."""
        kind, (least, most) = type(self.default), self.limits
        is_right = type(value) is kind
        if self.choices:
            is_right = isinstance(value, str) and value in self.choices
            remedy = f"Use one of: {', '.join(self.choices)}"
        elif kind is bool:
            remedy = "Give True or False"
        elif kind is int:
            number = cast(int, value)
            is_right = is_right and least <= number and (most is None or number <= most)
            span = f"from {least} to {most}" if most else f"of {least} or more"
            remedy = f"Give a whole number {span}"
        else:
            remedy = f"Give it as {self.metavar}"
        if not is_right:
            raise InputError(f"{self.name} cannot be {value!r}. {remedy}.")


def rule(
    default: T,
    text: str,
    *affects: Part,
    choices: tuple[str, ...] = (),
    limits: tuple[int, int | None] = (0, None),
    metavar: str | None = None,
    unstated: T | None = None,
) -> T:
    """A field of `Rules`. `--help` shows its text under the first part that it affects.

    `unstated` is what rules mean that were stored before this one existed, if not the default.
    """
    declared = {
        "help": text,
        "affects": affects,
        "choices": choices,
        "limits": limits,
        "metavar": metavar,
        "unstated": default if unstated is None else unstated,
    }
    return field(default=default, metadata=declared)
