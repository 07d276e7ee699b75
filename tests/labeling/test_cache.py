"""A result is the same with the cache and without it, whatever has happened to either."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

import labeling
from labeling import Rules, workers
from labeling.tracing.suspects import Search
from miner.common import installed
from miner.store import cache
from tests.labeling.random_project import EVENTS, Project, results


def uncached(db, rules=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEFECTLAB_NO_CACHE", "1")
        return results(db, rules)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DEFECTLAB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/derived"


@pytest.fixture
def project(story, folder):
    made = Project(story, 0)
    story.fetch()
    return made


def entries(folder):
    [path] = folder.glob("*.sqlite")
    with closing(sqlite3.connect(path)) as connection:
        return set(connection.execute("select kind, key, value from entries"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("DEFECTLAB_SEEDS", 1))))
def test_no_event_makes_a_cached_result_differ(story, folder, seed):
    project = Project(story, seed)
    for event in ["oracle", *project.random.sample(EVENTS, len(EVENTS))]:
        getattr(project, event)()
        story.fetch(project.settings)
        rules = Rules(**project.rules)
        assert results(story.db, rules) == uncached(story.db, rules), event
    assert {kind for kind, _, _ in entries(folder)} >= {"effect", "suspects", "lines", "homes"}


@pytest.mark.parametrize("event", ["fix", "old_branch", "backport", "release"])
def test_a_fetch_keeps_the_traces_that_it_cannot_change(project, monkeypatch, event):
    project.story.commit("Add", add=["shop/D.java"])
    project.fix()
    project.story.fetch()
    known = set(labeling.trace_candidates(project.story.db)["issue"])
    getattr(project, event)()
    project.story.fetch()
    traced, suspects = set(), Search.suspects

    def spy(search, fix, said):
        traced.add(fix.key)
        return suspects(search, fix, said)

    monkeypatch.setattr(Search, "suspects", spy)
    labeling.trace(project.story.db)
    assert len(known) > 2
    assert len(traced) == (event != "release")
    assert traced.isdisjoint(known)


def test_an_earlier_change_to_the_fixed_file_on_another_branch_spoils_a_trace(project, folder):
    story = project.story
    labeling.trace(story.db)
    before = {key for kind, key, _ in entries(folder) if kind == "suspects"}
    story.branch("side", 1)
    story.commit("Side", edit=project.files, on="side", day=1)
    story.commit("Merge", merge="side", day=40)
    story.fetch()
    labeling.trace(story.db)
    assert len([kind for kind, _, _ in entries(folder) if kind == "suspects"]) == 2 * len(before)


@pytest.mark.parametrize("is_killed", [False, True])
def test_workers_change_no_result(project, monkeypatch, is_killed):
    for _ in range(6):
        project.fix()
    project.story.fetch()
    expected, collected = uncached(project.story.db), []
    for name, value in {"_SECONDS_EACH": 1e-9, "_SECONDS_TIMED": 0, "_SMALLEST_BATCH": 2}.items():
        monkeypatch.setattr(workers, name, value)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    if is_killed:
        monkeypatch.setattr(workers, "_work", lambda *_: os._exit(9))
    add = cache.Cache.add
    monkeypatch.setattr(
        cache.Cache, "add", lambda *given: collected.append(given[1]) or add(*given)
    )
    assert labeling.trace_candidates(project.story.db).to_csv() == expected[0]
    assert any(len(entries) > 1 for entries in collected) != is_killed


def test_two_commands_at_once(project, folder):
    script = "import sys, labeling; print(labeling.trace_candidates(sys.argv[1]).to_csv(), end='')"
    line = [sys.executable, "-c", script, project.story.db]
    both = [subprocess.Popen(line, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    expected = uncached(project.story.db)
    assert [process.communicate()[0] for process in both] == [expected[0]] * 2
    assert entries(folder)
    assert results(project.story.db) == expected


def test_cache_that_another_command_holds(project, folder, monkeypatch):
    expected = results(project.story.db)
    before, [path] = entries(folder), folder.iterdir()
    monkeypatch.setattr(cache, "_BUSY_SECONDS", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("begin exclusive")
        assert results(project.story.db) == expected
    assert entries(folder) == before


@pytest.mark.parametrize("damage", ["cut", "garbage", "flipped bits", "wrong verdicts"])
def test_damaged_cache(project, folder, damage):
    expected = results(project.story.db)
    before, [path] = entries(folder), folder.iterdir()
    data, random = bytearray(path.read_bytes()), Random(0)
    if damage == "cut":
        del data[len(data) // 2 :]
    elif damage == "garbage":
        data = random.randbytes(len(data))
    elif damage == "flipped bits":
        for at in random.sample([at for at, byte in enumerate(data) if byte], 100):
            data[at] ^= 1 << random.randrange(8)
    else:
        data = data.replace(b"false", b"true ")
    path.write_bytes(data)
    assert results(project.story.db) == expected
    assert results(project.story.db) == expected
    assert entries(folder) >= before


def test_folders_that_cannot_be_written(project, folder):
    story = project.story
    results(story.db)
    before, expected = entries(folder), uncached(story.db, Rules(fixes_by="keywords"))[0]
    script = f"""
import os, labeling
assert not os.access({str(folder)!r}, os.W_OK)
rules = labeling.Rules(fixes_by="keywords")
print(labeling.trace_candidates({str(story.db)!r}, rules=rules).to_csv(), end="")
"""
    # Root writes whatever the permissions say, unless it gives that right up.
    plain_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    paths = [story.db, *folder.iterdir(), folder, story.folder]
    for path in paths:
        path.chmod(0o500)
    try:
        printed = subprocess.check_output([*plain_user, sys.executable, "-c", script], text=True)
    finally:
        for path in paths:
            path.chmod(0o700)
    assert (printed, entries(folder)) == (expected, before)


def test_a_file_where_the_cache_would_be(project, monkeypatch):
    monkeypatch.setenv("DEFECTLAB_CACHE", str(project.story.issues_file))
    assert results(project.story.db) == uncached(project.story.db)


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folders private itself")
def test_cache_is_private(project, folder):
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o777)
    labeling.trace(project.story.db)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [
        0o700,
        0o600,
    ]


def test_other_code_has_another_cache_and_old_ones_go(project, folder, monkeypatch):
    labeling.trace(project.story.db)
    [first] = folder.iterdir()
    monkeypatch.setattr(installed, "digest", lambda: "upgraded")
    labeling.trace(project.story.db)
    assert len(list(folder.iterdir())) == 2
    os.utime(first, (0, 0))
    monkeypatch.setattr(installed, "digest", lambda: "upgraded again")
    labeling.trace(project.story.db)
    assert first not in list(folder.iterdir())
    assert len(list(folder.iterdir())) == 2


def test_nothing_is_saved_once_the_code_on_disk_has_changed(project, folder, monkeypatch):
    monkeypatch.setattr(installed, "_AT_START", ([], []))
    labeling.trace(project.story.db)
    assert not list(folder.iterdir())
