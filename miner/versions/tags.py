"""What in a repository can be a release: its tags, and the commits that the settings name."""

import re

from miner.common.errors import InputError
from miner.common.progress import counted
from miner.git.repository import Repository, Tag
from miner.git.tails import read_tails
from miner.project import Project
from miner.versions.names import parse

MAP_TAGS = (
    "Check that the clone has its tags (`git fetch --tags`), or give each release's tag or commit "
    'in a --config file: tags = { "1.0" = "first", "1.1" = "3f2a9c1" }.'
)


def read_tags(project: Project, repository: Repository) -> list[Tag]:
    """A commit that the setting `tags` names is a tag, called as the setting spells it."""
    tags = repository.tags()
    names = {tag.name for tag in tags}
    for version, name in project.tags.items():
        if name and name not in names:
            tags.append(_commit_as_tag(repository, version, name))
            names.add(name)
    is_usable = any(project.tags.values()) or any(parse(name) for name in names)
    if project.has_tracker and not is_usable:
        raise InputError(
            f"No tag matches a version such as 1.0, so {project.key} has no release to label. "
            f"Tags: {counted(sorted(names))}. {MAP_TAGS}"
        )
    return tags


def _commit_as_tag(repository: Repository, version: str, name: str) -> Tag:
    is_hash = re.fullmatch(r"[0-9a-fA-F]{7,64}", name)
    [found] = repository.describe([f"{name}^{{commit}}"]) if is_hash else [None]
    if not found:
        raise InputError(
            f"The setting tags maps {version!r} to {name!r}, but there is no tag {name}, nor one "
            "such commit. Spell a tag as `git tag` does, or give 7 or more digits of a hash."
        )
    tip = read_tails(repository, [found[0]])[found[0]][0]
    return Tag(name, tip.hash, tip.committed, tip.committed)
