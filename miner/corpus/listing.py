"""The projects of a corpus file, and the order in which to mine them."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from miner.common.errors import InputError
from miner.project import Project, read_toml, settings_in

_TRACKERS = ("jira", "github", "issues")


def read_corpus(path: Path) -> dict[str, dict[str, Any]]:
    """Each project's settings, by key. Those above the first table hold for every project."""
    written = read_toml(path)
    shared = settings_in({k: v for k, v in written.items() if not isinstance(v, dict)}, path)
    corpus = {}
    for name, table in written.items():
        if isinstance(table, dict):
            if (key := name.strip().upper()) in corpus:
                raise InputError(f"{path} has two tables for {key}. Keep one.")
            own = settings_in(table, path)
            # As between a file and an option, naming any source replaces the shared ones.
            replaced = _TRACKERS if own.keys() & _TRACKERS else ()
            corpus[key] = {k: v for k, v in shared.items() if k not in replaced} | own
    if not corpus:
        raise InputError(f"{path} names no project. Give each a table, such as [LUCENE].")
    return corpus


def in_order(projects: Iterable[Project]) -> list[Project]:
    """Trackers alternate, so that all are asked at once, and the largest projects come first, so
    that no worker is left alone with a long project at the end."""
    by_tracker = defaultdict(list)
    for project in sorted(projects, key=_bytes, reverse=True):
        by_tracker[project.jira or bool(project.github)].append(project)
    return [project for project in chain(*zip_longest(*by_tracker.values())) if project]


def _bytes(project: Project) -> int:
    """Of the history and the exports, as far as they are on this machine."""
    size = 0
    with suppress(OSError, ValueError):  # the fetch will say what is wrong
        for folder in ("objects/pack", ".git/objects/pack"):
            size += sum(pack.stat().st_size for pack in Path(project.repo, folder).glob("*.pack"))
        size += sum(Path(export).stat().st_size for export in project.issues)
    return size
