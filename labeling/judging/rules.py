"""The settings that decide a label."""

import json
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Any, Self

from miner.common.errors import InputError

KINDS = ("heuristic", "affected")
CHOICES = {
    "match": ("word", "substring"),
    "window_start": ("release", "tag"),
    "affected": ("listed", "earliest", "line", "range"),
    "commits": ("all", "default-branch"),
    "types": ("reported", "true"),
    "estimate": ("none", "newest", "proportion", "szz"),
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
    },
}
_LONGEST_WINDOW = 1200


@dataclass(frozen=True, kw_only=True)
class Rules:
    """docs/labels.md explains each field. Vary a preset with `dataclasses.replace`."""

    keywords: tuple[str, ...] = (
        *("fix", "fixes", "fixed", "fixing"),
        *("bug", "bugs", "bugfix", "defect", "defects"),
    )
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
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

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
