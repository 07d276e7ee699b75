"""One wrong clock, in either direction, moves nothing."""

from random import Random

import pytest

import labeling
from fixtures.story import START, Story
from miner.git.clock import SLACK, corrections

DAY, FIRST, NOW = 86400, 1_500_000_000, 1_800_000_000
WRONG = {"1970": 0, "2001": 978_307_200, "years ahead": NOW - DAY, "2099": 4_070_908_800}


def history(seed, size=40):
    """Branches that fork and merge, with a commit every three days."""
    random, parents = Random(seed), [[], [0], [1]]
    for commit in range(3, size):
        parents.append(random.sample(range(max(2, commit - 4), commit), 1))
        if random.random() < 0.3 and parents[-1] != [commit - 1]:
            parents[-1].append(commit - 1)
    return parents, [FIRST + 3 * DAY * commit for commit in range(size)]


def line(*days):
    parents = [[commit - 1] if commit else [] for commit in range(len(days))]
    found = corrections(parents, [FIRST + round(day * DAY) for day in days], NOW)
    return {commit: (time - FIRST) / DAY for commit, time in found.items()}


@pytest.mark.parametrize("wrong", WRONG)
def test_one_wrong_date_is_mended_and_moves_no_other(wrong):
    for seed in range(10):
        parents, dated = history(seed)
        for commit in range(2, len(dated)):
            found = corrections(parents, [*dated[:commit], WRONG[wrong], *dated[commit + 1 :]], NOW)
            is_tip = all(commit not in own for own in parents)
            if wrong == "years ahead" and is_tip:
                assert found == {}  # nothing contradicts it
            else:
                assert found == {commit: max(dated[parent] for parent in parents[commit])}


def test_no_commit_is_older_than_its_parents_whatever_the_dates():
    for seed in range(100):
        parents, dated = history(seed)
        random = Random(seed)
        for commit in random.sample(range(len(dated)), 12):
            dated[commit] = random.choice([*WRONG.values(), FIRST + random.randrange(200 * DAY)])
        times = dict(enumerate(dated)) | corrections(parents, dated, NOW)
        assert all(times[p] <= times[c] + 2 * SLACK for c, own in enumerate(parents) for p in own)
        assert max(times.values()) <= NOW


def test_a_run_of_wrong_dates_is_outvoted():
    assert line(0, 10, 900, 901, 902, 20, 30, 40, 50) == {2: 10, 3: 10, 4: 10}
    assert line(0, 10, 20, 30, -900, -899, 40) == {4: 30, 5: 30}


def test_a_wrong_time_zone_is_believed():
    assert line(0, 10, 9.5, 20) == {}


def test_a_root_takes_its_childs_time():
    assert line(-FIRST / DAY, 10, 20) == line(900, 10, 20) == {0: 10}


def test_a_history_with_no_possible_date_is_left_alone():
    assert corrections([[], [0]], [5, 3], NOW) == {}


@pytest.mark.parametrize("wrong", ["1970", "2099"])
@pytest.mark.parametrize("which", range(5))
def test_labels_and_completeness_are_those_of_a_right_clock(tmp_path, wrong, which):
    def exported(name, days):
        (tmp_path / name).mkdir()
        story = Story(tmp_path / name)
        story.commit("Start", add=["A.java", "B.java"], day=days[0])
        story.commit("Prepare", edit=["B.java"], day=days[1])
        story.tag("v1.0")
        story.commit("Fix the total", edit=["A.java"], day=days[2])
        story.commit("Tune", edit=["B.java"], day=400)
        story.commit("Prepare", edit=["B.java"], day=days[3])
        story.tag("v2.0")
        story.commit("Fix the sum", edit=["B.java"], day=days[4])
        story.fetch(issues="none")
        return labeling.export(story.db)[["release", "path", "heuristic_bugs", "incomplete"]]

    days = [0, 10, 20, 410, 420]
    right = exported("right", days)
    assert list(right["incomplete"]) == [False, False, True, True]
    days[which] = (WRONG[wrong] - START.timestamp()) / DAY
    assert exported("wrong", days).equals(right)


def test_a_second_fetch_mends_a_date_that_later_commits_contradict(story, rows):
    story.commit("Start", add=["A.java"], day=0)
    story.release("1.0")
    story.commit("Tune", edit=["A.java"], day=900)
    story.fetch(issues="none")
    story.commit("Tune", edit=["A.java"], day=10)
    story.commit("Tune", edit=["A.java"], day=20)
    story.fetch(issues="none")
    assert rows(story.db, "select max(committed) from commits") == [("2020-01-21T12:00:00Z",)]
