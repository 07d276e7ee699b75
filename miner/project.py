"""A project's settings: where its facts come from, and its team's own words."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from miner.common.errors import InputError
from miner.common.inputs import check_legible, read_text

APACHE_JIRA = "https://issues.apache.org/jira"

DEFAULT = "default"  # in a list of patterns, the built-in ones
NO_ISSUES = "none"
COMMON_ENDINGS = "java scala groovy kt c cc cpp cxx h hpp cs go js jsx ts tsx php py rb rs swift"

_FORMAT = 2
# Format 1 stored its defaults in full.
_FORMAT_1_DEFAULTS = {
    "source_paths": " ".join(f"*.{ending}" for ending in COMMON_ENDINGS.split()),
    "test_paths": "test/ tests/ src/test-*/ test-framework/ __tests__/ test_*.py *_test.* *.test.*",
    "bots": "jira-bot githubbot hudson jenkins hiveqa hadoopqa buildbot *[[]bot] jiraposter@* "
    "phabricator@* no-author cvs2svn",
}
_CREDENTIALS = re.compile(r"(?i)https?://[^/]*@|://[^/@]*:[^/]*@")
_QUERY = re.compile(r"(?s)(?<=://)([^?#]*)[?#].*|\?[\w.-]+=.*")


@dataclass(frozen=True, kw_only=True)
class Project:
    """Every field but `key` can be set in a TOML file; docs/mining.md explains each."""

    key: str
    repo: str = ""
    branch: str = ""
    jira: str = ""
    github: str = ""
    issues: tuple[str, ...] = ()
    releases: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ("process", "code")

    bug_types: tuple[str, ...] = ("Bug", "Defect")
    fixed_resolutions: tuple[str, ...] = ("Fixed", "Done", "Resolved", "Implemented")
    key_patterns: tuple[str, ...] = ()
    bug_labels: tuple[str, ...] = ("bug", "type:bug", "type: bug", "kind/bug")
    affects_labels: tuple[str, ...] = ("affects-version:", "affects:", "affects/")
    date_order: str = ""
    timezone: str = "UTC"

    tag_prefixes: tuple[str, ...] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    source_paths: tuple[str, ...] = (DEFAULT,)
    test_paths: tuple[str, ...] = (DEFAULT,)
    auxiliary_paths: tuple[str, ...] = (DEFAULT,)
    excluded_paths: tuple[str, ...] = ()
    bots: tuple[str, ...] = (DEFAULT,)
    aliases: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def named(cls, key: str) -> Self:
        """The defaults for a key: a known system's, or else an Apache project's."""
        key = key.strip().upper()
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*", key):
            raise InputError(
                f"{key!r} is not a project key. Give the letters before the dash in its issue "
                "keys, such as LUCENE."
            )
        default = {"jira": APACHE_JIRA, "repo": f"https://github.com/apache/{key.lower()}.git"}
        return cls(key=key).updated(default | known_projects().get(key, {}))

    @classmethod
    def from_json(cls, text: str) -> Self:
        settings = json.loads(text)
        if settings.pop("format", 1) == 1:
            settings = {
                name: value
                for name, value in settings.items()
                if name not in _FORMAT_1_DEFAULTS or value != _FORMAT_1_DEFAULTS[name].split()
            }
            settings["repo"] = _without_query(settings.get("repo", ""))
        return cls(key=settings.pop("key")).updated(settings)

    def to_json(self) -> str:
        return json.dumps(asdict(self) | {"format": _FORMAT}, sort_keys=True)

    @property
    def has_tracker(self) -> bool:
        """False for a project that is mined from git alone."""
        return bool(self.jira or self.github or self.issues)

    def is_bug_type(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.bug_types)

    def is_fixed(self, resolution: str | None) -> bool:
        return (resolution or "").casefold() in map(str.casefold, self.fixed_resolutions)

    def updated(self, settings: Mapping[str, Any]) -> Self:
        """A copy with these settings. Naming any issue source replaces all the earlier ones."""
        changes = {name: self._checked(name, value) for name, value in settings.items()}
        if changes.keys() & {"jira", "github", "issues"}:
            changes = {"jira": "", "github": "", "issues": ()} | changes
        if NO_ISSUES in changes.get("issues", ()):
            if changes["jira"] or changes["github"] or len(changes["issues"]) > 1:
                raise InputError("`--issues none` means git alone. Give it with no other source.")
            changes["issues"] = ()
        project = replace(self, **changes)
        project._check_values()
        return project

    def _checked(self, name: str, value: Any) -> Any:
        names = [setting.name for setting in fields(self) if setting.name != "key"]
        if name not in names:
            choices = get_close_matches(name, names) or names
            raise InputError(f"There is no setting {name!r}. Use one of: {', '.join(choices)}.")
        match getattr(self, name), value:
            case str(), str():
                return value
            case tuple(), str():
                return (value,)
            case tuple(), list() | tuple() if all(isinstance(item, str) for item in value):
                return tuple(value)
            case dict(), dict() if all(isinstance(item, str) for item in value.values()):
                return value
        raise InputError(
            f"The setting {name} cannot be {value!r}. Put each name and value in quotes, as in "
            'bug_types = ["Bug"] or tags = { "1.0" = "v1" }.'
        )

    def _check_values(self) -> None:
        if unknown := set(self.metrics) - {"process", "code", "blame"}:
            raise InputError(
                f"There are no metrics called {min(unknown)!r}. Choose from process, code, blame."
            )
        if _CREDENTIALS.search(self.repo) or _without_query(self.repo) != self.repo:
            raise InputError(
                "The repository's URL holds credentials or a query, which would be stored. Leave "
                "them out, and let git's credential helper or an SSH key supply any secret."
            )
        if self.date_order.upper() not in ("", "DMY", "MDY", "YMD"):
            raise InputError(f"date_order cannot be {self.date_order!r}. Use DMY, MDY or YMD.")
        try:
            if self.timezone != "UTC":
                ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise InputError(
                f"timezone cannot be {self.timezone!r}. Use a name such as Europe/Paris."
            ) from error
        for pattern in self.key_patterns:
            try:
                groups = re.compile(pattern).groups
            except re.error as error:
                raise InputError(f"key_patterns: {pattern!r}: {error}. Correct it.") from error
            if groups != 1:
                raise InputError(
                    f"key_patterns: {pattern!r} needs one group, around the issue's number, "
                    r"as in 'ticket (\d+)'."
                )


def _without_query(repo: str) -> str:
    return _QUERY.sub(r"\1", repo)


@cache
def known_projects() -> dict[str, dict[str, Any]]:
    """The settings of the systems in the two papers, by key."""
    return tomllib.loads(files("miner").joinpath("known_projects.toml").read_text("utf-8"))


def read_settings(path: Path) -> dict[str, Any]:
    return settings_in(read_toml(path), path)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        written = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from error
    check_legible(path, *repr(written).split("'"))
    return written


def settings_in(written: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """The settings in a table of a TOML file, with local paths taken from the file's folder."""
    settings = {name.lower().replace("-", "_"): value for name, value in written.items()}
    if isinstance(repo := settings.get("repo"), str) and (path.parent / repo).exists():
        settings["repo"] = str(path.parent / repo)
    if isinstance(issues := settings.get("issues"), str | list):
        names = [issues] if isinstance(issues, str) else issues
        settings["issues"] = [n if n == NO_ISSUES else str(path.parent / str(n)) for n in names]
    return settings
