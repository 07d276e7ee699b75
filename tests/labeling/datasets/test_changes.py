"""The commit level has one row for each change, labelled by the rules of the other levels."""

import pytest

import labeling
from labeling import Rules

BOB = "Bob Ray <bob@example.org>"


def exported(story, **options):
    return labeling.export(story.db, level="commit", **options).set_index("commit")


def induce(story, path, **how):
    return story.commit("Discounts P-7", {path: story.text(path) + "pay(-1);\n"}, **how)


def fix(story, path, on="main"):
    story.issue(1)
    return story.commit("Fix P-1", {path: story.text(path, on).replace("(-1)", "(1)")}, on=on)


@pytest.fixture
def backported(story):
    """The inducing commit, its backport, and the backport of that."""
    story.commit("Start", add=["Cart.java", "Till.java"])
    story.release("1.0")
    story.branch("1.0.x")
    story.commit("Receipts", edit=["Till.java"], by="Ann Lee <ann@home.example>")
    story.release("1.1")
    story.branch("1.1.x")
    cause = induce(story, "Cart.java", by=BOB)
    copy = story.pick(cause, on="1.1.x")
    story.release("1.1.1", on="1.1.x")
    said = f"Discounts\n\n(cherry picked from commit {story.hash(copy)})"
    second = story.pick(copy, said, on="1.0.x")
    story.release("1.0.1", on="1.0.x")
    return [story.hash(commit) for commit in (cause, copy, second)]


def test_backports_have_no_rows_unless_asked_for(story, backported):
    fix(story, "Cart.java")
    story.fetch()
    cause, *copies = backported
    changes = exported(story)
    assert changes["induced_bugs"].tolist() == [0, 0, 1, 0]
    assert changes.index[2] == cause
    assert changes["author"].tolist() == ["author-1", "author-1", "author-2", "author-1"]
    assert changes["issues"].tolist() == ["", "", "P-7", "P-1"]
    assert "backport_of" not in changes
    commits = exported(story, backports=True)
    assert commits["backport_of"][lambda of: of != ""].to_dict() == dict.fromkeys(copies, cause)
    assert set(commits.index[commits["induced_bugs"] > 0]) == set(backported)


def test_backport_stands_for_an_original_that_has_no_row(story, backported):
    fix(story, "Cart.java")
    story.fetch(releases=["1.1.1"])
    changes = exported(story, releases=["1.1.1"])
    assert changes["induced_bugs"][lambda bugs: bugs > 0].to_dict() == {backported[1]: 1}


def test_fix_on_another_branch_follows_the_rule_about_branches(story, backported):
    fix(story, "Cart.java", on="1.1.x")
    story.release("1.1.2", on="1.1.x")
    story.fetch()
    assert exported(story)["induced_bugs"][backported[0]] == 1
    trunk = exported(story, rules=Rules(commits="default-branch"), backports=True)
    assert list(trunk.index) == story.git("rev-list", "--reverse", "main").split()
    assert not trunk["induced_bugs"].any()


@pytest.mark.parametrize(
    ("path", "rule"),
    [
        ("tests/CartTest.java", "keep_tests"),
        ("old/Cart.java", "keep_excluded"),
        ("vendor/Cart.java", "keep_auxiliary"),
    ],
)
def test_fix_of_an_unlabelled_file_labels_no_commit(story, path, rule):
    story.commit("Start", add=[path, "Till.java"])
    story.release("1.0")
    induce(story, path)
    fix(story, path)
    story.fetch('excluded_paths = ["old/"]')
    assert exported(story)["induced_bugs"].tolist() == [0, 0, 0]
    assert exported(story, rules=Rules(**{rule: True}))["induced_bugs"].tolist() == [0, 1, 0]
