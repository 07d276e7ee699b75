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

ANN, BOB = "Ann Lee <ann@example.org>", "Bob Total <bob@example.org>"
RULES = [
    {},
    {"fixes_by": "keywords"},
    {"fixes_by": "predicted"},
    {"types": "true"},
    {"keep_tests": True},
    {"count_cosmetic": True},
    {"known_by": "2020-01-25"},
]
SETTINGS = [
    'test_paths = ["default"]',
    'test_paths = ["default", "B*.java"]',
    'source_paths = ["shop/*"]',
    'source_paths = ["default"]',
    'auxiliary_paths = ["default", "C*.py"]',
]
# It dies in the middle of writing the cache.
KILLED = """
import os, sqlite3, sys, labeling
from miner.store import cache
cache._SECONDS_BETWEEN_SAVES, connect, left = -1, sqlite3.connect, int(sys.argv[2])
def watch(statement):
    global left
    if statement == "COMMIT" and (left := left - 1) < 0:
        os._exit(9)
def watched(*arguments, **options):
    (connection := connect(*arguments, **options)).set_trace_callback(watch)
    return connection
sqlite3.connect = watched
labeling.diff(sys.argv[1], labels="traced")
"""


class Project:
    """A story that goes on at random. Each method is one kind of event."""

    def __init__(self, story, seed):
        self.story, self.random = story, Random(seed)
        self.files, self.made, self.rules = ["shop/A.java", "shop/B.java", "lib/C.py"], [], {}
        self.settings, self.numbers = None, iter(range(1, 10**6))
        story.commit("Start", {path: self.lines(12) for path in self.files})
        for event in ("work", "release", "work", "work", "release", "fix", "fix", "release", "fix"):
            getattr(self, event)()

    def lines(self, count):
        names = (self.random.choice(["total", "price", "count"]) for _ in range(count))
        return "".join(f"{name}{next(self.numbers)} = sum({name});\n" for name in names)

    def edit(self, message, on="main", **how):
        path = self.random.choice(self.files)
        lines = self.story.text(path, on).splitlines(keepends=True)
        at = self.random.randrange(len(lines))
        if self.random.random() < 0.2:
            lines.insert(at, "# Note\n" if path.endswith(".py") else "// Note\n")
        else:
            lines[at : at + self.random.randint(0, 3)] = self.lines(self.random.randint(1, 3))
        self.made.append(self.story.commit(message, {path: "".join(lines)}, on=on, **how))
        return path

    def work(self, **how):
        self.edit(self.random.choice(["Add the total", "Rework the price", "Ask Bob Total"]), **how)

    def fix(self, **how):
        number = len(self.story.issues) + 1
        listed = self.random.sample(list(self.story.versions), self.random.randint(0, 1))
        self.story.issue(number, *listed, summary="The total is wrong")
        return self.edit(f"Fix P-{number}: wrong price, says Bob Total", **how)

    def release(self):
        self.story.release(f"1.{len(self.story.versions)}")

    def rename(self):
        old, new = self.files[0], f"shop/A{next(self.numbers)}.java"
        self.story.commit("Move", rename={old: new})
        self.files[0] = new

    def old_branch(self):
        """Its commit comes before others, and takes their positions and files' numbers."""
        story, today, path = self.story, self.story.today, f"shop/N{next(self.numbers)}.java"
        story.branch("side", 1)
        story.commit("Side", add=[path], on="side", day=self.random.randint(1, today))
        story.commit("Merge", add=[path], merge="side", day=today + 1)
        self.fix()

    def old_patch(self):
        """A late release of an early line, which ships far more than that line did."""
        self.story.branch("old")
        self.work(on="old")
        self.story.release(f"0.9.{next(self.numbers)}", on="old")

    def backport(self):
        self.story.branch("old")
        self.fix()
        self.story.pick(self.made[-1], on="old")
        self.story.release(f"1.9.{next(self.numbers)}", on="old")

    def force_push(self):
        self.story.branch("before")
        self.fix()
        self.story.fetch(self.settings)
        results(self.story.db)
        self.story.branch("main", "before")
        self.edit(f"Fix P-{len(self.story.issues)} another way")

    def new_author(self):
        self.edit("Join in", by=BOB)

    def ignore_a_commit(self):
        listed = self.story.hash(self.random.choice(self.made[:5]))
        self.story.commit("Look through it", {".git-blame-ignore-revs": f"{listed}\n"})

    def edit_issues(self):
        for issue in self.story.issues:
            field, value = self.random.choice(
                [
                    ("summary", "The count was reworked"),
                    ("created", "2020-01-03T00:00:00.000+0000"),
                    ("versions", [{"name": self.random.choice(["1.0", "1.1"])}]),
                    ("issuetype", {"name": "Bug"}),
                ]
            )
            issue["fields"][field] = value

    def change_rules(self):
        self.rules = self.random.choice(RULES)

    def change_settings(self):
        self.settings = self.random.choice(SETTINGS)

    def oracle(self):
        kinds = ["BUG", *self.random.choices(["BUG", "RFE"], k=len(self.story.issues))]
        rows = [f"{i['key']},{kind}" for i, kind in zip(self.story.issues, kinds, strict=False)]
        (path := self.story.folder / "types.csv").write_text("\n".join(["key,type", *rows]))
        self.story.fetch(self.settings)
        labeling.import_oracle(path, self.story.db)

    def kill(self):
        self.fix()
        self.story.fetch(self.settings)
        saves = str(self.random.randint(0, 2))
        assert subprocess.run([sys.executable, "-c", KILLED, self.story.db, saves]).returncode == 9


EVENTS = [
    *("fix", "release", "rename", "old_branch", "backport", "force_push", "new_author", "kill"),
    *("ignore_a_commit", "edit_issues", "change_rules", "change_settings", "oracle", "old_patch"),
]


def results(db, rules=None):
    tables = (
        labeling.trace_candidates(db, rules=rules),
        labeling.trace_lines(db, rules=rules),
        labeling.diff_files(db, rules=rules, labels="affected,traced"),
        labeling.export(db, rules=rules, level="line"),
        labeling.export(db, rules=rules, level="commit"),
    )
    return [table.to_csv() for table in tables]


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


def test_folders_that_cannot_be_written(project, folder, monkeypatch):
    """Permissions do not bind the superuser, so a file stands where the cache would be, too."""
    story = project.story
    expected = results(story.db)
    paths = [story.db, *folder.iterdir(), folder, story.folder]
    for path in paths:
        path.chmod(0o500)
    try:
        assert results(story.db, Rules(keep_tests=True)) == uncached(
            story.db, Rules(keep_tests=True)
        )
        monkeypatch.setenv("DEFECTLAB_CACHE", str(story.issues_file))
        assert results(story.db) == expected
    finally:
        for path in paths:
            path.chmod(0o700)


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
