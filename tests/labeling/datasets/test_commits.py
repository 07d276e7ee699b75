import random
from posixpath import dirname

import pytest
from scipy.stats import entropy

import labeling
from labeling.datasets.kamei import CHANGE_METRICS

AUTHORS = ["Ann Lee <ann@example.org>", "Bob Ray <bob@example.org>", "Cy Poe <cy@example.org>"]
PATHS = ["Top.java", "a/A.java", "a/B.java", "a/x/C.java", "b/D.java", "b/E.java"]


def tell(story, seed):
    """Work on main, and on a topic branch with a file of its own that is merged now and then."""
    draw = random.Random(seed)
    story.issue(1)
    story.commit("Start P-1", add=[*PATHS, "b/Side.java"])
    story.branch("topic")
    for number in range(30):
        how = {"by": draw.choice(AUTHORS), "day": story.today + draw.randint(1, 90)}
        if number % 10 == 9:
            side = {"b/Side.java": story.text("b/Side.java", "topic")}
            story.commit("Merge", side, merge="topic", **how)
        elif number % 4 == 0:
            story.commit("Aside", edit=["b/Side.java"], on="topic", **how)
        else:
            cut, *edited = draw.sample(PATHS, draw.randint(1, 4))
            write = {cut: story.text(cut).partition("\n")[2], "NOTES": str(number)}
            add = [f"c/New{number}.java"] * (number % 3 == 0)
            story.commit(draw.choice(["Fix: it", "Tidy"]), write, edit=edited, add=add, **how)
    story.release("1.0")


def plainly(git, commit):
    """The metrics as docs/levels.md words them, asking git about this one commit."""

    def log(*what):
        lines = git("log", "--no-merges", "--format=%H %ae %ct", *what).splitlines()
        return [(name, who, int(time) / 86400) for name, who, time in map(str.split, lines)]

    def subsystems(name):
        paths = git("show", "--format=", "--name-only", name, "--", "*.java").split()
        return {path.split("/")[0] if "/" in path else "" for path in paths}

    stats = git("show", "--format=", "--numstat", commit, "--", "*.java").splitlines()
    lines = {path: (int(plus), int(minus)) for plus, minus, path in map(str.split, stats)}
    (_, author, now), *before = log(commit)
    pasts = {p: found for p in lines if (found := log("--full-history", commit, "--", p)[1:])}
    own = [(name, time) for name, who, time in before if who == author]
    return {
        "ns": len(subsystems(commit)),
        "nd": len(set(map(dirname, lines))),
        "nf": len(lines),
        "entropy": entropy(list(map(sum, lines.values())), base=2),
        "la": sum(added for added, _ in lines.values()),
        "ld": sum(deleted for _, deleted in lines.values()),
        "lt": sum(git("show", f"{commit}^:{path}").count("\n") for path in pasts) / len(lines),
        "fix": git("show", "-s", "--format=%s", commit).startswith(("Fix", "Start")),
        "ndev": len({who for past in pasts.values() for _, who, _ in past}),
        "age": sum(now - past[0][2] for past in pasts.values()) / len(lines),
        "nuc": len({past[0][0] for past in pasts.values()}),
        "exp": len(own),
        "rexp": sum(1 / (int((now - time) / 365) + 1) for _, time in own),
        "sexp": sum(bool(subsystems(name) & subsystems(commit)) for name, _ in own),
    }


def test_metrics_equal_a_plain_computation(story):
    tell(story, seed=1)
    story.fetch()
    commits = labeling.export(story.db, level="commit").set_index("commit")
    assert set(commits.index) == set(story.git("rev-list", "main").split())
    assert not commits.loc[commits["is_merge"], ["nf", "la", "ld", "ndev"]].any(axis=None)
    for commit, ours in commits.loc[~commits["is_merge"], list(CHANGE_METRICS)].iterrows():
        assert ours.to_dict() == pytest.approx(plainly(story.git, commit), abs=1e-5)


def test_later_commits_and_issues_change_no_metric(story):
    tell(story, seed=2)
    story.commit("P-2", {"new/a/A.java": story.text("a/A.java")})
    story.commit("Edit both", edit=["new/a/A.java", "a/A.java"])
    story.fetch()
    before = labeling.export(story.db, level="commit").set_index("commit")[list(CHANGE_METRICS)]
    story.commit("Finish the move", delete=["a/A.java"])
    story.issue(2)
    story.branch("old", 3)
    story.commit("Written long ago", edit=["b/D.java"], on="old", day=story.today - 700)
    story.commit("Merge", merge="old", day=story.today + 701)
    story.fetch()
    after = labeling.export(story.db, level="commit").set_index("commit")
    assert after.loc[before.index, list(CHANGE_METRICS)].equals(before)


@pytest.mark.parametrize("tracker", [True, False])
def test_inducing_commit_is_labelled_from_when_that_was_known(story, tracker):
    story.commit("Start", add=["Cart.java", "Till.java"])
    story.release("0.9")
    cause = story.commit("Discounts", {"Cart.java": story.text("Cart.java") + "pay(-1);\n"})
    story.commit("Receipts", edit=["Till.java"])
    story.release("1.0")
    story.commit("Fix P-1", {"Cart.java": story.text("Cart.java").replace("-1", "1")}, day=10)
    story.today = 12
    story.issue(1, "1.0")
    story.branch("topic")
    story.commit("Fix nothing yet", edit=["Till.java"], on="topic")
    story.fetch(**{} if tracker else {"issues": "none"})
    commits = labeling.export(story.db, level="commit")
    assert commits["induced_bugs"].tolist() == [0, 1, 0, 0]
    assert commits.loc[1, ["commit", "fixed_at", "known_at"]].tolist() == [
        story.hash(cause),
        "2020-01-11T12:00:00Z",
        "2020-01-13T12:00:00Z" if tracker else "2020-01-11T12:00:00Z",
    ]
    early = labeling.Rules(known_by="2020-01-10")
    assert not labeling.export(story.db, rules=early, level="commit")["induced_bugs"].any()
    assert labeling.export(story.db, releases=["1.0"], level="commit")["commit"].tolist() == [
        story.hash(cause),
        story.hash(cause + 1),
    ]
