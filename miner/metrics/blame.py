"""Ownership of the lines that a file has at a release, from git blame."""

import re
from collections import Counter
from collections.abc import Mapping

from miner.common.errors import GitError
from miner.common.progress import log, progress
from miner.common.threads import in_threads
from miner.history.assembly import History
from miner.history.people import Identity
from miner.metrics import MINOR_SHARE

Lines = Counter[Identity]
Ownership = tuple[float, int, int] | tuple[None, None, None]
UNKNOWN: Ownership = (None, None, None)

_BLAMED = re.compile(rb"(?m)^([0-9a-f]{40,64}) \d+ \d+ (\d+)$")


def blame_metrics(
    history: History, known: Mapping[str, Lines], too_large: set[str]
) -> tuple[dict[tuple[str, str], Ownership], dict[str, Lines]]:
    """Ownership by release and path, and the lines by file state for the next fetch to reuse."""
    states = _states(history, too_large)
    commit_of = {release.name: release.commit for release in history.releases}
    todo = {state: place for place, state in states.items() if state not in known}

    def blame(place: tuple[str, str]) -> Lines | None:
        release, path = place
        try:
            output = history.repository.run(
                "blame", "--incremental", commit_of[release], "--", path
            )
        except GitError as error:
            log.warning("%s of %s has no blame metrics: %s", path, release, error)
            return None
        lines: Lines = Counter()
        for blamed, count in _BLAMED.findall(output):
            commit = history.commits[history.graph.position[blamed.decode()]]
            lines[commit.author_name, commit.author_email] += int(count)
        return lines

    found = {state: known[state] for state in states.values() if state in known}
    with progress("Blaming files", len(todo)) as advance:
        for state, lines in zip(todo, in_threads(blame, list(todo.values())), strict=True):
            if lines is not None:
                found[state] = lines
            advance(1)
    shares = {state: _ownership(lines, history) for state, lines in found.items()}
    return {place: shares.get(state, UNKNOWN) for place, state in states.items()}, found


def _states(history: History, too_large: set[str]) -> dict[tuple[str, str], str]:
    """Name each file's state by its last change and content: equal states have equal blame."""
    masks = history.graph.containment([release.commit for release in history.releases])
    changed: dict[int, list[int]] = {}
    for position, touched in enumerate(history.changes):
        for touch in touched:
            changed.setdefault(touch.file_id, []).append(position)
    states = {}
    for bit, release in enumerate(history.releases):
        for file in history.files.get(release.name, ()):
            if file.blob not in too_large:
                earlier = (
                    p for p in reversed(changed.get(file.file_id, ())) if masks[p] >> bit & 1
                )
                last = history.commits[next(earlier, history.graph.position[release.commit])]
                states[release.name, file.path] = f"{last.hash} {file.blob} {file.path}"
    return states


def _ownership(lines: Lines, history: History) -> Ownership:
    by_person: Counter[str] = Counter()
    for identity, count in lines.items():
        if not (person := history.people[identity]).is_bot:
            by_person[person.name] += count
    shares = [count / lines.total() for count in by_person.values()]
    minor = sum(share < MINOR_SHARE for share in shares)
    return max(shares, default=0.0), minor, len(shares) - minor
