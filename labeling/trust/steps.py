"""The steps of an explanation: from a change to its issue, lines and inducing commit.

`labeling explain` returns them as rows, and `wording` tells them, there and on the diff page.
"""

from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Any

from labeling.datasets.fixed import Locator, faulty_lines, fixed_by
from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.judge import Evidence, Judge
from labeling.judging.probability import chances
from miner.history.snapshots import File
from miner.lines.methods import edited_methods
from miner.versions.releases import Release

COLUMNS = [
    *("cause", "issue", "type", "affects", "estimated", "summary"),
    *("commit", "committed", "subject", "changed_path", "renames", "methods"),
]
TRACED_COLUMNS = ["inducing_commit", "induced", "inducing_subject", "lines", "why_held"]
TRACED_COLUMNS += ["p_bug", "p_file", "p_release"]
_SURE = 0.95


class Steps:
    def __init__(self, judge: Judge, *, with_methods: bool = True) -> None:
        self.judge, self._with_methods = judge, with_methods
        self._methods = cache(self._read_methods)  # one change labels a file in many releases

    def of(
        self, kind: str, release: Release, file: File, seen: Evidence, cause: Cause | None
    ) -> dict[str, Any]:
        """What a labeling knows of a change. `cause` is its objection, if it has one."""
        judge, facts = self.judge, self.judge.facts
        commit, is_parsed = facts.commits[seen.commit], self._with_methods and not cause
        return {
            **_issue(judge, kind, seen.key),
            **(_trace(judge, release, file, seen, cause) if kind == "traced" else {}),
            **({"methods": self._methods(seen.commit, seen.changed_path)} if is_parsed else {}),
            "cause": cause and cause.value,
            "estimated": judge.is_estimated(kind, seen.key),
            "commit": commit.hash,
            "committed": commit.committed,
            "subject": facts.subject(seen.commit),
            "changed_path": seen.changed_path,
            "renames": "; ".join(_renames(facts, release, file, seen)),
        }

    def _read_methods(self, commit: int, path: str) -> str:
        facts = self.judge.facts
        change = next(change for change in facts.changes(commit) if change.path == path)
        return ", ".join(edited_methods(facts.lines, commit, change))


def _issue(judge: Judge, kind: str, key: str | None) -> dict[str, Any]:
    facts = judge.facts
    if not key or key not in facts.issues:
        return {"issue": key}
    query = """select version from issue_versions left join version_order using (project, version)
        where project = ? and issue_key = ? and relation = 'affects' order by position"""
    affects = ", ".join(
        version if other == key else f"{version} (by {other})"
        for other in ([key] if kind == "heuristic" else judge.bugs.reporters(key))
        for (version,) in facts.rows(query, other)
    )
    issue = facts.issues[key]
    return {"issue": key, "type": issue.type, "affects": affects, "summary": issue.summary}


def _trace(
    judge: Judge, release: Release, file: File, seen: Evidence, cause: Cause | None
) -> dict[str, Any]:
    if cause not in (None, Cause.INDUCED_LATER, Cause.DOUBTFUL, Cause.MINOR):
        return {}
    facts, inducing = judge.facts, judge.traced.trace(judge.bug(seen)).inducing
    parts = chances(judge, release, seen)
    found: dict[str, Any] = {f"p_{name}": round(p, 3) for name, p in parts._asdict().items()}
    if not cause:
        found["lines"] = "\n".join(_lines(facts, release, file, seen))
        found["why_held"] = _why_held(judge, release, seen, parts.release)
    if inducing:
        found |= {
            "inducing_commit": " ".join(facts.commits[commit].hash for commit in inducing),
            "induced": facts.commits[inducing[0]].committed,
            "inducing_subject": facts.subject(inducing[0]),
        }
    return found


def _why_held(judge: Judge, release: Release, seen: Evidence, chance: float) -> str:
    if judge.traced.is_listed(release, seen.key):
        name = release.name
        return f"the bug was reported for {name} or earlier, and {name} lacks the fix"
    has = "has" if chance > _SURE else "probably has"
    return f"{release.name} {has} the commit that brought the bug, and lacks the fix"


def _lines(facts: Facts, release: Release, file: File, seen: Evidence) -> Iterator[str]:
    """The release's lines that the fix changes, or else those beside what it adds."""
    text = facts.lines.at(facts.graph.position[release.commit], file.path, file.blob)
    placed = set()
    for fix in fixed_by(facts, seen):
        faulty, locator = set(faulty_lines(facts, fix)), Locator(facts, text, fix)
        for line in fix.lines:
            if number := locator.number(line.number):
                placed.add((number, line.number in faulty))
    changed = [number for number, is_faulty in placed if is_faulty]
    for number in sorted(changed or [number for number, _ in placed]):
        code = text.lines[number - 1].decode(errors="replace").strip()
        yield f"{'' if changed else 'near '}{number}: {code}"


def _renames(facts: Facts, release: Release, file: File, seen: Evidence) -> Iterator[str]:
    """The renames that lie between the release and the change, on either side."""
    graph = facts.graph
    for commit, old, new in facts.renames(file.file_id) if seen.changed_path != file.path else ():
        if graph.contains(seen.commit, commit) != graph.contains(
            graph.position[release.commit], commit
        ):
            yield f"{_move(old, new)} in {facts.commits[commit].hash[:10]}"


def _move(old: str, new: str) -> str:
    """As git shows one: src/{old → new}/File.java."""
    before, after = old.split("/"), new.split("/")

    def shared(one: list[str], other: list[str]) -> list[str]:
        return [a for a, _ in takewhile(lambda p: p[0] == p[1], zip(one, other, strict=False))]

    head = shared(before[:-1], after[:-1])
    tail = shared(before[len(head) :][::-1], after[len(head) :][::-1])[::-1]
    middles = ("/".join(parts[len(head) : len(parts) - len(tail)]) for parts in (before, after))
    return "/".join([*head, "{" + " → ".join(middles) + "}", *tail])
