"""A fetch reads little of what is stored, and still ends with the rows of a fresh one."""

from random import Random

import pytest

from miner.history import earlier


@pytest.fixture
def started(story):
    story.commit("P-1", add=["x/A.java", "x/B.java", "x/C.java", "notes.txt"])
    story.issue(1, "1.0")
    story.release("1.0")
    story.branch("1.x")
    return story


@pytest.fixture
def equals_fresh(started, tmp_path, dump):
    def check():
        started.fetch()
        started.fetch(db=tmp_path / "fresh.db")
        return dump(started.db) == dump(tmp_path / "fresh.db")

    return check


def test_only_the_changes_to_touched_files_are_read(started, monkeypatch):
    for _ in range(5):
        started.commit("Work", edit=["x/B.java", "notes.txt"])
    started.fetch()
    started.commit("Fix P-1", edit=["x/A.java"])
    paths, read = [], earlier.stored_changes

    def spy(*arguments, **values):
        rows = list(read(*arguments, **values))
        paths.extend(change.path for _, change in rows)
        return rows

    monkeypatch.setattr(earlier, "stored_changes", spy)
    started.fetch()
    assert paths == ["x/A.java", "x/B.java"]  # its first version, and one other file beside it
    assert started.defective("1.0") == {"x/A.java": 1}


def test_undoing_one_file_of_a_stored_commit_is_no_revert(started, equals_fresh, rows):
    both = started.commit("Work", edit=["x/A.java", "x/B.java"])
    one = started.commit("More", edit=["x/C.java"])
    started.fetch()
    started.revert(both, "Tidy", only=["x/A.java"])
    started.revert(one, "Tidy again")
    assert equals_fresh()
    assert rows(started.db, "select reverted_hash from reverts") == [(started.hash(one),)]


def test_a_stored_commit_becomes_the_backport_of_a_new_one(started, equals_fresh, rows):
    first = started.commit("Fix P-1", edit=["x/A.java"], on="1.x")
    started.release("1.0.1", on="1.x")
    started.fetch()
    started.pick(first, "Fix P-1")
    assert equals_fresh()
    assert rows(started.db, "select commit_hash from backports") == [(started.hash(first),)]


def test_a_stored_file_turns_out_to_be_a_script(started, equals_fresh, rows):
    started.commit("Add", {"run": "echo a\n"})
    started.fetch()
    started.commit("Mark", {"run": "#!/bin/sh\necho a\n"})
    assert equals_fresh()
    assert rows(started.db, "select is_source from changes where path = 'run'") == [(1,), (1,)]


@pytest.mark.parametrize("seed", range(6))
def test_any_days_work_gives_the_rows_of_a_fresh_fetch(started, equals_fresh, seed):
    story, random = started, Random(seed)
    files, gone = ["x/A.java", "x/B.java", "x/C.java"], []
    story.fetch()
    for step in range(12):
        path, new = random.choice(files), f"d{step}/x/N{step}.java"
        match random.randrange(6):
            case 0:
                story.commit("Move", rename={path: new})
                files[files.index(path)] = new
                gone.append(path)
            case 1:  # a move in two commits, in either order, with a fetch between them
                new = f"d{step}/{'/'.join(path.split('/')[-2:])}"
                halves = [{"write": {new: story.text(path)}}, {"delete": [path]}]
                for half in random.sample(halves, 2):
                    story.commit("Half", **half)
                    story.fetch()
                files[files.index(path)] = new
            case 2:
                files.append(gone.pop() if gone else new)
                story.commit("Add", add=files[-1:])
            case 3:
                work = story.commit("Fix P-1", edit=random.sample(files, 2))
                story.fetch()
                story.revert(work, random.choice([None, "Tidy"]))
            case 4:  # a topic branch, older than the commits that are already stored
                story.branch("side")
                today = story.today
                story.commit("Side", add=[new], on="side", day=random.randint(1, today))
                story.commit("Merge P-1", add=[new], merge="side", day=today + 1)
                files.append(new)
            case _:
                story.branch("side")
                work = story.commit("Fix P-1", edit=[path])
                story.fetch()
                story.pick(work, random.choice([None, "Other words"]), on="side")
                story.commit("Merge", merge="side")
        story.fetch()
    assert equals_fresh()
