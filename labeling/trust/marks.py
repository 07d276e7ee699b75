"""The changes behind a disagreement, as plain data that outlives the database's connection."""

from collections.abc import Mapping
from functools import cached_property
from string import digits
from typing import Any, NamedTuple

from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence
from miner.git.log import Commit
from miner.project import Project, known_projects
from miner.trackers.model import Issue


class Mark(NamedTuple):
    """A change by which one labeling calls a file defective, and why the other does not."""

    cause: Cause
    commit: Commit
    key: str | None
    issue: Issue | None  # None if the key's issue was not mined
    url: str  # the issue's; empty if its site is not known
    step: Mapping[str, Any]  # what `explain` says of the change; empty unless that was asked for
    inducing: list[Commit]  # those that the step names


class Marker:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def mark(self, cause: Cause, seen: Evidence, step: Mapping[str, Any]) -> Mark:
        key = seen.key or ""
        issue, prefix = self._facts.issues.get(key), key.rstrip(digits)
        guessed = self._sites[prefix] + key[len(prefix) :] if prefix in self._sites else ""
        url = (issue.url if issue else "") or guessed
        commits, position = self._facts.commits, self._facts.graph.position
        inducing = [commits[position[name]] for name in step.get("inducing_commit", "").split()]
        return Mark(cause, commits[seen.commit], seen.key, issue, url, step, inducing)

    @cached_property
    def _sites(self) -> dict[str, str]:
        """By a key's prefix, an issue's address less its number. An export may name no site."""
        project, sites = self._facts.project, {}
        known = Project.named(project.key).jira if project.key in known_projects() else ""
        if jira := project.jira or known:
            sites[f"{project.key}-"] = f"{jira.rstrip('/')}/browse/{project.key}-"
        for key, issue in self._facts.issues.items():
            if issue.url and issue.url.endswith((f"/browse/{key}", f"/issues/{key.lstrip('#')}")):
                sites[key.rstrip(digits)] = issue.url.rstrip(digits)
        return sites
