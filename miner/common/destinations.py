"""The one rule for every output: never replace a database or an input, and in a folder replace
only what we wrote. A write that fails leaves what was there."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from miner.common.errors import InputError
from miner.common.locations import StrPath

HTML = (".html", ".htm")


def check_file(path: StrPath, suffixes: Collection[str], inputs: Iterable[StrPath] = ()) -> None:
    """Refuse a file that the user named as an output of the kind that `suffixes` end.

    A file of another kind is someone's input, even if this command does not read it.
    """
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if not Path(path).parent.is_dir():
        raise InputError(f"There is no folder {Path(path).parent}. Make it, or name another file.")
    stem, _, ending = str(target).rpartition("-")
    if _is_database(target) or (ending in ("journal", "wal", "shm") and _is_database(Path(stem))):
        raise _kept(path, "belongs to a database", "file")
    if not target.is_file() or not target.stat().st_size:
        return
    if _is_input(target, inputs):
        raise _kept(path, "is an input", "file")
    if target.suffix.lower() not in ("", *suffixes):
        raise _kept(path, f"exists, and is no {' or '.join(suffixes)} file", "file")


def write_file(
    path: StrPath, content: bytes, suffixes: Collection[str], inputs: Iterable[StrPath] = ()
) -> None:
    """Write a file whole, if `check_file` allows it."""
    check_file(path, suffixes, inputs)
    if Path(path).exists() and not Path(path).is_file():  # a device or a pipe
        Path(path).write_bytes(content)
    else:
        _replace({Path(path): content})


def check_folder(
    folder: Path, names: Iterable[str], ours: Collection[str], inputs: Collection[StrPath] = ()
) -> None:
    """Refuse a folder in which any of these files exists and is not among `ours`."""
    for name in names:
        path = folder / name
        if not _is_inside(name):
            raise InputError(f"{name!r} cannot be the name of a file in {folder}. Rename it.")
        if os.path.lexists(path) and (name not in ours or path.is_dir() or _is_database(path)):
            raise _kept(path, "was not written by defectlab", "folder")
        if _is_input(path, inputs):
            raise _kept(path, "is an input", "folder")


def write_files(
    folder: Path,
    files: Mapping[str, bytes | Path],
    ours: Collection[str],
    inputs: Collection[StrPath] = (),
) -> None:
    """Put `files` in the place of `ours`, the files that we last wrote in a shared folder.

    They appear in the order given, so the one that lists the others belongs first. A file that is
    given as a path is moved from there.
    """
    check_folder(folder, files, ours, inputs)
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    _replace({folder / name: content for name, content in files.items()})
    for name in set(ours) - set(files):
        path = folder / name
        precious = not _is_inside(name) or _is_database(path) or _is_input(path, inputs)
        if path.is_file() and not precious:
            path.unlink()


def check_database(path: Path, columns: Mapping[str, Collection[str]]) -> None:
    """Refuse to write into a file that is neither new nor SQLite with these tables and columns."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    if _is_database(path):
        with closing(sqlite3.connect(path)) as db:
            held = db.execute(
                "select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c"
            ).fetchall()
        if all((table, name) in held for table, names in columns.items() for name in names):
            return
    raise _kept(path, "was not written by defectlab", "folder")


@contextmanager
def new_file(target: Path) -> Iterator[Path]:
    """Yield a place to write, which becomes `target` once the block has ended well."""
    if os.path.lexists(target) and (not target.is_file() or target.stat().st_size):
        raise _kept(target, "exists", "file")
    check_file(target, ())
    with scratch_in(target.parent) as scratch:
        yield scratch / target.name
        (scratch / target.name).replace(target)


@contextmanager
def whole_folder(target: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield an empty folder, which replaces `target` once the block has ended well.

    Every entry of `target` must be ours, but for hidden ones, which are carried over.
    """
    target = Path(os.path.realpath(target))

    def check() -> None:
        for entry in target.iterdir() if target.is_dir() else [target] * target.exists():
            if entry == target or not (entry.name.startswith(".") or is_ours(entry)):
                raise _kept(entry, "was not written by defectlab", "folder")

    check()
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(target.parent) as scratch:
        draft, replaced = scratch / "draft", scratch / "replaced"
        draft.mkdir()
        yield draft
        check()
        with ExitStack() as undo:
            if target.exists():
                for hidden in list(target.glob(".*")):
                    undo.callback(hidden.rename(draft / hidden.name).rename, hidden)
                undo.callback(target.rename(replaced).rename, target)
            draft.rename(target)
            undo.pop_all()


def _replace(files: Mapping[Path, bytes | Path]) -> None:
    """Write every file beside its place before any takes it, so that a full disk loses nothing."""
    with ExitStack() as stack:
        scratches: dict[Path, Path] = {}
        drafts = {}
        for path, content in files.items():
            target = Path(os.path.realpath(path))
            try:
                if target.parent not in scratches:
                    scratches[target.parent] = stack.enter_context(scratch_in(target.parent))
                draft = drafts[target] = scratches[target.parent] / target.name
                if isinstance(content, Path):
                    shutil.move(content, draft)
                else:
                    draft.write_bytes(content)
            except OSError as error:
                raise InputError(
                    f"Cannot write {path}: {error.strerror}. Check the folder's permissions and "
                    "the free disk space. Nothing was replaced."
                ) from error
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """A hidden folder for drafts, on the same disk as their places."""
    with tempfile.TemporaryDirectory(None, ".unfinished-", parent, True) as name:
        yield Path(name)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _is_input(path: Path, inputs: Iterable[StrPath]) -> bool:
    return path.exists() and any(Path(i).exists() and path.samefile(i) for i in inputs)


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _kept(path: StrPath, reason: str, kind: str) -> InputError:
    return InputError(f"{path} {reason}, so it is left as it is. Name another {kind}, or move it.")
