import re

import pytest

from miner.git.repository import open_repository
from miner.project import Project
from miner.trackers.model import Version
from miner.versions.matching import find_releases
from miner.versions.tags import read_tags


@pytest.fixture
def found(story):
    """Tag a new commit for each of `tags`, written `name` or `name@day`, and find the releases.

    A version is written `name`, `name@day` if it was released then, or `name@no` if not yet.
    """

    def version(name, _, day):
        when = f"{story.time(int(day)):%Y-%m-%d}" if day not in ("", "no") else None
        return Version(name, day != "no" if day else None, when)

    def find(versions, tags="", project=None, end=None, **settings):
        for tag in tags.split():
            name, day = re.fullmatch(r"(.*?)(?:@(\d+))?", tag).groups()
            story.commit("Work", {"A.java": name}, day=int(day) if day else None)
            story.tag(name)
        story.issue(1)
        story.write()
        project = (project or Project(key="P", issues=("export",))).updated(settings)
        listed = [version(*name.partition("@")) for name in versions.split(", ") if name]
        with open_repository(str(story.repo), update=False) as repository:
            tags = read_tags(project, repository)
            return {r.name: r for r in find_releases(project, repository, tags, listed, end)[0]}

    return find
