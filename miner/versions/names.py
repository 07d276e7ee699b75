"""Reading a version out of a tracker's name or a tag, whatever the prefix and separator."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from miner.common.errors import InputError

_STAGES = {"dev": 0, "snapshot": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2, "m": 3, "milestone": 3}
_STAGES |= {"ea": 3, "pre": 3, "preview": 3, "candidate": 4, "cr": 4, "rc": 4}
_FINAL = 5
_LONGEST_NAME = 255
_NAME = re.compile(
    rf"""(?P<prefix>(?:(?!\d[._]\d).)*?)
    (?<!\d)(?P<numbers>\d+(?:(?P<dot>[._-])\d+(?:(?P=dot)\d+)*)?)
    (?:[._ -]?(?:final|ga|release|incubating|incubator))*
    (?:[._ -]?(?P<stage>{"|".join(_STAGES)})[._ -]?(?P<step>\d*))?
    (?:[._ -]incubating)?
    (?:\+[0-9a-z][\w.-]*)?  # SemVer's build metadata says nothing of the version
    """,
    re.VERBOSE,
)


class Version(NamedTuple):
    """Versions sort in release order. Trailing zeros are dropped, so 2.3 equals 2.3.0."""

    numbers: tuple[int, ...]
    stage: int = _FINAL
    step: int = 0

    @property
    def major_minor(self) -> str:
        return ".".join(map(str, (*self.numbers, 0)[:2]))

    @property
    def is_final(self) -> bool:
        return self.stage == _FINAL

    @property
    def is_candidate(self) -> bool:
        return self.stage == _STAGES["rc"]


def parse(name: str, prefixes: Iterable[str] = ()) -> tuple[str, Version] | None:
    """The prefix and version in a name. Known `prefixes` may themselves end in digits."""
    name = name.strip().lower()
    known = max((p.lower() for p in prefixes if name.startswith(p.lower())), key=len, default="")
    if len(name) > _LONGEST_NAME or not (match := _NAME.fullmatch(name[len(known) :])):
        return None
    numbers = [int(number) for number in re.findall(r"\d+", match["numbers"])]
    while len(numbers) > 1 and numbers[-1] == 0:
        numbers.pop()
    stage = _STAGES.get(match["stage"], _FINAL)
    return known + match["prefix"], Version(tuple(numbers), stage, int(match["step"] or 0))


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """The names that a user's spelling of a release stands for: itself, or its equals."""
    if wanted in names or not (parsed := parse(wanted)):
        return [name for name in names if name == wanted]
    return [name for name in names if (other := parse(name)) and other[1] == parsed[1]]


def pick(wanted: str, names: Sequence[str], remedy: str) -> str:
    """The one name that a user's spelling stands for."""
    found = matching(wanted, names)
    if len(found) != 1:
        cause = f"{wanted} could be any of" if found else f"There is no release {wanted} among"
        raise InputError(f"{cause} {', '.join(found or names)}. {remedy}.")
    return found[0]
