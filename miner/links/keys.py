"""Finding issue keys in commit messages, as people type them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from miner.common.times import seconds
from miner.git.graph import Graph
from miner.git.log import Commit, own_words
from miner.links.landings import landed_pulls
from miner.links.mentions import Claim, claims
from miner.links.quotations import Quotations, is_counter
from miner.links.subjects import is_release, own_pulls, subject_of
from miner.project import Project
from miner.trackers.github.references import repository_of
from miner.trackers.model import Issue, Landing, aliases_of

_WEEK = 7 * 86400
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
    role: str = "fix"  # or "mention", or "pull" if it cites only a pull request that closes it


class _Cited(NamedTuple):
    written: str
    claim: Claim
    is_pull: bool = False


_Matches = dict[str, list[re.Match[str]]]
_Quoted = Callable[[str, dict[int, str]], set[int]]


class Linker:
    """`P-1` always cites that issue. Looser spellings (`P 1`, `P1`, `#1`) are often something
    else, so they count only for a known issue that was open within a year of the commit."""

    def __init__(
        self, project: Project, issues: Iterable[Issue], landings: Sequence[Landing] = ()
    ) -> None:
        self._project, self._issues = project, {issue.key: issue for issue in issues}
        self._aliases = aliases_of(self._issues.values())
        self._landings = landings
        self._closes = defaultdict(list)
        for issue in self._issues.values():
            for pull in issue.pulls:
                self._closes[pull].append(issue.key)
        prefixes = {key.rpartition("-")[0] for key in self._aliases if "-" in key} | {project.key}
        self._keys = re.compile(
            rf"(?<![^\W\d_])({'|'.join(map(re.escape, sorted(prefixes)))})"
            rf"( ?[-–—] ?|[ _]| ?#|)(\d+){_END}",
            re.IGNORECASE,
        )
        # Saved issues name their repository only in their addresses.
        addresses = [i.url or "" for i in self._issues.values() if i.tracker == "github"]
        self._has_numbers = bool(project.github or addresses or self._closes)
        homes = {project.github, *map(repository_of, addresses)}
        home = f"(?:{'|'.join(map(re.escape, sorted(homes)))})"
        self._numbers = re.compile(
            rf"(?:(?<![\w/&])(?:{home}|github|gh)?#|\b(?:gh|github)-|/{home}/(?:issues|pull)/)(\d+){_END}",
            re.IGNORECASE,
        )
        self._patterns = [re.compile(pattern, re.IGNORECASE) for pattern in project.key_patterns]

    def keys(self, message: str, committed: str) -> dict[str, str]:
        """Each key that a message cites, with its spelling there."""
        found = self._matches(own_words(message), committed)
        return {key: matches[0][0] for key, matches in found.items()}

    def _matches(self, message: str, committed: str) -> _Matches:
        sure: _Matches = defaultdict(list)
        loose: _Matches = defaultdict(list)
        doubtful: _Matches = defaultdict(list)
        for match in self._keys.finditer(message):
            prefix, separator, number = match.groups()
            key = f"{prefix.upper()}-{number.lstrip('0')}"
            if separator == "-":
                sure[key].append(match)
            elif len(number) > 1 or match.start() == 0:
                # Beside a proper key, AMQ2832 is usually the name of a test.
                (loose if separator else doubtful)[key].append(match)
        for pattern in self._patterns:
            for match in pattern.finditer(message):
                sure[f"{self._project.key}-{(match[1] or '').lstrip('0')}"].append(match)
        for key, match in self._numbered(message):
            # Beside a Jira key, an imported issue's number is usually an older pull request's.
            (doubtful if key in self._aliases else loose)[key].append(match)
        found: _Matches = defaultdict(list)
        for group in (sure, loose) if sure else (loose, doubtful):
            for cited, matches in group.items():
                key = self._aliases.get(cited, cited)
                if group is sure or self._was_current(key, committed):
                    found[key] += matches
        return found

    def _numbered(self, message: str) -> list[tuple[str, re.Match[str]]]:
        matches = self._numbers.finditer(message) if self._has_numbers else ()
        return [
            (f"#{match[1]}", match) for match in matches if not is_counter(message, match.start())
        ]

    def _cited(
        self, message: str, committed: str, landed: str | None, quoted: _Quoted
    ) -> dict[str, _Cited]:
        """The keys in a message, and the issues that its pull request closes.

        `landed` is the pull request that the tracker says the commit came from.
        """
        named = self._matches(message, committed)
        pulls = [(key, match) for key, match in self._numbered(message) if key in self._closes]
        placed = [*pulls, *((key, match) for key in named for match in named[key])]
        own = own_pulls(message) if self._has_numbers else []
        # A commit's own pull request says nothing of how it speaks of the other keys.
        spans = sorted({match.span() for key, match in placed if key not in own})
        said = claims(message, spans) if spans else []
        claimed = dict(zip(spans, said, strict=True))
        # A pull request's description names many other numbers, and closes few.
        for key, match in placed if own else ():
            is_body = key.startswith("#") and "\n" in message[: match.start()].lstrip()
            if is_body and claimed.get(match.span(), Claim.FIRM) is not Claim.FIRM:
                claimed[match.span()] = min(claimed[match.span()], Claim.PASSING)
        in_quotes = quoted(message, {m.start(): key for key, m in placed}) if spans else set()
        claimed |= {span: Claim.MENTION for span in spans if span[0] in in_quotes}

        def claim(matches: Iterable[re.Match[str]]) -> Claim:
            return max(claimed.get(match.span(), Claim.FIRM) for match in matches)

        found = {key: _Cited(matches[0][0], claim(matches)) for key, matches in named.items()}
        closing = [pull for pull, match in pulls if claim([match]) is Claim.FIRM]
        # A release's pull request repeats "Fixes #1", since only there does that close the issue.
        if is_release(subject_of(message)) and not message.startswith("Merge "):
            own, closing = [], []
        elif landed and not own:
            closing.append(landed)
            if landed in self._issues:  # it is labelled a bug, and stands for one
                found[landed] = _Cited(landed, Claim.FIRM)
        for pull in dict.fromkeys([*own, *closing]):
            for key in self._closes.get(pull, ()):
                cited = found.get(key)
                found[key] = (cited or _Cited(pull, Claim.FIRM, True))._replace(claim=Claim.FIRM)
        return found

    def _was_current(self, key: str, committed: str) -> bool:
        if not (issue := self._issues.get(key)):
            return False
        now, end = seconds(committed), seconds(issue.resolved or committed)
        return seconds(issue.created) - _YEAR <= now <= end + _YEAR

    def _since_closed(self, key: str, commit: Commit) -> float | None:
        resolved = self._issues[key].resolved if key in self._issues else None
        return seconds(commit.committed) - seconds(resolved) if resolved else None

    def _is_sure(self, key: str, claim: Claim, commit: Commit) -> bool:
        """A sentence that names an issue a year after it was closed only recalls it."""
        if claim in (Claim.POINTER, Claim.PLAIN):
            return (self._since_closed(key, commit) or 0) <= _YEAR
        return claim > Claim.PLAIN

    def links(self, commits: Sequence[Commit], graph: Graph) -> Iterator[Link]:
        cited: list[dict[str, _Cited]] = []
        passed_on: set[tuple[int, str]] = set()  # the merges that are not their key's change
        landed, quotations = landed_pulls(self._landings, commits, graph), Quotations(graph)
        for position, commit in enumerate(commits):
            is_merge = len(commit.parents) > 1
            message = _MERGED_INTO.sub(r"\1", commit.message) if is_merge else commit.message
            quoted = partial(quotations.quoted, position)
            keys = self._cited(own_words(message), commit.committed, landed.get(position), quoted)
            cited.append(keys)
            if is_merge and keys:
                passed_on |= {
                    (position, key) for key in _passed_on(position, commits, graph, cited)
                }

        sure = {
            (position, key)
            for position, keys in enumerate(cited)
            for key in keys
            if self._is_sure(key, keys[key].claim, commits[position])
        }
        claimed = {key for _, key in sure}
        for position, keys in enumerate(cited):
            for key, (written, claim, is_pull) in keys.items():
                is_own = (position, key) in sure or (
                    key not in claimed and self._may_fix(key, claim, commits[position])
                )
                role = "pull" if is_pull else "fix" if is_own else "mention"
                is_change = (position, key) not in passed_on
                yield Link(position, key, written, key in self._issues, is_change, role)

    def _may_fix(self, key: str, claim: Claim, commit: Commit) -> bool:
        """Whether a weak claim is enough, for an issue that no commit claims outright."""
        if claim is Claim.PASSING:
            since = self._since_closed(key, commit)
            return since is not None and abs(since) <= _WEEK
        return claim is not Claim.MENTION


def _passed_on(
    merge: int, commits: Sequence[Commit], graph: Graph, cited: Sequence[dict[str, _Cited]]
) -> Iterator[str]:
    """The keys of a merge that are not for all that it brings.

    All of a pull request closes its issue, unless it is a release or gathers other pull requests.
    """
    merged, message = graph.merged_by(merge), commits[merge].message
    gathered = {pull for other in merged for pull in own_pulls(commits[other].message)}
    gathered -= set(own_pulls(message))
    is_one_change = not gathered and not is_release(subject_of(message))
    for key, link in cited[merge].items() if merged else ():
        said = [cited[other][key].claim for other in merged if key in cited[other]]
        own = sum(claim >= Claim.POINTER for claim in said)
        if link.claim < Claim.POINTER:
            is_theirs = bool(said)
        elif link.is_pull and is_one_change:
            is_theirs = own == len(merged)
        else:
            is_theirs = own > 0 or len(gathered) > 1
        if is_theirs or _catches_up(graph, merge):
            yield key


def _catches_up(graph: Graph, merge: int) -> bool:
    """Whether it brings the mainline into a topic branch, which is no issue's change."""
    return graph.on_default_branch(merge) and graph.on_mainline(graph.parents[merge][1])
