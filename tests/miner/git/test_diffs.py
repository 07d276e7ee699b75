import sqlite3
from contextlib import closing

import pytest
from pydriller import Git

import miner
from fixtures.simulation import KEY, simulate
from miner.git.repository import open_repository


def differences(db, location, count):
    """Each file on which we and PyDriller disagree, with the lines of its patch."""
    with (
        closing(sqlite3.connect(db)) as store,
        open_repository(str(location), update=False) as repo,
    ):
        commits = store.execute("select hash from commits where parents not like '% %'").fetchall()
        peer = Git(str(repo.path))
        for (commit,) in commits[:: len(commits) // count]:
            query = (
                "select path, kind, added, deleted from changes where commit_hash = ? and edited"
            )
            theirs = {f.new_path or f.old_path: f for f in peer.get_commit(commit).modified_files}
            paired = {f.old_path for f in theirs.values() if f.change_type.name == "RENAME"}
            paired |= {path for path, f in theirs.items() if f.old_path in paired}
            for path, kind, added, deleted in store.execute(query, [commit]):
                if path in paired and kind != "R":
                    continue  # git takes files that share only a licence for one
                file = theirs[path]
                gap = (added or 0) - file.added_lines, (deleted or 0) - file.deleted_lines
                if any(gap):
                    yield gap, file.diff.split("\n")


def test_lines_agree_with_pydriller(tmp_path):
    project, db = simulate(tmp_path, commits=120, issues=40), tmp_path / "db"
    miner.fetch(KEY, db, repo=project.repo, issues=project.issues_file, metrics="process")
    assert list(differences(db, project.repo, 40)) == []


@pytest.mark.parametrize("name", ["lucene", "commons-io"])
def test_pydriller_differs_only_by_headers_and_alignment(real_repos, tmp_path, name):
    repo = real_repos / f"{name}.git"
    miner.fetch("P", tmp_path / "db", repo=repo, issues="none", metrics="process")
    realigned = 0
    for gap, patch in differences(tmp_path / "db", repo, 100):
        headers = [sum(line.startswith(mark) for line in patch) for mark in ("+++", "---")]
        # Without context git may match other lines, which moves both counts alike.
        assert gap[0] - headers[0] == gap[1] - headers[1]
        realigned += gap[0] != headers[0]
    assert realigned <= 3


def test_file_whose_blobs_are_replaced_shifts_no_other_files_lines(story, rows):
    story.issue(1)
    story.commit("Start", add=["A.jar", "A.java", "B.java"])
    story.release("1.0")
    story.commit("P-1", {"A.jar": "new", "A.java": "new"}, edit=["B.java"])
    story.write()
    empty = story.git("hash-object", "-w", "--stdin", data=b"").strip()
    for name in (f"{story.hash(n)}:{path}" for n in (1, 2) for path in ("A.jar", "A.java")):
        story.git("replace", "--force", name, empty)
    story.fetch()
    query = "select path, added, deleted from changes where commit_hash = ?"
    assert rows(story.db, query, story.hash(2)) == [
        ("A.jar", 0, 0),
        ("A.java", 0, 0),
        ("B.java", 1, 0),
    ]
