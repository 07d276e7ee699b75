"""Which issues are fixed bugs, which commits are theirs, and which versions they list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from labeling.facts import Facts
from labeling.judging.as_of import closed
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from miner.common.errors import InputError
from miner.versions.releases import Place


class Bugs:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        self._facts, self._rules = facts, rules
        self._types = self._known_types()
        self._listed = cache(self._read_listed)

    def is_fixed_bug(self, key: str) -> bool:
        return not self._against_issue(key)

    @cached_property
    def linked(self) -> dict[str, list[int]]:
        """The commits of each issue, of any type, parents first."""
        found = defaultdict(list)
        for commit in sorted(self._facts.links):
            for key, cause in self._routes(commit).items():
                if not cause:
                    found[key].append(commit)
        return dict(found)

    @cached_property
    def commits(self) -> dict[str, list[int]]:
        """The commits of each fixed bug."""
        return {key: commits for key, commits in self.linked.items() if self.is_fixed_bug(key)}

    def named_by(self, commit: int) -> Sequence[str | None]:
        """The issues that a commit leads to, whether or not the rules follow it there."""
        return list(self._routes(commit)) or (None,)

    def meant_by(self, key: str) -> str:
        """The bug that an issue is a part or a copy of, or else the issue itself."""
        bug, cause = self._stands_for(key)
        return key if cause else bug

    def against_bug(self, key: str | None) -> Cause | None:
        return self._against_issue(key) if key else Cause.NO_ISSUE

    def against_commit(self, commit: int, bug: str) -> Cause | None:
        """Why this commit is not that bug's fix, as far as the tracker knows."""
        return self._routes(commit).get(bug, Cause.NO_ISSUE)

    def closed(self, key: str) -> str:
        """When the issue's outcome was known, as nearly as the tracker says."""
        return closed(self._facts.issues[key])

    def listed(self, bug: str) -> list[Place] | None:
        """Its usable versions, oldest first. None if it lists none, usable or not."""
        return self._listed(bug, duplicates=self._rules.follow_duplicates)

    def listed_with_duplicates(self, bug: str) -> list[Place] | None:
        return self._listed(bug, duplicates=True)

    def reporters(self, bug: str) -> list[str]:
        """The issues whose versions are the bug's: itself first."""
        return self._reporters(bug, duplicates=self._rules.follow_duplicates)

    def _read_listed(self, bug: str, *, duplicates: bool) -> list[Place] | None:
        listed = self._facts.listed
        keys = [key for key in self._reporters(bug, duplicates=duplicates) if key in listed]
        return sorted({place for key in keys for place in listed[key]}) if keys else None

    def _reporters(self, bug: str, *, duplicates: bool) -> list[str]:
        others = [key for key in self._parts.get(bug, ()) if self.meant_by(key) == bug]
        parent = self._facts.issues[bug].parent
        if self._rules.follow_subtasks and parent and bug not in self._facts.listed:
            others += [parent] if self._is_bug(parent) else []
        if duplicates:
            others += _reachable(bug, self._copies)
        return [bug, *(key for key in dict.fromkeys(others) if key in self._facts.issues)]

    def _known_types(self) -> Mapping[str, bool]:
        facts, name = self._facts.whole, self._facts.project.key
        if self._rules.types == "reported":
            return {}
        if self._rules.types == "predicted":
            from labeling.classification.prediction import predicted_bugs

            facts.warn(f"{name}'s issue types are model-labelled where the oracle has none.")
            return facts.shared(predicted_bugs)
        if not facts.oracle:
            raise InputError(
                f"The true types of {name}'s issues are not known. Import them with "
                "`labeling oracle FILE|herzig`, or collect them with `labeling review`."
            )
        if unknown := facts.issue_commits.keys() - facts.oracle.keys():
            facts.warn(
                f"{len(unknown)} linked issues of {name} have no true type and keep their own."
            )
        return facts.oracle

    def _is_bug(self, key: str) -> bool:
        return self._types.get(key, key in self._facts.reported_bugs)

    def _against_issue(self, key: str) -> Cause | None:
        if not (issue := self._facts.issues.get(key)):
            return Cause.NOT_KNOWN_YET if key in self._facts.whole.issues else Cause.UNKNOWN_ISSUE
        if not self._is_bug(key):
            return Cause.NOT_A_BUG
        if key in self._facts.fixed_issues:
            return None
        if issue.resolution or not issue.done:
            return Cause.NOT_FIXED
        return None if self._rules.count_done else Cause.NO_RESOLUTION

    def _routes(self, commit: int) -> dict[str, Cause | None]:
        """Each issue that the commit leads to, with the rule that bars the way, if one does."""
        barred = {
            "mention": None if self._rules.count_mentions else Cause.MENTION,
            "pull": None if self._rules.follow_pulls else Cause.ONLY_PULL,
        }
        found: dict[str, Cause | None] = {}
        for key, role in self._facts.links.get(commit, {}).items():
            bug, unfollowed = self._stands_for(key)
            said = "mention" if self._is_squashed_with_others(commit, key) else role
            for target, cause in {self.meant_by(key): None, bug: unfollowed}.items():
                if found.get(target, True):
                    found[target] = barred.get(said) or cause
        return found

    def _is_squashed_with_others(self, commit: int, key: str) -> bool:
        """Whether the commit holds the issue's own commits, and others that are not for it."""
        parts = self._facts.squashed.get(commit, ())
        return {key in self._facts.keys.get(part, ()) for part in parts} == {True, False}

    def _stands_for(self, key: str) -> tuple[str, Cause | None]:
        return self._proxies.get(key, (key, None))

    @cached_property
    def _proxies(self) -> dict[str, tuple[str, Cause | None]]:
        """The fixed bug behind each sub-task and duplicate that has one."""
        facts, rules = self._facts, self._rules
        found: dict[str, tuple[str, Cause | None]] = {}
        for key in self._copies:
            if self.is_fixed_bug(key):
                cause = None if rules.follow_duplicates else Cause.ONLY_DUPLICATE
                copies = _reachable(key, self._copies)
                found |= {copy: (key, cause) for copy in copies if not self.is_fixed_bug(copy)}
        for key, issue in facts.issues.items():
            bug, cause = found.get(key, (key, None))
            if issue.subtasks and self.is_fixed_bug(bug):
                cause = cause if rules.follow_subtasks else Cause.ONLY_SUBTASK
                found |= dict.fromkeys(filter(self._is_part, issue.subtasks), (bug, cause))
        return found

    def _is_part(self, subtask: str) -> bool:
        """Whether a sub-task is neither a bug of its own, nor turned down, nor judged no bug."""
        issue = self._facts.issues.get(subtask)
        is_dropped = issue and issue.resolution and subtask not in self._facts.fixed_issues
        return not (is_dropped or self.is_fixed_bug(subtask)) and self._types.get(subtask, True)

    @cached_property
    def _parts(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, (bug, _) in self._proxies.items():
            if key in self._facts.issues:
                found[bug].append(key)
        return found

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        """The issues that duplicate each issue."""
        found = defaultdict(list)
        for key, issue in self._facts.issues.items():
            for original in issue.duplicates:
                found[original].append(key)
        return found


def _reachable(start: str, edges: Mapping[str, Sequence[str]]) -> Iterator[str]:
    seen, stack = {start}, [start]
    while stack:
        for key in edges.get(stack.pop(), ()):
            if key not in seen:
                seen.add(key)
                stack.append(key)
                yield key
