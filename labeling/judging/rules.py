"""The settings that decide a label."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Any, Self

from miner.common.errors import InputError
from miner.common.fixes import KEYWORDS, MOST_FILES

KINDS = ("heuristic", "affected")  # the papers' two, which are the default
ALL_KINDS = (*KINDS, "traced")
CHOICES = {
    "match": ("word", "substring"),
    "window_start": ("release", "tag"),
    "affected": ("listed", "earliest", "line", "range"),
    "commits": ("all", "default-branch"),
    "types": ("reported", "true", "predicted"),
    "estimate": ("none", "newest", "proportion", "szz"),
    "fixes_by": ("issues", "keywords"),
}
# What rules mean that were stored without these fields.
_UNSTATED = {
    "count_mentions": True,
    "count_reverted": True,
    "count_redone": True,
    "count_cosmetic": True,
    "max_files": 0,
    "follow_subtasks": False,
    "follow_duplicates": False,
    "follow_pulls": False,
    "count_done": False,
    "keep_auxiliary": True,
    "every_language": False,
}
PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    # What the datasets of Yatish et al. (ICSE 2019) hold, as measured against git and Jira.
    "yatish": {
        "keywords": ("fix", "bug", "defect"),
        "match": "substring",
        "require_key": False,
        "window": 12,
        "window_start": "tag",
        "commits": "default-branch",
        "count_contained": True,
        "follow_renames": False,
        "count_moves": True,
        "keep_tests": True,
        "keep_excluded": True,
        **_UNSTATED,
    },
}
_LONGEST_WINDOW = 1200


def kinds_named(labels: str | Sequence[str]) -> tuple[str, ...]:
    """Labelings, from a list of them or from text such as "heuristic,traced"."""
    given = labels if isinstance(labels, str) else ",".join(labels)
    kinds = tuple(dict.fromkeys(given.lower().replace(",", " ").split()))
    for kind in kinds:
        if kind not in ALL_KINDS:
            raise InputError(f"There is no {kind!r} labeling. Use {', '.join(ALL_KINDS)}.")
    return kinds


@dataclass(frozen=True, kw_only=True)
class Rules:
    """docs/labels.md explains each field. Vary a preset with `dataclasses.replace`."""

    keywords: tuple[str, ...] = KEYWORDS
    match: str = "word"
    require_key: bool = True
    window: int = 6
    window_start: str = "release"
    affected: str = "listed"
    types: str = "reported"
    estimate: str = "none"
    commits: str = "all"
    count_contained: bool = False
    follow_renames: bool = True
    count_moves: bool = False
    keep_tests: bool = False
    keep_excluded: bool = False
    known_by: str = ""
    fixes_by: str = "issues"
    confidence: int = 80
    count_minor: bool = False
    count_mentions: bool = False
    count_reverted: bool = False
    count_redone: bool = False
    count_cosmetic: bool = False
    max_files: int = MOST_FILES
    follow_subtasks: bool = True
    follow_duplicates: bool = True
    follow_pulls: bool = True
    count_done: bool = True
    keep_auxiliary: bool = False
    every_language: bool = True

    def __post_init__(self) -> None:
        words = [self.keywords] if isinstance(self.keywords, str) else self.keywords
        object.__setattr__(self, "keywords", tuple(words))
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(
                    f"{name} cannot be {getattr(self, name)!r}. Use one of: {', '.join(choices)}."
                )
        if not self.keywords or not all(word.strip() for word in self.keywords):
            raise InputError("The keywords are empty. Give one or more, such as fix,bug.")
        if not isinstance(self.window, int) or not 1 <= self.window <= _LONGEST_WINDOW:
            raise InputError(f"The window is {self.window!r}. Give 1 to {_LONGEST_WINDOW} months.")
        if not isinstance(self.max_files, int) or self.max_files < 0:
            raise InputError(f"max_files is {self.max_files!r}. Give a count, or 0 for no limit.")
        if not isinstance(self.confidence, int) or not 0 <= self.confidence <= 100:
            raise InputError(f"The confidence is {self.confidence!r}. Give 0 to 100 percent.")
        try:
            if self.known_by:
                object.__setattr__(self, "known_by", str(date.fromisoformat(str(self.known_by))))
        except ValueError:
            raise InputError(f"known_by is {self.known_by!r}. Give it as YYYY-MM-DD.") from None

    @classmethod
    def preset(cls, name: str) -> Self:
        if name not in PRESETS:
            raise InputError(f"There is no preset {name!r}. Use one of: {', '.join(PRESETS)}.")
        return cls(**PRESETS[name])

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**_UNSTATED | json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    def knows(self, moment: str) -> bool:
        """Whether something that happened then may be used."""
        return not self.known_by or moment < self.known_by

    @property
    def name(self) -> str:
        """The nearest preset and each departure from it, such as `default+window=12`."""

        def departures(preset: str) -> list[str]:
            base = self.preset(preset)
            values = {f.name: getattr(self, f.name) for f in fields(self)}
            return [preset] + [
                f"{name}={','.join(value) if isinstance(value, tuple) else str(value).lower()}"
                for name, value in values.items()
                if value != getattr(base, name)
            ]

        nearest = min(PRESETS, key=lambda preset: len(departures(preset)))
        return "+".join(departures(nearest))
