"""Git as users have it. Put another build first on PATH to try that one."""

import os
import subprocess

import pytest

import labeling
import miner
from miner.common.errors import GitError
from miner.git.clones import clone_of
from miner.git.process import require_git
from miner.git.repository import open_repository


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


def test_the_repositorys_own_attributes_hide_no_line(told):
    """Only git 2.43 to 2.45.0 would read them."""
    told.commit("Attributes", {".gitattributes": "* binary\n*.java text diff\n"})
    told.fetch()
    assert labeling.trace(told.db)["inducing_commit"].tolist() == [told.hash(1)]


@pytest.mark.parametrize("kept", ["blob:none", "tree:0"])
def test_a_partial_clone_is_named_as_the_cause(told, tmp_path, kept):
    told.git("config", "uploadpack.allowFilter", "true")
    git("clone", "--bare", "--filter", kept, told.repo.as_uri(), tmp_path / "partial")
    with pytest.raises(GitError, match="This partial clone lacks") as raised:
        told.fetch(repo=tmp_path / "partial")
    assert "space" not in str(raised.value)


@pytest.mark.parametrize("command", [["ls-tree"], ["log"], ["diff", "HEAD"]])
def test_a_commit_that_a_force_push_removed_is_named_as_the_cause(told, command):
    gone = told.hash(2)
    told.git("update-ref", "refs/heads/main", "1.0")
    told.git("gc", "--quiet", "--prune=now")
    with (
        open_repository(str(told.repo), update=False) as repository,
        pytest.raises(GitError, match="force-push, run `miner fetch` again"),
    ):
        repository.run(*command, gone)


@pytest.mark.parametrize(
    ("before", "after"), [("topic", "release/1.x"), ("1.x", "topic"), ("topic", "develop")]
)
def test_a_fetch_after_a_branch_is_renamed_equals_a_fresh_one(told, dump, before, after):
    told.branch(before, start="main")
    told.commit("Fix the rest", edit=["B.java"], on=before)
    told.write()
    miner.fetch("P", told.db, repo=told.repo, issues="none")
    told.git("branch", "--move", before, after)
    miner.fetch("P", told.db)
    miner.fetch("P", fresh := told.db.with_name("fresh.db"), repo=told.repo, issues="none")
    assert dump(told.db) == dump(fresh)
