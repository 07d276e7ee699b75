"""Finding issue keys in commit messages, as people type them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from miner.common.times import seconds
from miner.git.graph import Graph
from miner.git.log import Commit, own_words
from miner.project import Project
from miner.trackers.model import Issue, aliases_of

_YEAR = 365 * 86400
# Not a version (2.0, 5.x, 1_4), and not part of a name (jcr2spi, AMQ2149Test).
_END = r"(?![^\W_]|\.\d|\.x\b|_\d)"
# "Merge branch 'main' into P-1" brings other people's work to that branch, not P-1's change.
_MERGED_INTO = re.compile(r"\A(Merge .*(?:branch|tag|commit|main|master|trunk)\b.*) into \S+")


class Link(NamedTuple):
    commit: int
    key: str
    written: str
    known: bool  # the key is that of a mined issue
    is_change: bool  # false for a merge, unless what it merged is linked through it alone


class Linker:
    """`P-1` always cites that issue. Looser spellings (`P 1`, `P1`, `#1`) are often something
    else, so they count only for a known issue that was open within a year of the commit."""

    def __init__(self, project: Project, issues: Iterable[Issue]) -> None:
        self._project, self._issues = project, {issue.key: issue for issue in issues}
        self._aliases = aliases_of(self._issues.values())
        prefixes = {key.rpartition("-")[0] for key in self._aliases if "-" in key} | {project.key}
        self._keys = re.compile(
            rf"(?<![^\W\d_])({'|'.join(map(re.escape, sorted(prefixes)))})"
            rf"( ?[-–—] ?|[ _]| ?#|)(\d+){_END}",
            re.IGNORECASE,
        )
        home = re.escape(project.github)
        self._numbers = re.compile(
            rf"(?:(?<![\w/&])(?:{home}|github|gh)?#|\bgh-|/{home}/issues/)(\d+){_END}",
            re.IGNORECASE,
        )
        self._patterns = [re.compile(pattern, re.IGNORECASE) for pattern in project.key_patterns]

    def keys(self, message: str, committed: str) -> dict[str, str]:
        """Each key that a message cites, with its spelling there."""
        message = own_words(message)
        sure: dict[str, str] = {}
        loose: dict[str, str] = {}
        doubtful: dict[str, str] = {}
        for match in self._keys.finditer(message):
            prefix, separator, number = match.groups()
            key = f"{prefix.upper()}-{number.lstrip('0')}"
            if separator == "-":
                sure.setdefault(key, match[0])
            elif len(number) > 1 or match.start() == 0:
                # Beside a proper key, AMQ2832 is usually the name of a test.
                (loose if separator else doubtful).setdefault(key, match[0])
        for pattern in self._patterns:
            for match in pattern.finditer(message):
                sure.setdefault(f"{self._project.key}-{(match[1] or '').lstrip('0')}", match[0])
        for match in self._numbers.finditer(message) if self._project.github else ():
            # Beside a Jira key, an imported issue's number is usually an older pull request's.
            key = f"#{match[1]}"
            (doubtful if key in self._aliases else loose).setdefault(key, match[0])
        found = {self._aliases.get(key, key): written for key, written in sure.items()}
        for key, written in (loose if sure else loose | doubtful).items():
            if self._was_current(key := self._aliases.get(key, key), committed):
                found.setdefault(key, written)
        return found

    def _was_current(self, key: str, committed: str) -> bool:
        if not (issue := self._issues.get(key)):
            return False
        now, end = seconds(committed), seconds(issue.resolved or committed)
        return seconds(issue.created) - _YEAR <= now <= end + _YEAR

    def links(self, commits: Sequence[Commit], graph: Graph) -> Iterator[Link]:
        cited: list[dict[str, str]] = []
        for position, commit in enumerate(commits):
            is_merge = len(commit.parents) > 1
            message = _MERGED_INTO.sub(r"\1", commit.message) if is_merge else commit.message
            cited.append(keys := self.keys(message, commit.committed))
            merged = graph.merged_by(position) if is_merge and keys else []
            carried = {key for other in merged for key in cited[other]}
            for key, written in keys.items():
                is_change = key not in carried and not (merged and _catches_up(graph, position))
                yield Link(position, key, written, key in self._issues, is_change)


def _catches_up(graph: Graph, merge: int) -> bool:
    """Whether it brings the mainline into a topic branch, which is no issue's change."""
    return graph.on_default_branch(merge) and graph.on_mainline(graph.parents[merge][1])
