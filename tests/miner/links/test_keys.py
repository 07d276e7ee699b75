import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.common.times import from_epoch
from miner.links.keys import Linker
from miner.project import Project
from miner.trackers.model import Issue

YEAR = 365 * 86400
ISSUE = Issue("", "jira", "", "", "Bug", "", None, None, from_epoch(0), None, from_epoch(100), None)
ISSUES = [
    ISSUE._replace(key="JCR-1", aliases=["#1079"]),
    ISSUE._replace(key="JCR-10", aliases=["OLD-5"]),
    *(ISSUE._replace(key=key) for key in ("JCR-2", "JCR-2149", "JCR-3006", "#77")),
]


def keys(message, committed=0, **settings):
    linker = Linker(Project(key="JCR", **settings), ISSUES)
    return list(linker.keys(message, from_epoch(committed)))


@pytest.mark.parametrize(
    "message",
    ["JCR-3006", "jcr-3006: x", "[JCR-3006]", "JCR 3006 - x", "JCR_3006", "Fixes JCR3006.",
     "JCR #3006", "https://issues.example.org/browse/JCR-3006?page=1", "fix/JCR-3006-guard",
     "JCR-3006_guard", "JCR-3006.patch", "JCR-3006JCR-3006"],
)  # fmt: skip
def test_keys_as_people_type_them(message):
    assert keys(message) == ["JCR-3006"]


@pytest.mark.parametrize(
    "message",
    ["JCR 2.0", "jcr-2.0", "jcr2spi", "JCR2149Test", "XJCR-1", "JCR-2.x", "move to JCR 2",
     "JCR 170", "jcr_2_0", "JCR-1O96", "#77",
     "x\n\ngit-svn-id: https://svn.example.org/JCR-10@5 0"],
)  # fmt: skip
def test_what_only_looks_like_a_key(message):
    assert keys(message) == []


def test_loose_spelling_needs_an_issue_that_was_open_about_then():
    assert keys("JCR 3006", 3 * YEAR) == []
    assert keys("JCR-3006", 3 * YEAR) == ["JCR-3006"]


def test_glued_key_beside_a_proper_one_names_a_test():
    assert keys("JCR-10: speed up the JCR2149 test") == ["JCR-10"]


def test_old_key_of_a_moved_issue():
    assert keys("OLD-5 and JCR-10") == ["JCR-10"]


def test_github_numbers():
    home = {"github": "apache/jackrabbit"}
    for message in ("Fix #77", "GH-77", "GITHUB#77", "apache/jackrabbit#77"):
        assert keys(message, **home) == ["#77"]
    assert keys("other/repo#77, &#77; and pull request #78", **home) == []
    assert keys("Fix #1079", **home) == ["JCR-1"]
    assert keys("JCR-2 (#1079)", **home) == ["JCR-2"]


def test_teams_own_pattern():
    assert keys("Ticket 10 done", key_patterns=(r"ticket (\d+)",)) == ["JCR-10"]


@given(st.lists(st.integers(1, 99999), unique=True), st.sampled_from([" ", ", ", "/", "\n", ") ("]))
def test_every_strict_key_is_found_whole(numbers, separator):
    written = [f"JCR-{number}" for number in numbers]
    assert keys(separator.join(written)) == written
