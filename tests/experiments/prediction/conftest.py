import random

import pytest

from fixtures.story import Story

PATHS = [f"src/{folder}/{folder}{n}.java" for folder in ("core", "util") for n in range(15)]
FRAGILE = PATHS[:3]


def live(story, quarters, *, first=0):
    """A simulated project with a release each quarter. Most of its bugs are in three files."""
    for quarter in range(first, first + quarters):
        draw, version = random.Random(quarter), f"1.{quarter}"
        if not quarter:
            story.commit("Start", add=[*PATHS, "test/CoreTest.java"])
        story.commit("Prepare", {"VERSION": version}, day=91 * quarter + 2)
        story.release(version)
        for step in range(1, 6):
            number, day = 10 * quarter + step, 91 * quarter + 16 * step
            story.commit("Extend", edit=[draw.choice(PATHS)], day=day)
            story.issue(number, version)
            story.commit(f"Fix P-{number}", edit=[draw.choice(FRAGILE * 30 + PATHS)])


@pytest.fixture(scope="session")
def tell():
    return live


@pytest.fixture(scope="session")
def fragile():
    return set(FRAGILE)


@pytest.fixture(scope="session")
def lived(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("lived"))
    live(story, 10)
    story.branch("1.8.0")
    story.branch("topic")
    story.commit("Work", add=["src/core/New.java"], edit=[PATHS[20]], on="topic")
    story.commit("Test", edit=["test/CoreTest.java"], on="topic")
    story.commit("Tidy", rename={PATHS[0]: "src/core/Moved.java"}, delete=[PATHS[21]], on="topic")
    story.commit("Meanwhile", edit=[PATHS[22]])
    story.fetch()
    return story
