"""Keys that stand in a message without being what its commit is for."""

import pytest

from miner.common.times import from_epoch
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.links.keys import Linker
from miner.links.subjects import bare_subject, is_release, ported_pulls
from miner.project import Project
from miner.trackers.model import Issue

WHEN = from_epoch(0)
BUG = Issue("", "github", "", "", "Bug", "", None, None, WHEN, None, WHEN, None)
ISSUES = [BUG._replace(key="#2"), BUG._replace(key="#1", pulls=["#3", "#9"])]


def fixing(key, *history):
    """The commits that count for the key. Each is a message, or one with its parents."""
    commits = []
    for at, told in enumerate(history, 1):
        message, *parents = (told, at - 1) if isinstance(told, str) else told
        commits.append(Commit(str(at), tuple(map(str, parents)), "", "", WHEN, WHEN, message))
    commits.insert(0, Commit("0", (), "", "", WHEN, WHEN, "Start"))
    graph = Graph(((c.hash, c.parents) for c in commits), commits[-1].hash)
    links = Linker(Project(key="P", github="o/p"), ISSUES).links(commits, graph)
    return [k.commit for k in links if k.key == key and k.is_change and k.role != "mention"]


@pytest.mark.parametrize(
    "body",
    [
        "#2  0x00007f30 in main () at c.c:5",
        "    #2 0x55d0 in parse /src/p.c:7:3",
        "#2  parse (text=0x0) at p.c:7",
        "  frame #2: 0x0001 shop`main + 12",
        "#2 /var/www/Cart.php(9): Cart->total()",
        "#2      Cart.total (package:shop/cart.dart:9:3)",
        " #2 [ffff8800] schedule at ffffffff81",
        "Oops: 0000 [#2] SMP",
        "# This is the commit message #2:",
        "It is attempt #2 at this.",
    ],
)
def test_a_counter_is_no_reference(body):
    assert fixing("#2", f"Free the table last\n\n{body}") == []


@pytest.mark.parametrize("message", ["#2 round totals", "Round\n\n#2", "Round\n\n#2 (totals)"])
def test_a_number_that_starts_a_line_still_is_one(message):
    assert fixing("#2", message) == [1]


@pytest.mark.parametrize(
    "message",
    [
        "chore(release): 1.0.1 [skip ci]\n\n* totals, closes #2",
        "Release v1.1\n\nFixes #2",
        "Ship it\n\n## [1.1.0] (2020-03-02)\n\n* totals, closes #2",
        "Bump left-pad from 1.0 to 1.1\n\n- Fix padding, fixes #2",
    ],
)
def test_release_notes_are_no_fix(message):
    assert fixing("#2", message) == []


@pytest.mark.parametrize(
    "squash",
    [
        "Add offers (#7)\n\n* Round totals\n\nFixes #2\n\n* Add offers",
        "Add offers\n\ncommit 0123abcd\nAuthor: A\nDate: today\n\n    Round totals\n\n    Fixes #2",
    ],
)
def test_a_squash_that_quotes_an_ancestor_is_not_for_its_issue(squash):
    assert fixing("#2", "Round totals (#5)\n\nFixes #2", squash) == [1]
    assert fixing("#2", squash, squash) == [1]
    assert fixing("#2", "Guard totals\n\nFixes #2", squash) == [1, 2]
    assert fixing("#2", "Round totals\n\nFixes #2", (squash, 0)) == [1, 2]


@pytest.mark.parametrize("branch", ["develop", "sprint-12"])
def test_a_pull_request_that_gathers_others_leaves_the_issue_to_them(branch):
    merge = f"Merge pull request #9 from o/{branch}", 0, 2
    assert fixing("#1", "Round totals (#3)", "Add offers (#4)", merge) == [1]
    assert fixing("#1", "Add limits (#5)", "Add offers (#4)", merge) == []


def test_all_of_an_ordinary_pull_request_counts():
    merge = "Merge pull request #9 from ann/totals", 0, 2
    assert fixing("#1", "Round totals, fixes #1", "Round prices too", merge) == [1, 3]


def test_a_port_is_a_backport_only_when_it_goes_somewhere():
    assert ported_pulls("fix: port #20 to v3 (#21)") == ["#20"]
    assert ported_pulls("Fix the default port #20") == []


def test_a_squashed_release_closes_nothing():
    assert fixing("#1", "Round totals (#3)", "Release 1.1 (#9)") == [1]


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("1.2.3", True),
        ("release: create-shop@4.1.0", True),
        ("chore: prepare release v1.2.0 (#5)", True),
        ("Merge branch 'develop'", True),
        ("Release the lock before waiting", False),
        ("1.4: Merged revision 41", False),
        ("Version 2.0 files fail to load", False),
        ("Merge dev tools into one", False),
    ],
)
def test_subjects_of_releases(subject, expected):
    assert is_release(subject) is expected


@pytest.mark.parametrize(
    "subject",
    [
        "fix: backport #20, check paths (#21)",
        "fix: (backport #20) check paths",
        "Backport PR #20: fix: check paths",
        "[3.x] fix: check paths (cherry-pick of GH-20)",
    ],
)
def test_what_a_backport_adds_to_a_subject(subject):
    assert ported_pulls(subject) == ["#20"]
    assert bare_subject(subject) == bare_subject("fix: check paths (#20)") == "fix: check paths"
