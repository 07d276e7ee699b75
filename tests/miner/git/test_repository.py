"""Git as users have it. Put another build first on PATH to try that one."""

import os
import subprocess

import pytest

from miner.common.errors import GitError
from miner.git.clones import clone_of
from miner.git.process import require_git


def git(*arguments):
    who = ["-c", "user.name=Ann", "-c", "user.email=ann@example.org"]
    subprocess.run(["git", *who, *map(str, arguments)], check=True, capture_output=True)


@pytest.fixture
def told(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.write()
    return story


@pytest.mark.parametrize("through", ["path", "url"])
@pytest.mark.parametrize(
    "setting",
    [
        "[safe]\nbareRepository = explicit",
        "[init]\ndefaultObjectFormat = sha256",
        "[init]\ndefaultRefFormat = reftable",
        "[diff]\nnoprefix = true\nalgorithm = patience\n[i18n]\nlogOutputEncoding = UTF-16",
    ],
)
def test_users_settings_and_git_3s_defaults(told, tmp_path, monkeypatch, setting, through):
    (tmp_path / ".gitconfig").write_text(f"{setting}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    told.fetch(repo=told.repo.as_uri() if through == "url" else told.repo)
    assert told.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize("through", ["path", "url"])
@pytest.mark.parametrize("form", ["--object-format=sha256", "--ref-format=reftable"])
def test_newer_kinds_of_repository(told, tmp_path, form, through):
    other = tmp_path / "other.git"
    if subprocess.run(["git", "init", "--bare", form, other], capture_output=True).returncode:
        pytest.skip(f"this git has no {form}")
    stream = told.git("fast-export", "--all").encode()
    subprocess.run(["git", "--git-dir", other, "fast-import", "--quiet"], input=stream, check=True)
    told.fetch(repo=other.as_uri() if through == "url" else other, metrics=["code", "blame"])
    assert told.defective("1.0") == {"A.java": 1}


def test_git_that_is_too_old(tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.25.1\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(GitError, match=r"2\.25\.1.*2\.29 or later"):
        require_git.__wrapped__()


def test_locks_that_a_killed_clone_left(told):
    told.fetch(repo=told.repo.as_uri())
    for lock in ("HEAD.lock", "config.lock", "shallow.lock", "refs/heads/main.lock"):
        (clone_of(told.repo.as_uri()) / lock).touch()
    told.commit("Fix P-1 again", edit=["B.java"])
    told.fetch(repo=told.repo.as_uri())
    assert told.defective("1.0") == {"A.java": 1, "B.java": 1}


@pytest.mark.parametrize("local", ["behind", "diverged"])
def test_fix_that_only_origin_has(told, tmp_path, local):
    git("clone", told.repo, tmp_path / "clone")
    git("-C", tmp_path / "clone", "reset", "--hard", "1.0")
    if local == "diverged":
        git("-C", tmp_path / "clone", "commit", "--allow-empty", "--message", "Mine")
    told.fetch(repo=tmp_path / "clone")
    assert told.defective("1.0") == {"A.java": 1}


def test_fix_that_waits_on_develop_counts_but_one_on_a_topic_branch_does_not(told):
    told.branch("topic")
    told.commit("Fix P-1, perhaps", edit=["B.java"], on="topic")
    told.branch("develop")
    told.fetch()
    assert told.defective("1.0") == {"A.java": 1}
    told.commit("Fix P-1 fully", edit=["B.java"], on="develop")
    told.fetch()
    assert told.defective("1.0") == {"A.java": 1, "B.java": 1}
