"""Code metrics are the same whoever measures them, and a lost worker is explained."""

import multiprocessing
import os

import joblib
import pytest

from miner.common.errors import DefectlabError
from miner.git.diffs import read_trees
from miner.git.repository import open_repository
from miner.metrics import blobs


@pytest.fixture
def measuring(story, monkeypatch):
    story.issue(1)
    story.commit("P-1", {f"A{n}.java": "class A {\n" + "int a;\n" * n + "}\n" for n in range(40)})
    story.write()
    monkeypatch.setattr(blobs, "_BATCH_BYTES", 1)
    with open_repository(str(story.repo), update=False) as repository:
        [tree] = read_trees(repository, [repository.head])
        wanted = [(blob, ".java") for blob in (*tree.values(), "1" * 40)]

        def start(workers):
            monkeypatch.setattr(blobs, "_workers", lambda _: workers)
            return blobs.measuring(repository, wanted)

        yield start


@pytest.mark.parametrize("workers", [0, 2])
def test_each_blob_is_measured_once(measuring, workers):
    with measuring(workers) as finish:
        rows = list(finish())
    assert sorted(row[3] for row in rows if not row[2]) == list(range(2, 42))
    assert [row[2] for row in rows if row[2]] == ["missing from the repository"]


def test_a_daemon_or_a_clusters_task_starts_no_worker(monkeypatch):
    monkeypatch.setattr(blobs, "cores", lambda: 8)
    assert blobs._workers(100) == 7
    with joblib.parallel_config("sequential"):
        assert blobs._workers(100) == 0
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert blobs._workers(100) == 0


def test_a_killed_worker_ends_in_a_message(measuring, monkeypatch):
    caller = os.getpid()
    monkeypatch.setattr(blobs, "_measure", lambda *_: [] if os.getpid() == caller else os._exit(9))
    with measuring(1) as finish, pytest.raises(DefectlabError, match="--metrics process"):
        list(finish())
