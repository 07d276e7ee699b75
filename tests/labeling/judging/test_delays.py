"""Nothing unknown passes for clean: neither what came after a cut-off, nor what is too young."""

from random import Random

import pytest

import labeling
from fixtures.story import Story
from labeling import Rules
from labeling.judging.delays import Delays
from miner.common.errors import InputError


def told(story, delay):
    """Six bugs that each take this many days to be fixed, then 1.1, and 300 quiet days."""
    paths = [f"F{number}.java" for number in range(6)]
    story.commit("Start", add=["Main.java"])
    story.commit("Extend", {path: f"int {path[:2]} = 1;\n" for path in paths}, day=10)
    story.release("1.0")
    for number, path in enumerate(paths, 1):
        story.today = 10 + delay + number
        story.issue(number, "1.0")
        story.commit(f"Fix P-{number}", {path: f"int {path[:2]} = 2;\n"})
    young = story.commit("Prepare", edit=["Main.java"], day=1000)
    story.release("1.1")
    story.commit("Note", {"NOTES": "."}, day=1300)
    story.issue(9, kind="Task")
    story.fetch()
    return story, story.hash(young)


@pytest.fixture(scope="module")
def slow(tmp_path_factory):
    return told(Story(tmp_path_factory.mktemp("slow")), 600)


def young_rows(story, young):
    commits = labeling.export(story.db, level="commit", follow_up=True).set_index("commit")
    files = labeling.export(story.db, releases=["1.1"], labels="traced", follow_up=True)
    return [(row["incomplete"], row["bugs_shown"]) for row in (commits.loc[young], files.iloc[0])]


def test_ten_months_are_enough_where_bugs_show_quickly(story):
    assert young_rows(*told(story, 20)) == [(False, 1), (False, 1)]


def test_they_are_not_where_bugs_take_years(slow):
    assert young_rows(*slow) == [(True, 0), (True, pytest.approx(0.5, abs=0.01))]
    db = slow[0].db
    assert not labeling.export(db, releases=["1.1"])["incomplete"].any()
    assert labeling.diff(db, releases=["1.1"], labels="traced")["incomplete"].all()
    assert "bugs_shown" not in labeling.export(db, level="commit")


def test_what_came_after_the_cut_off_has_no_row(slow):
    db, early = slow[0].db, Rules(known_by="2020-03-01")
    commits = labeling.export(db, level="commit", rules=early)
    assert list(commits["incomplete"]) == [True, True]
    files = labeling.export(db, rules=early)
    assert (set(files["release"]), set(files["incomplete"])) == ({"1.0"}, {True})
    assert labeling.diff(db, rules=early)["incomplete"].all()
    with pytest.raises(InputError, match="No such release was out"):
        labeling.export(db, releases=["1.1"], rules=early)


def test_a_releases_share_is_that_of_simulated_bugs():
    random = Random(0)
    bugs = [(random.uniform(-9000, 0), random.lognormvariate(5.5, 0.9)) for _ in range(40_000)]
    held = [start + life for start, life in bugs if start + life > 0]
    delays = Delays(life for _, life in bugs)
    for age in (100, 400, 1000):
        shown = sum(end <= age for end in held) / len(held)
        assert delays.shown_by_release(age) == pytest.approx(shown, abs=0.03)
