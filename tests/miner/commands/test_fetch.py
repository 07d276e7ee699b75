"""What a fetch refuses, what it survives, and that it always ends in the same rows."""

import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest
from filelock import FileLock

import labeling
import miner
from miner.commands import fetch as fetching
from miner.common.errors import GitError, InputError, StoreError


@pytest.fixture
def told(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.write()
    return story


def go_on(story):
    story.commit("Move", rename={"B.java": "C.java"})
    story.release("1.1")
    story.issue(2, "1.0", "1.1")
    story.commit("Fix P-2", edit=["C.java"])


def git(*arguments):
    subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True)


def test_shallow_clone_is_refused_with_the_remedy(told, tmp_path):
    git("clone", "--depth=1", told.repo.as_uri(), tmp_path / "shallow")
    with pytest.raises(GitError, match=r"shallow.*--unshallow"):
        told.fetch(repo=tmp_path / "shallow")


def test_partial_clone_is_refused_and_not_filled_in(told, tmp_path):
    told.git("config", "uploadpack.allowFilter", "true")
    git("clone", "--bare", "--filter=blob:none", told.repo.as_uri(), tmp_path / "partial")
    with pytest.raises(GitError, match="without --filter"):
        told.fetch(repo=tmp_path / "partial")


def test_no_tag_matches_any_version(story):
    story.issue(1, "1.0")
    story.commit("Fix P-1", add=["A.java"])
    story.tag("first")
    with pytest.raises(InputError, match=r"No tag matches.*1\.0.*first.*tags ="):
        story.fetch()
    assert story.fetch('tags = { "1.0" = "first" }')["studied"].item() == 1


def test_no_commit_cites_any_issue(story):
    story.issue(1, "1.0")
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.commit("Fix ticket 1", edit=["A.java"])
    with pytest.raises(InputError, match=r"No commit cites any issue.*key_patterns"):
        story.fetch()
    story.fetch(r"key_patterns = ['ticket (\d+)']")
    assert story.defective("1.0") == {"A.java": 1}


@pytest.mark.parametrize("place", ["nowhere", "plain", "clone/src", "--upload-pack=touch"])
def test_what_is_no_repository(told, tmp_path, monkeypatch, place):
    git("clone", told.repo, tmp_path / "clone")
    (tmp_path / "clone/src").mkdir()
    (tmp_path / "plain").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GitError, match="Give"):
        told.fetch(repo=place)


def test_credentials_in_a_url_are_refused_unseen(told):
    with pytest.raises(InputError, match="credential helper") as refusal:
        told.fetch(repo="https://ann:s3cret@127.0.0.1/p.git")
    assert "s3cret" not in str(refusal.value)


def test_local_repository_is_only_read(told):
    def state():
        return {path: path.stat().st_mtime_ns for path in told.repo.rglob("*")}

    before = state()
    miner.fetch("P", told.db, repo=told.repo, issues=told.issues_file, metrics=["code", "blame"])
    labeling.explain("A.java", "1.0", told.db)
    assert state() == before


def test_working_clone_is_mined_on_its_default_branch(told, tmp_path):
    git("clone", told.repo, tmp_path / "clone")
    git("-C", tmp_path / "clone", "switch", "--create", "topic", "1.0")
    told.fetch(repo=tmp_path / "clone")
    assert told.defective("1.0") == {"A.java": 1}


def test_git_configuration_changes_no_result(told, tmp_path, monkeypatch, dump):
    go_on(told)
    told.fetch(db=tmp_path / "plain.db", metrics=["blame"])
    (tmp_path / "attributes").write_text("*.java -diff\n")
    (tmp_path / "mailmap").write_text("Other <o@example.org> <ann@example.org>\n")
    odd = f"""[diff]\nrenames=false\nrenameLimit=1\nnoprefix=true\n[log]\nshowSignature=true
        [core]\nattributesFile={tmp_path}/attributes\n[mailmap]\nfile={tmp_path}/mailmap
        [i18n]\nlogOutputEncoding=UTF-16\n[color]\nui=always\n[blame]\nignoreRevsFile=none\n"""
    (tmp_path / "gitconfig").write_text(odd)
    with (told.repo / "config").open("a") as config:
        config.write(odd)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    miner.fetch("P", told.db, repo=told.repo, issues=told.issues_file, metrics=["blame"])
    assert dump(told.db) == dump(tmp_path / "plain.db")


def test_replace_refs_are_honoured_even_when_added_later(told):
    told.fetch()
    told.git("replace", "--graft", told.hash(2))
    told.fetch()
    assert told.defective("1.0") == {"A.java": 1, "B.java": 1}


@pytest.mark.parametrize("through", ["path", "url"])
def test_second_fetch_equals_a_fresh_one_after_history_is_rewritten(told, tmp_path, dump, through):
    options = {
        "repo": told.repo.as_uri() if through == "url" else told.repo,
        "metrics": ["code", "blame"],
    }
    told.commit("Fix P-1 in a commit that is dropped", edit=["B.java"])
    told.release("1.0.1")
    told.fetch(**options)
    assert told.defective("1.0") == {"A.java": 1, "B.java": 1}
    told.branch("main", 2)
    told.tag("1.0.1")
    go_on(told)
    told.fetch(**options)
    told.fetch(db=tmp_path / "fresh.db", **options)
    for db in (told.db, tmp_path / "fresh.db"):
        labeling.build(db)
    assert dump(told.db) == dump(tmp_path / "fresh.db")


def test_second_fetch_asks_git_only_for_new_commits(told, monkeypatch):
    told.fetch()
    go_on(told)
    asked, read = [], miner.history.assembly.reading_changes
    monkeypatch.setattr(
        miner.history.assembly, "reading_changes", lambda r, c: asked.extend(c) or read(r, c)
    )
    told.fetch()
    assert asked == [told.hash(3), told.hash(4)]


def test_sources_and_settings_are_kept_for_the_next_fetch(told, rows):
    told.fetch('excluded_paths = ["B.java"]')
    miner.fetch("p", told.db)
    assert list(told.metrics("1.0").index) == ["A.java"]
    told.fetch("")
    assert list(told.metrics("1.0").index) == ["A.java", "B.java"]


def test_settings_file_leaves_what_options_chose(told, rows):
    told.release("1.0.1")
    told.fetch(releases="all", metrics="blame")
    told.fetch('bots = ["builder"]', metrics=())
    assert "line_ownership" in told.metrics("1.0.1")


@pytest.mark.parametrize("seed", range(3))
def test_fetching_step_by_step_equals_fetching_once(story, tmp_path, dump, seed):
    random, options = Random(seed), {"metrics": ["code", "blame"], "releases": "all"}
    story.commit("P-1", add=["src/A.java", "src/B.java", "notes.txt"])
    story.issue(1, "1.0")
    story.release("1.0")
    for step in range(1, 8):
        by = random.choice(["Ann Lee <ann@example.org>", "Ann Lee <lee@example.org>"])
        match random.randrange(4):
            case 0:  # a topic branch, older than the commits that are already stored
                story.branch("side", random.randint(1, step))
                today, new = story.today, f"src/Side{step}.java"
                story.commit("Side", add=[new], on="side", day=random.randint(1, today))
                story.commit("Merge P-1", add=[new], merge="side", day=today + 1)
            case 1:  # a move in two commits, with a fetch between them
                story.commit("Add", add=[f"old/x/M{step}.java"])
                story.commit("Copy", {f"new/x/M{step}.java": story.text(f"old/x/M{step}.java")})
                story.release(f"1.{step}")
                story.fetch(**options)
                story.commit("Delete", delete=[f"old/x/M{step}.java"])
            case _:
                story.commit("Fix P-1", edit=["src/A.java", "notes.txt"], by=by)
                story.release(f"1.{step}")
        story.fetch(**options)
    story.fetch(db=tmp_path / "fresh.db", **options)
    assert dump(story.db) == dump(tmp_path / "fresh.db")


def test_kinds_of_source_can_change_between_fetches(told, tmp_path, dump):
    told.commit("Fix P-1", add=["C.zzz"])
    for kinds in ('["*.java"]', '["*.zzz", "A.java"]', '["*.java"]'):
        told.fetch(f"source_paths = {kinds}")
        told.fetch(f"source_paths = {kinds}", db=(fresh := tmp_path / f"{len(kinds)}.db"))
        assert dump(told.db) == dump(fresh)


def test_git_alone_needs_no_tag_and_marks_topic_branches(story, rows):
    story.issue(1)
    story.commit("Start", add=["A.java"])
    for branch in ("release/1.x", "topic"):
        story.branch(branch)
        story.commit(f"Fix on {branch}", edit=["A.java"], on=branch)
    assert story.fetch(issues="none")[["issues", "releases"]].to_numpy().tolist() == [[0, 0]]
    assert rows(story.db, "select count(*) from commits") == [(3,)]
    assert rows(story.db, "select commit_hash from unmerged") == [(story.hash(3),)]


def test_interrupted_fetch_changes_nothing(told, tmp_path, monkeypatch, dump):
    told.fetch()
    before = dump(told.db)
    go_on(told)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fetching, "store_refs", lambda *_: signal.default_int_handler(2, None))
        told.fetch()
    assert dump(told.db) == before


def fetch_in_child(story, prelude="", **options):
    code = f"import miner, miner.cli, miner.commands.fetch, os\n{prelude}\nminer.cli.main()"
    command = [sys.executable, "-c", code, "fetch", "--project", "P", "--db", story.db]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_killed_fetch_then_another_equals_a_clean_one(told, tmp_path, dump):
    told.fetch()
    before = dump(told.db)
    go_on(told)
    told.write()
    killed = fetch_in_child(
        told, "miner.commands.fetch.store_refs = lambda *_: os.kill(os.getpid(), 9)"
    )
    assert killed.returncode == -9
    assert dump(told.db) == before
    told.fetch()
    told.fetch(db=tmp_path / "fresh.db")
    assert dump(told.db) == dump(tmp_path / "fresh.db")


@pytest.mark.parametrize("long", ["message", "summary"])
def test_full_disk_ends_in_a_message_with_nothing_lost(told, dump, long):
    told.fetch()
    before, size = dump(told.db), told.db.stat().st_size
    told.commit("Words " * (200_000 if long == "message" else 1))
    told.issue(7, summary="Words " * (200_000 if long == "summary" else 1))
    told.write()
    done = fetch_in_child(
        told, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    )
    assert done.returncode == 1
    assert "Free some space" in done.stderr
    assert "Traceback" not in done.stderr
    assert dump(told.db) == before


def test_two_fetches_at_once(told):
    with FileLock(f"{told.db}.lock"), pytest.raises(StoreError, match="Another fetch"):
        told.fetch()


@pytest.mark.parametrize("kind", ["text", "one byte", "sqlite", "newer"])
def test_file_that_is_not_our_database_is_left_alone(told, kind):
    if kind == "newer":
        told.fetch()
    if kind in ("text", "one byte"):
        told.db.write_text("My thesis\n" * 200 if kind == "text" else "x")
    else:
        with closing(sqlite3.connect(told.db)) as other:
            other.executescript("create table mine (x); pragma user_version = 99")
    before = told.db.read_bytes()
    with pytest.raises(
        StoreError, match="newer defectlab" if kind == "newer" else "not a defectlab"
    ):
        told.fetch()
    assert told.db.read_bytes() == before


def test_projects_share_a_database_without_mixing(told, tmp_path):
    other = type(told)(tmp_path / "other", "Q")
    other.commit("Start", add=["A.java", "B.java"])
    other.release("1.0")
    other.issue(1, "1.0")
    other.commit("Fix Q-1", edit=["B.java"])
    told.fetch()
    other.fetch(db=told.db)
    files = labeling.export(told.db).query("affected_bugs > 0")
    assert files[["project", "path"]].to_numpy().tolist() == [["P", "A.java"], ["Q", "B.java"]]


def test_project_in_a_language_that_we_do_not_know(story):
    story.issue(1)
    story.commit("P-1", add=["main.zzz"], by=" <>")
    story.release("1.0")
    with pytest.raises(InputError, match="source_paths"):
        story.fetch()
    story.fetch('source_paths = ["*.zzz"]', metrics=["code"])
    assert story.metrics("1.0").loc["main.zzz", "distinct_developers"] == 1


def test_fetch_with_nothing_new_keeps_the_labels_but_misses_no_change(told, dump):
    told.fetch()
    labeling.build(told.db)
    before = dump(told.db)
    told.fetch()
    assert dump(told.db) == before
    told.tag("1.0")
    told.fetch()
    assert told.defective("1.0") == {}
    told.branch("first", 1)
    told.tag("1.0", on="first")
    told.fetch()
    assert told.defective("1.0") == {"A.java": 1}
    told.issues[0]["fields"]["versions"] = []
    told.fetch()
    with pytest.raises(InputError, match="No bug of P lists a version"):
        told.defective("1.0")
