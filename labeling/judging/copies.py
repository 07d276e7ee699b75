"""Files that were moved in two steps: one commit copies a file, and a later one deletes it."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from labeling.facts import Facts

_ADDED_AND_DELETED = """
    select commit_hash, file_id, path, old_path, kind from {table}
    where project = ?1 and is_source and (kind = 'D' or kind = 'A' and old_path is not null)
"""


class Copy(NamedTuple):
    """The first half of a move. Until the second is known, the copy is a new file with no past."""

    file_id: int  # of the original, which the copy shares once the move is finished
    path: str
    commit: int
    deleting: list[int]  # the commits that delete the original

    def is_unfinished(self, is_known: Callable[[int], object]) -> bool:
        return bool(is_known(self.commit)) and not any(map(is_known, self.deleting))


def read_copies(facts: Facts) -> list[Copy]:
    """Parents first."""
    tables = ("changes", "merge_changes")
    query = "union all".join(_ADDED_AND_DELETED.format(table=table) for table in tables)
    added, deleted = [], defaultdict(list)
    for commit, file_id, path, old_path, kind in facts.rows(query):
        if kind == "D":
            deleted[file_id, path].append(facts.graph.position[commit])
        else:
            added.append((facts.graph.position[commit], file_id, path, old_path))
    return [
        Copy(file_id, path, commit, deleted[file_id, old_path])
        for commit, file_id, path, old_path in sorted(added)
        if max(deleted[file_id, old_path], default=commit) > commit
    ]
