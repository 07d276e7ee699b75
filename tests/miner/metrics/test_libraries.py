import json
import sqlite3
from contextlib import closing
from importlib.metadata import version

from miner.common.libraries import library_versions


def test_an_upgraded_library_makes_the_metrics_again(story, monkeypatch):
    def query(sql):
        with closing(sqlite3.connect(story.db)) as db, db:
            return db.execute(sql).fetchall()

    story.commit("Start", {"a.py": "a = 1\n"})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"a.py": "a = 2\n"})
    story.fetch(metrics=["process", "code"])
    [(stored,)] = query("select libraries from projects")
    assert json.loads(stored)["lizard"] == version("lizard")

    query("update code_metrics set CountLineCode = 99")
    story.fetch(metrics=["process", "code"])
    assert query("select CountLineCode from code_metrics") == [(99,)]
    monkeypatch.setitem(library_versions(), "lizard", "0")
    story.fetch(metrics=["process", "code"])
    assert query("select CountLineCode from code_metrics") == [(1,)]
