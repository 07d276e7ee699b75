import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from miner.common.destinations import HTML, check_database, whole_folder, write_file, write_files
from miner.common.errors import InputError


def held(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def database(path, table="units (key, rows)"):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"create table {table}")
    return path


@pytest.mark.parametrize(
    "name", ["db.html", "link.html", "hard.html", "db.html-wal", "issues", "Cart.java", "no/a.html"]
)
def test_a_named_file_replaces_no_database_and_no_input(tmp_path, name):
    (tmp_path / "link.html").symlink_to(database(tmp_path / "db.html"))
    for other in ("issues", "Cart.java"):
        (tmp_path / other).write_text("mine")
    os.link(tmp_path / "issues", tmp_path / "hard.html")
    before = held(tmp_path)
    with pytest.raises(InputError, match="another file"):
        write_file(tmp_path / name, b"page", HTML, [tmp_path / "issues"])
    assert held(tmp_path) == before


def test_a_page_replaces_a_page_and_keeps_its_link_and_mode(tmp_path):
    (page := tmp_path / "page.html").write_text("old")
    page.chmod(0o640)
    (tmp_path / "link.html").symlink_to(page)
    write_file(tmp_path / "link.html", b"new", HTML)
    assert held(tmp_path) == {"page.html": b"new", "link.html": b"new"}
    assert page.stat().st_mode & 0o777 == 0o640


def test_in_a_folder_only_our_files_are_replaced_or_removed(tmp_path):
    out = tmp_path / "out"
    write_files(out, {"a": b"1", "s/stale": b"1"}, ours=())
    for path in (out / "s/notes", tmp_path / "outside"):
        path.write_bytes(b"mine")
    with pytest.raises(InputError, match="notes was not written by defectlab"):
        write_files(out, {"a": b"2", "s/notes": b"2"}, ours=["a", "s/stale"])
    assert held(out) == {"a": b"1", "s/stale": b"1", "s/notes": b"mine"}
    write_files(out, {"a": b"2"}, ours=["a", "s/stale", "../outside", str(tmp_path / "outside")])
    assert held(tmp_path) == {"out/a": b"2", "out/s/notes": b"mine", "outside": b"mine"}


def test_a_full_disk_replaces_nothing(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": b"1", "b": b"1"}, ours=())

    def fills_up(path, content, write=Path.write_bytes):
        write(path, content[:1])
        if path.name == "b":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fills_up)
    with pytest.raises(InputError, match="No space left"):
        write_files(tmp_path, {"a": b"22", "b": b"22"}, ours=["a", "b"])
    assert held(tmp_path) == {"a": b"1", "b": b"1"}


def test_another_programs_database_is_not_written_to(tmp_path):
    ours = {"units": ["key", "rows"]}
    check_database(tmp_path / "new", ours)
    check_database(database(tmp_path / "ours"), ours)
    (tmp_path / "text").write_text("x")
    for path in (database(tmp_path / "theirs", "units (metres)"), tmp_path / "text"):
        with pytest.raises(InputError, match="not written by defectlab"):
            check_database(path, ours)


def test_a_whole_folder_is_replaced_only_if_it_is_ours_and_the_new_one_is_whole(tmp_path):
    def record(name, fail=False):
        with whole_folder(tmp_path / "rec", lambda entry: entry.suffix == ".txt") as draft:
            (draft / name).write_bytes(b"")
            if fail:
                raise KeyboardInterrupt

    record("1.txt")
    (tmp_path / "rec/.hidden").write_bytes(b"")
    with pytest.raises(KeyboardInterrupt):
        record("2.txt", fail=True)
    assert set(held(tmp_path)) == {"rec/1.txt", "rec/.hidden"}
    record("3.txt")
    (tmp_path / "rec/mine.json").write_bytes(b"")
    with pytest.raises(InputError, match=r"mine\.json"):
        record("4.txt")
    assert set(held(tmp_path)) == {"rec/3.txt", "rec/.hidden", "rec/mine.json"}
