import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.history.anonymity import Anonymiser, without_people

NAMES = ["Ann B. Lee", "Jean-Luc Onofré", "Ray, Bob", "王小明", "cypoe"]
ADDRESSES = ["ann@laptop", "12+bray@users.noreply.github.com"]


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("Mail dee.o'x+1@mail.example.org.", "Mail someone."),
        ("Seen by Dee Fox <dee@example.org> today", "Seen by <someone> today"),
        (
            "Fix\n\nSigned-off-by: dee\r\nCc: Eve <e@x>",
            "Fix\n\nSigned-off-by: someone\r\nCc: someone",
        ),
        ("Fix\n\nReported-and-tested-by: Dee\nP-1", "Fix\n\nReported-and-tested-by: someone\nP-1"),
        ("P-1: thanks to Dee Fox for this", "P-1: thanks to someone for this"),
        ("Merge pull request #3 from dee/fix-it", "Merge pull request #3 from someone/fix-it"),
        ("Ann B. Lee's idea, or ANN\nLEE's", "someone's idea, or someone's"),
        ("As per Bob Rays mail", "As per someone mail"),
        ("(Jean-Luc Onofre via Bob Ray)", "(someone via someone)"),
        ("感谢王小明的补丁", "感谢someone的补丁"),
        ("As @cypoe and @bray said to ann@laptop", "As someone and someone said to someone"),
    ],
)
def test_people_are_taken_out(written, left):
    assert Anonymiser(NAMES, ADDRESSES)(written) == left


@pytest.mark.parametrize(
    "written",
    [
        "cc: fix a warning",
        'Mend it\n\nFixes: 1a2b3c4d ("Add it")\nCaused-by: 1a2b3c4d\nIntroduced-by: 1a2b3c4d',
        "Crash\n\nCaused by: java.lang.NullPointerException",
        "Add @Override, and bump vite@4.0.0-beta.1",
        "Move\n\ngit-svn-id: https://svn.example.org/repos/trunk@1234 13f79535-47bb",
        "Thanks Dee Fixed the planned leek",
    ],
)
def test_what_labels_rest_on_stays(written):
    assert Anonymiser(NAMES, ADDRESSES)(written) == written


@given(st.text(), st.text(), st.sampled_from(["Ann Lee", "Bob Ray", "dee@example.org"]))
def test_nobody_is_left_whatever_surrounds_them(before, after, person):
    assert person not in Anonymiser(NAMES)(f"{before} {person} {after}")


def test_a_huge_word_does_not_take_quadratic_time():
    assert without_people("a." * 200_000 + "@ b@example.org").endswith("@ someone")
