import pytest

from miner.common.times import from_epoch
from miner.git.graph import Graph
from miner.git.log import Commit
from miner.links.keys import Linker
from miner.project import Project
from miner.trackers.model import Issue

DAY = 86400
BUG = Issue("", "jira", "", "", "Bug", "", None, None, from_epoch(0), None, from_epoch(0), None)
ISSUES = [
    *(BUG._replace(key=key) for key in ("P-1", "P-2", "#5")),
    BUG._replace(key="#7", pulls=["#8"]),
]


def roles(*messages, day=100):
    """The first message's."""
    when = from_epoch(day * DAY)
    commits = [
        Commit(str(at), (str(at - 1),) if at else (), "", "", when, when, message)
        for at, message in enumerate(messages)
    ]
    graph = Graph(((c.hash, c.parents) for c in commits), commits[-1].hash)
    links = Linker(Project(key="P", github="o/p"), ISSUES).links(commits, graph)
    return {link.key: link.role for link in links if link.commit == 0}


@pytest.mark.parametrize(
    "message",
    [
        "P-2: discounts (see P-1)",
        "P-2: discounts, see also https://jira.example.org/browse/P-1",
        "P-2: workaround for P-1",
        "P-2: fix the regression caused by P-1",
        "Fix for P-2, which was introduced in the fix for P-1",
        "[P-2] Follow-up to P-1",
        "P-2 discounts\n\nRelated to: P-1",
        "P-2: discounts\n\nThis does not fix P-1.",
        "P-2: discounts\n\nP-1 is still open.",
        "P-2: discounts\n\nIt uses the helper that came with\nP-1 for rounding.",
        "P-2: remove the P-1 workaround",
        "Discounts, as P-1 asked for (fixes P-2)",
        "Discounts (P-2)\n\nThe check of P-1 stays.",
        "Like P-1, but for prices. Resolves P-2",
        'Revert "P-1: round totals"\n\nFixes P-2.',
    ],
)
def test_mention_in_a_commit_for_another_issue(message):
    assert roles(message) == {"P-1": "mention", "P-2": "fix"}


@pytest.mark.parametrize(
    "message",
    [
        "P-1, P-2: totals",
        "[P-1][P-2] Totals",
        "Fix P-1 and P-2",
        "P-1/P-2 totals",
        "P-1: totals\nP-2: prices",
        "Totals\n\n* P-1 round them\n* P-2 round prices",
        "P-2: totals\n\nAlso fixes P-1.",
        "P-2: totals. P-1: prices",
        "P-2: totals\n\nCloses: P-1",
        "P-2: backport P-1",
        "P-2: totals\n\nP-1 is fixed by this too.",
        "Merged revisions 10 (P-1) and 11 (P-2)",
        "https://jira.example.org/browse/P-1 https://jira.example.org/browse/P-2 - totals",
        "P-1: totals (see P-1 for why)\nP-2: prices",
        'Revert "Revert "P-1, P-2: totals""',
    ],
)
def test_commit_for_two_issues(message):
    assert roles(message, "P-1", "P-2") == {"P-1": "fix", "P-2": "fix"}


@pytest.mark.parametrize(
    ("message", "alone", "beside_a_fix"),
    [
        ("Round totals (P-1)", "fix", "fix"),
        ("Round totals\n\nRefs P-1", "fix", "fix"),
        ("Fix totals, see P-1", "fix", "fix"),
        ("Round totals\n\nSee P-1.", "fix", "fix"),
        ("Add discounts\n\nTotals are still wrong, see P-1.", "fix", "mention"),
        ("Follow-up to P-1", "fix", "fix"),
        ("CAMEL-9, P-1: upgrade", "fix", "fix"),
        ("Workaround for P-1", "fix", "mention"),
        ("Fix a leak that was introduced by P-1", "mention", "mention"),
        ("Ignore the test until P-1 is fixed", "mention", "mention"),
        ("CAMEL-9: upgrade, see P-1", "mention", "mention"),
        ('Revert "P-1: totals"', "mention", "mention"),
    ],
)
def test_only_key_of_a_message(message, alone, beside_a_fix):
    assert roles(message) == {"P-1": alone}
    assert roles(message, "P-1: totals") == {"P-1": beside_a_fix}


@pytest.mark.parametrize(
    ("message", "role"),
    [("The test for P-1 showed a race", "mention"), ("P-1: a race", "fix"), ("Race (P-1)", "fix")],
)
def test_issue_that_was_closed_over_a_year_before(message, role):
    assert roles(message, "P-1: totals", day=400) == {"P-1": role}


def test_key_in_passing_is_the_fix_of_an_issue_that_closed_then_with_no_other():
    message = "P-2: rework totals, which takes care of P-1"
    assert roles(message, day=1)["P-1"] == "fix"
    assert roles(message, "P-1: totals", day=1)["P-1"] == "mention"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Round totals (#8)", {"#7": "pull"}),
        ("Round totals (#8) (#30)", {"#7": "pull"}),
        ("Merge pull request #8 from ann/totals", {"#7": "pull"}),
        ("Merge o/p#8: Round totals", {"#7": "pull"}),
        ("Round totals\n\nThis closes #8", {"#7": "pull"}),
        ("Round totals (#8)\n\nSee #7", {"#7": "fix"}),
        ("Round prices (#5)", {"#5": "fix"}),
        ("GITHUB-5: round prices", {"#5": "fix"}),
        ("Pin the image (#30)\n\nFor instance, see #5.", {"#5": "mention"}),
        ("Round totals (#30)\n\nSee P-1.", {"P-1": "fix"}),
        ("Tidy up after #8 (#30)", {}),
        ('Revert "Round totals (#8)" (#30)', {}),
        ("Tidy up (#30)\n\nThe helper of #5 moves.", {"#5": "mention"}),
    ],
)
def test_pull_requests(message, expected):
    assert roles(message) == expected
