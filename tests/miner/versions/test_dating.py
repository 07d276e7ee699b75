import pytest

from fixtures.story import ANN

ON_TAG = "\n\ngit-svn-id: https://svn.example/p/tags/1.0@7 uuid"


def ending(story, found, versions, commits, on="tagged"):
    """Each commit is its day, its message, and the file's text after it."""
    story.commit("Start", {"A.java": "start"}, day=0)
    story.branch("tagged")
    numbers = [story.commit(said, {"A.java": text}, on=on, day=day) for day, said, text in commits]
    story.tag("1.0", on=on)
    release = found(versions)["1.0"]
    hashes = [story.hash(number) for number in (1, *numbers)]
    return release.date, hashes.index(release.commit), release.strays


@pytest.mark.parametrize(
    ("versions", "commits", "expected"),
    [
        # Empty commits
        ("1.0", [(3, "Work", "a"), (30, "Move", "a"), (900, "Move", "a")], ("2020-01-04", 3, 0)),
        ("1.0@5", [(900, "Move", "start")], ("2020-01-06", 1, 0)),
        # Strays
        ("1.0", [(9, "Fix", "a"), (10, "Undo", "start")], ("2020-01-01", 0, 2)),
        ("1.0@2", [(200, "Fix", "a"), (201, "Revert: not for the tag", "b")], ("2020-01-03", 0, 2)),
        ("1.0", [(1, f"Copy{ON_TAG}", "a"), (50, f"Fix{ON_TAG}", "b")], ("2020-01-02", 1, 1)),
        ("1.0, 1.0.1@20", [(300, "Move to another host", "a")], ("2020-01-01", 0, 1)),
        # Late releases
        ("1.0@2", [(15, "Work", "a"), (30, "Work", "b")], ("2020-01-31", 2, 0)),
        ("1.0@2", [(50, "Fix", "a"), (60, "Prepare release 1.0", "b")], ("2020-03-01", 2, 0)),
    ],
)
def test_what_ends_and_dates_a_release(story, found, versions, commits, expected):
    assert ending(story, found, versions, commits) == expected


def test_default_branch_has_no_strays(story, found):
    assert ending(story, found, "1.0@2", [(60, "Work", "a")], "main") == ("2020-03-01", 1, 0)


def test_late_patch_is_not_taken_back_to_the_release_before_it(story, found):
    story.commit("Start", add=["A.java"])
    story.tag("1.0")
    story.branch("old")
    fix = story.commit("Fix", edit=["A.java"], on="old", day=60)
    story.tag("1.0.1", on="old")
    assert found("1.0@1, 1.0.1@20")["1.0.1"].commit == story.hash(fix)


@pytest.mark.parametrize(("day", "expected"), [(10, "2020-01-11"), (1400, "2020-01-02")])
def test_tag_made_again_years_later_takes_its_commits_date(story, found, day, expected):
    commit = story.hash(story.commit("Start", add=["A.java"]))
    stamp = f"{ANN} {int(story.time(day).timestamp())} +0000"
    tag = story.git(
        "mktag", data=f"object {commit}\ntype commit\ntag 1.0\ntagger {stamp}\n\n".encode()
    )
    story.git("update-ref", "refs/tags/1.0", tag.strip())
    assert found("1.0")["1.0"].date == expected
