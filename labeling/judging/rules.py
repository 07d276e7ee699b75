"""The settings that decide a label."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Any, Self

from labeling.judging.rule import Part, Rule, rule
from miner.common.errors import InputError
from miner.common.fixes import KEYWORDS, MOST_FILES

ALL_KINDS = ("heuristic", "affected", "traced")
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
    },
}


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
    """The rules by which files are labelled. Each is also an option of the commands.

    Every parameter is a keyword, and has a default. `labeling diff --help` lists them, and
    docs/labels.md explains them. A value of the wrong type raises `InputError`.

    Example:
        >>> labeling.Rules(window=12, keep_tests=True).name
        'default+window=12+keep_tests=true'
        >>> from dataclasses import replace
        >>> replace(labeling.Rules.preset("yatish"), window=6).name
        'yatish+window=6'
    """

    # A labeling's name lists its rules in this order, so a new rule goes last.
    keywords: tuple[str, ...] = rule(
        KEYWORDS, "What marks a fix's message.", Part.HEURISTIC, Part.FIXES, metavar="WORD,..."
    )
    match: str = rule(
        "word",
        "Whole keywords in any case, or exact substrings.",
        Part.HEURISTIC,
        Part.FIXES,
        choices=("word", "substring"),
    )
    require_key: bool = rule(True, "A fix must also cite a key.", Part.HEURISTIC)
    window: int = rule(
        6, "The window's length.", Part.HEURISTIC, limits=(1, 1200), metavar="MONTHS"
    )
    window_start: str = rule(
        "release",
        "From the release date, or the tag's last commit.",
        Part.HEURISTIC,
        choices=("release", "tag"),
    )
    affected: str = rule(
        "listed",
        "Which releases a bug's affected versions stand for.",
        Part.AFFECTED,
        choices=("listed", "earliest", "line", "range"),
    )
    types: str = rule(
        "reported",
        "Issue types as reported, from the oracle, or from a model.",
        Part.FIXES,
        choices=("reported", "true", "predicted"),
    )
    estimate: str = rule(
        "none",
        "Estimate the releases of bugs that list no version.",
        Part.AFFECTED,
        choices=("none", "newest", "proportion", "szz"),
    )
    commits: str = rule(
        "all", "Where fixes are searched for.", Part.RELEASES, choices=("all", "default-branch")
    )
    count_contained: bool = rule(
        False, "Count fixes that the release already contains.", Part.RELEASES
    )
    follow_renames: bool = rule(True, "Follow a fix back to the release's path.", Part.RELEASES)
    count_moves: bool = rule(False, "Count a change of name or mode alone.", Part.FIXES)
    keep_tests: bool = rule(False, "Label tests too.", Part.FILES, Part.FIXES)
    keep_excluded: bool = rule(False, "Label the project's excluded paths too.", Part.FILES)
    known_by: str = rule(
        "", "Use only what was known before that day.", Part.FIXES, metavar="YYYY-MM-DD"
    )
    fixes_by: str = rule(
        "issues",
        "The tracker's bugs, a model's choice of commits, or a keyword. With no tracker, issues "
        "means predicted.",
        Part.FIXES,
        choices=("issues", "predicted", "keywords"),
    )
    confidence: int = rule(
        50,
        "How likely it must be that the release holds the bug.",
        Part.TRACED,
        limits=(0, 100),
        metavar="PERCENT",
    )
    count_minor: bool = rule(False, "Count the minor parts of a fix of many files.", Part.TRACED)
    count_mentions: bool = rule(
        False, "Count a commit that only mentions the bug.", Part.FIXES, unstated=True
    )
    count_reverted: bool = rule(False, "Take no notice of reverts.", Part.FIXES, unstated=True)
    count_redone: bool = rule(
        False,
        "Count a fix that the release has in another branch's version.",
        Part.RELEASES,
        unstated=True,
    )
    count_cosmetic: bool = rule(
        False, "Count a change of comments, layout or imports alone.", Part.FIXES, unstated=True
    )
    max_files: int = rule(
        MOST_FILES, "A larger fix is sweeping; 0: no limit.", Part.FIXES, metavar="N", unstated=0
    )
    follow_subtasks: bool = rule(
        True, "Take a sub-task's commits for its bug's.", Part.FIXES, unstated=False
    )
    follow_duplicates: bool = rule(
        True, "Take a duplicate's versions and commits for its bug's.", Part.FIXES, unstated=False
    )
    follow_pulls: bool = rule(
        True, "Take a pull request's commits for its bug's.", Part.FIXES, unstated=False
    )
    count_done: bool = rule(
        True, "Count a bug that is done but has no resolution.", Part.FIXES, unstated=False
    )
    keep_auxiliary: bool = rule(
        False,
        "Label generated, vendored and sample code too.",
        Part.FILES,
        Part.FIXES,
        unstated=True,
    )
    every_language: bool = rule(
        True, "Label scripts and less common languages too.", Part.FILES, unstated=False
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "keywords", _words(self.keywords))
        object.__setattr__(self, "known_by", _day(self.known_by))
        for declared in RULES.values():
            declared.check(getattr(self, declared.name))

    @classmethod
    def preset(cls, name: str) -> Self:
        if name not in PRESETS:
            raise InputError(f"There is no preset {name!r}. Use one of: {', '.join(PRESETS)}.")
        return cls(**PRESETS[name])

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Stored rules. An earlier release took any value for a switch, by its truth."""
        values = {name: declared.unstated for name, declared in RULES.items()} | json.loads(text)
        for name, declared in RULES.items():
            if isinstance(declared.default, int):
                values[name] = type(declared.default)(values[name] or 0)
        return cls(**values)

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


RULES = {field.name: Rule(field.name, field.default, **field.metadata) for field in fields(Rules)}
CHOICES = {name: declared.choices for name, declared in RULES.items() if declared.choices}


def _words(given: object) -> tuple[str, ...]:
    """Keywords, from a list of them or from text such as "fix,bug"."""
    if isinstance(given, str):
        given = [word.strip() for word in given.split(",")]
    words = tuple(given) if isinstance(given, Iterable) else (given,)
    if not all(isinstance(word, str) for word in words):
        raise InputError(f"keywords cannot be {given!r}. Give words, such as fix,bug.")
    if not words or not all(word.strip() for word in words):
        raise InputError("The keywords are empty. Give one or more, such as fix,bug.")
    return words


def _day(given: object) -> str:
    if given in ("", None):
        return ""
    try:
        return str(date.fromisoformat(str(given)))
    except ValueError:
        raise InputError(f"known_by is {given!r}. Give it as YYYY-MM-DD.") from None
