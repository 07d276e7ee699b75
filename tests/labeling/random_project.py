"""A simulated project to which everything happens that might spoil a cache."""

import subprocess
import sys
from random import Random

import labeling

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
