import json
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
import urllib3.util.retry

from miner import trackers
from miner.project import Project
from miner.store.connection import connect

PUBLISHED = ("issues", "issue_aliases", "issue_versions", "issue_relations", "comments", "versions")


@contextmanager
def empty_database():
    with TemporaryDirectory() as folder, connect(Path(folder, "db"), create=True) as db:
        db.execute("pragma synchronous = off")
        yield db


class Fetcher:
    """The tracker half of `miner fetch`, on one database."""

    def __init__(self, db, monkeypatch):
        self.db, self._monkeypatch = db, monkeypatch

    def __call__(self, tracker=None, key="P", record=None, replay=None, **settings):
        if tracker and tracker.kind == "github":
            self._monkeypatch.setenv("GITHUB_API_URL", tracker.url)
            settings["github"] = "team/product"
        elif tracker:
            settings["jira"] = tracker.url
        if "issues" in settings:
            settings["issues"] = [str(path) for path in settings["issues"]]
        project = Project(key=key).updated(settings)
        harvest = trackers.collect(self.db, project, record=record, replay=replay)
        with self.db.atomic():
            trackers.store(self.db, project, harvest)
        return harvest

    def afresh(self, *args, **settings):
        """The rows that the same fetch gives in an empty database."""
        with empty_database() as db:
            other = Fetcher(db, self._monkeypatch)
            other(*args, **settings)
            return other.rows()

    def rows(self):
        return {table: self.sql(f"select * from {table}") for table in PUBLISHED}

    def relations(self):
        return self.sql("select issue_key, relation, other_key from issue_relations")

    def sql(self, query):
        return self.db.execute(query).fetchall()

    def numbers(self):
        return sorted(int(key.lstrip("#P-")) for (key,) in self.sql("select key from issues"))


@pytest.fixture
def fetch(monkeypatch):
    with empty_database() as db:
        yield Fetcher(db, monkeypatch)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the retry policy would have slept."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, time=urllib3.util.retry.time.time)
    monkeypatch.setattr(urllib3.util.retry, "time", clock)
    return slept


@pytest.fixture
def saved(tmp_path):
    def save(text, name="export", encoding="utf-8"):
        (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding)
        return tmp_path / name

    return save
