import pytest
from pydriller import Git

from fixtures.simulation import simulate
from miner.git.diffs import read_changes
from miner.git.log import read_commits
from miner.git.repository import open_repository


def differences(location, count):
    """Each file on which we and PyDriller disagree, with the lines of its patch."""
    with open_repository(str(location), update=False) as scratch:
        commits = [c.hash for c in read_commits(scratch, [scratch.head]) if len(c.parents) == 1]
        commits = commits[:: len(commits) // count]
        peer = Git(str(scratch.path))
        for commit, changes in read_changes(scratch, commits).items():
            theirs = {f.new_path or f.old_path: f for f in peer.get_commit(commit).modified_files}
            assert set(theirs) == {change.path for change in changes}
            for change in changes:
                file = theirs[change.path]
                gap = (
                    (change.added or 0) - file.added_lines,
                    (change.deleted or 0) - file.deleted_lines,
                )
                if any(gap):
                    yield gap, file.diff.split("\n")


def test_lines_agree_with_pydriller(tmp_path):
    assert list(differences(simulate(tmp_path, commits=120, issues=40).repo, 40)) == []


@pytest.mark.parametrize("name", ["lucene", "jackrabbit"])
def test_pydriller_differs_only_by_lines_that_it_takes_for_headers(real_repos, name):
    for gap, patch in differences(real_repos / f"{name}.git", 150):
        assert gap == tuple(sum(line.startswith(mark) for line in patch) for mark in ("+++", "---"))


def test_file_whose_blobs_are_replaced_shifts_no_other_files_lines(story):
    story.issue(1)
    story.commit("Start", add=["A.jar", "B.java"])
    story.commit("Edit", {"A.jar": "new"}, edit=["B.java"])
    story.write()
    empty = story.git("hash-object", "-w", "--stdin", data=b"").strip()
    for number in (1, 2):
        story.git("replace", f"{story.hash(number)}:A.jar", empty)
    with open_repository(str(story.repo), update=False) as scratch:
        [changes] = read_changes(scratch, [story.hash(2)]).values()
    assert [(c.path, c.added, c.deleted) for c in changes] == [("A.jar", 0, 0), ("B.java", 1, 0)]
