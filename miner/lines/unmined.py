"""The lines of a change that was not mined, in the form in which mined ones are read."""

from collections.abc import Sequence

from sqlite_utils import Database

from miner.git.diffs import Change
from miner.git.graph import Graph
from miner.git.repository import Repository
from miner.lines.changes import HeldChanges
from miner.lines.hunks import Patches
from miner.lines.texts import LineHistory

AFTER = 1  # the commit that makes the change. The one before it adds the files as they were


def unmined_lines(
    db: Database, project: str, repository: Repository, changes: Sequence[Change]
) -> LineHistory:
    """A history of two commits, for these changes to source files. Nothing is stored."""
    earlier = [
        Change(change.renamed_from or change.path, None, "A", 0, 0, True, blob=change.old_blob)
        for change in changes
        if change.old_blob
    ]
    both, patches = [*earlier, *changes], Patches(db, project, stored=False)
    kept = [change for change in both if change.blob]
    with patches.reading(repository, kept, both) as counts:
        pass

    def counted(change: Change) -> Change:
        added, deleted = counts.get((change.old_blob, change.blob), (0, 0))
        return change._replace(added=added, deleted=deleted, is_source=True)

    commits = [list(map(counted, earlier)), list(map(counted, changes))]
    graph = Graph([("before", []), ("after", ["before"])], "after")
    return LineHistory(graph, patches, HeldChanges(lambda: commits))
