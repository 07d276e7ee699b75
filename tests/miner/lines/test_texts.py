"""Rebuilt files and their lines' writers, against git itself."""

import re
from random import Random

import pytest

import miner
from miner.git.diffs import read_trees
from miner.git.repository import open_repository


def agreement(location, graph, lines, commit="HEAD", most=None):
    """The share of lines that we and `git blame` give to one commit. The texts must be equal."""
    same = total = 0
    with open_repository(str(location), update=False) as repository:
        [(commit, _)] = repository.describe([f"{commit}^{{commit}}"])
        files = [
            item
            for item in next(read_trees(repository, [commit])).items()
            if item[0].endswith(".java")
        ]
        for path, blob in Random(0).sample(files, min(most or len(files), len(files))):
            text, [content] = lines.at(graph.position[commit], path, blob), repository.blobs([blob])
            assert text.lines == (content.removesuffix(b"\n").split(b"\n") if content else [])
            assert [text.line(number) for number in range(1, len(text.ids) + 1)] == text.lines
            blamed = repository.run("blame", "--porcelain", commit, "--", path)
            theirs = re.findall(rb"(?m)^([0-9a-f]{40}) \d+ \d+", blamed)
            for line, writer in zip(text.ids, theirs, strict=True):
                same += lines.writer(line).commit == graph.position[writer.decode()]
                total += 1
    return same / total


def mined(story):
    story.issue(1)
    story.release("1.0")
    story.commit("P-1", {"NOTES": "x"})
    story.fetch()
    return story.db


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_renames_and_merges(story, line_history, seed):
    random, numbers = Random(seed), iter(range(10**6))

    def edited(text):
        lines = text.splitlines()
        for _ in range(random.randint(1, 3)):
            at, marks = random.randint(0, len(lines)), ("", "+", "-", "@@ -", "\\ ")
            new = [
                f"{random.choice(marks)}int v{next(numbers)};" for _ in range(random.randint(0, 3))
            ]
            lines[at : at + random.randint(0, 2)] = new
        return "\n".join(lines) + random.choice(["", "\n"])

    path = "A0.java"
    story.commit("Start", {path: "".join(f"int first{n};\n" for n in range(60))})
    for step in range(1, 25):
        if step % 6 == 0:
            story.branch("side")
            story.commit("Side", {path: edited(story.text(path))}, on="side")
            story.commit("Main", {path: edited(story.text(path))})
            both = story.text(path).split("\n")[:30] + story.text(path, "side").split("\n")[30:]
            story.commit("Merge", {path: edited("\n".join(dict.fromkeys(both)))}, merge="side")
        elif step % 7 == 0:
            text, old, path = edited(story.text(path)), path, f"A{step}.java"
            story.commit("Move", {path: text}, delete=[old])
        else:
            story.commit("Edit", {path: edited(story.text(path))})
    db = mined(story)
    assert agreement(story.repo, *line_history(db)) == 1


def test_file_that_one_branch_moves_and_the_other_edits(story, line_history):
    text, many = "".join(f"int a{n};\n" for n in range(9)), [f"F{n}.txt" for n in range(60)]
    story.commit("Start", {"old/A.java": text}, add=many)
    story.branch("side")
    story.commit("Edit", {"old/A.java": text + "int b;\n"}, on="side")
    story.commit("Move", rename={"old/A.java": "new/A.java"}, delete=many)
    story.commit("Merge", {"new/A.java": text + "int b;\n"}, merge="side")
    db = mined(story)
    assert agreement(story.repo, *line_history(db)) == 1


def test_reverted_file_is_the_reverters(story, line_history):
    story.commit("Start", {"A.java": "int a;\nint b;\n"})
    story.commit("Edit", {"A.java": "int a;\nint c;\n"})
    story.commit("Revert", {"A.java": "int a;\nint b;\n"})
    db = mined(story)
    assert agreement(story.repo, *line_history(db)) == 1


def test_file_that_was_binary_for_a_while(story, line_history):
    for text in ("int a;\n", "int a;\0\n", "int a;\nint b;\n", "int a;\nint c;\n"):
        last = story.commit("Edit", {"A.java": text})
    graph, lines = line_history(mined(story))
    at = graph.position[story.hash(last)]
    assert lines.after(at, lines.changes(at)[0]).lines == [b"int a;", b"int c;"]


@pytest.mark.parametrize(
    ("name", "tag"),
    [("lucene", "lucene_2_9_0"), ("activemq", "activemq-5.8.0"), ("jackrabbit", "refs/tags/2.0.0")],
)
def test_writers_are_git_blames_on_real_releases(real_repos, tmp_path, line_history, name, tag):
    repo = real_repos / f"{name}.git"
    miner.fetch("P", tmp_path / "db", repo=repo, issues="none", metrics="process")
    assert agreement(repo, *line_history(tmp_path / "db"), tag, most=100) >= 0.99


@pytest.mark.parametrize("edit", ["", "int z;\n"])
def test_file_that_becomes_source_by_a_rename(story, line_history, edit):
    text = "".join(f"int a{n};\n" for n in range(9))
    story.commit("Start", {"A.txt": text}, add=["B.java"])
    story.commit("Move", {"A.java": text + edit}, delete=["A.txt"])
    last = story.commit("Edit", {"A.java": "int first;\n" + text + edit})
    graph, lines = line_history(mined(story))
    at = graph.position[story.hash(last)]
    assert lines.after(at, lines.changes(at)[0]).lines == story.text("A.java").encode().splitlines()
