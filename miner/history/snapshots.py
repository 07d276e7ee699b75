"""The source files that a commit holds, and what each is."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from miner.git.contents import read_attributes, read_blobs
from miner.git.diffs import read_trees
from miner.git.repository import Repository
from miner.history.conventions import is_machine_made
from miner.history.paths import PathRules

_ATTRIBUTES = (
    "linguist-generated",
    "linguist-vendored",
    "linguist-documentation",
    "gitlab-generated",
)


class File(NamedTuple):
    path: str
    file_id: int
    blob: str
    extension: str
    is_test: bool
    is_excluded: bool
    is_auxiliary: bool = False  # generated, minified, vendored or a sample


def list_files(
    repository: Repository, paths: PathRules, commits: Sequence[str]
) -> list[list[File]]:
    """Each commit's source files, by path. Their `file_id` is 0: a tree knows no identities."""
    trees, said = [], []
    for tree in read_trees(repository, commits):
        others = {path: blob for path, blob in tree.items() if not paths.is_source(path)}
        paths.learn_scripts(repository, others.items())
        trees.append({path: tree[path] for path in sorted(tree) if paths.is_source(path)})
        said.append(_said_auxiliary(repository, others, list(trees[-1])))
    # Side by side, a file's versions unpack from one another.
    versions = sorted(set().union(*(tree.items() for tree in trees)))
    unknown = {
        blob: paths.extension(path)
        for path, blob in versions
        if not (paths.is_test(path) or paths.is_auxiliary(path))
    }
    contents = read_blobs(repository, unknown)
    made = {blob for blob, content in contents if is_machine_made(unknown[blob], content)}

    def described(path: str, blob: str, marked: bool | None) -> File:
        kinds = paths.is_test(path), paths.is_excluded(path)
        guessed = paths.is_auxiliary(path) or (blob in made and not kinds[0])
        auxiliary = paths.settled_auxiliary(path, guessed if marked is None else marked)
        return File(path, 0, blob, paths.extension(path), *kinds, auxiliary)

    describe = cache(described)
    return [
        [describe(path, blob, marked.get(path)) for path, blob in tree.items()]
        for tree, marked in zip(trees, said, strict=True)
    ]


def _said_auxiliary(
    repository: Repository, tree: Mapping[str, str], sources: Sequence[str]
) -> dict[str, bool]:
    """What the commit's own .gitattributes files say, which outweighs every guess."""
    files = {p: blob for p, blob in tree.items() if f"/{p}".endswith("/.gitattributes")}
    written = b"".join(content for _, content in read_blobs(repository, files.values()))
    names = [name for name in _ATTRIBUTES if name.encode() in written]
    said: dict[str, bool] = {}
    for path, _, is_set in read_attributes(repository, files, names, sources) if names else ():
        said[path] = is_set or said.get(path, False)
    return said
