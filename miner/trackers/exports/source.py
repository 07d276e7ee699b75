"""Reading `--issues`: any number of files and folders, which may overlap."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import file_digest, sha256
from pathlib import Path
from typing import TextIO

from miner.common.errors import InputError
from miner.common.progress import log
from miner.common.tables import read_text
from miner.project import Project
from miner.trackers import rest
from miner.trackers.exports import jira_csv, jira_json, jira_xml
from miner.trackers.exports.found import Found
from miner.trackers.model import Contents, Issue, Job, Reading, Version, merged_versions

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".xml", ".csv", ".tsv")
_STREAMED_BYTES = 2**25  # larger JSON and XML is read piece by piece, and must be UTF-8


def read(job: Job) -> Reading:
    paths, stamp = list(_files(job.project.issues)), sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                stamp.update(file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    return Reading(partial(_contents, paths, job.project), stamp.hexdigest())


def _contents(paths: list[Path], project: Project) -> Contents:
    found = Found()
    for path in paths:
        _read_file(path, project, found)
    everything = _newest(found.issues)
    found.warn_of_gaps(len(everything))
    issues = _of_project(everything, project)
    versions = [version for version, keys in found.versions.items() if keys & {"", project.key}]
    names = {name for issue in issues for name in (*issue.affects, *issue.fixes)}
    return Contents(
        issues,
        versions=merged_versions([*versions, *map(Version, names)]),
        end=max(issue.created for issue in issues),
    )


def _files(names: Iterable[str]) -> Iterator[Path]:
    for path in map(Path, names):
        if path.is_file():
            yield path
            continue
        if not path.is_dir():
            raise InputError(f"There is no file or folder {path}. Check --issues.")
        inside = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
        ]
        exports = [file for file in inside if file.suffix.lower() in _SUFFIXES]
        if not exports:
            raise InputError(f"{path} holds no JSON, XML or CSV file. Check --issues.")
        if others := len(inside) - len(exports):
            log.warning("%s: left out %d files that are not JSON, XML or CSV.", path, others)
        yield from exports


def _read_file(path: Path, project: Project, found: Found) -> None:
    with _open(path) as text:
        try:
            head = text.read(4096)
            text.seek(0)
            text.read(len(head) - len(head.lstrip()))
            match head.lstrip()[:1]:
                case "{" | "[":
                    return jira_json.read(path, text, project, found)
                case "<":
                    return jira_xml.read(path, text, project, found)
                case "":
                    raise InputError("the file is empty. Export it again.")
                case _ if path.suffix.lower() not in ("", ".csv", ".tsv", ".txt"):
                    raise InputError(
                        f"it starts with {head.strip()[:20]!r}, which is neither JSON nor XML. "
                        "Remove what precedes the data, or end a CSV file's name in .csv."
                    )
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{path} is not UTF-8. Save a file this large as UTF-8.") from error
        except RecursionError as error:
            raise InputError(f"{path} is nested too deeply to be an export. Check it.") from error
    return jira_csv.read(path, project, found)


def _open(path: Path) -> TextIO:
    if path.stat().st_size <= _STREAMED_BYTES:
        return io.TextIOWrapper(io.BytesIO(read_text(path).encode()), "utf-8-sig")
    try:
        return path.open(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _newest(copies: list[Issue]) -> list[Issue]:
    """The latest copy of each issue, with the keys of its earlier copies as aliases."""
    by_key: dict[str, Issue] = {}
    # Two Jira sites can use one id, so an id names the same issue only if made that minute.
    key_of: dict[tuple[str, str], str] = {}
    for issue in sorted(copies, key=lambda i: (i.updated or "", len(i.comments), len(i.affects))):
        identity = (issue.id or issue.key, issue.created[:16])
        for key in {issue.key, key_of.get(identity, ""), *issue.aliases}:
            if earlier := by_key.pop(key, None):
                aliases = {*issue.aliases, *earlier.aliases, earlier.key} - {issue.key}
                issue = issue._replace(aliases=rest.names(aliases))
        by_key[issue.key] = issue
        key_of[identity] = issue.key
    return list(by_key.values())


def _of_project(issues: list[Issue], project: Project) -> list[Issue]:
    others = Counter(issue.key.rpartition("-")[0] for issue in issues)
    others.pop(project.key, None)
    listed = ", ".join(f"{count} of {key}" for key, count in others.most_common(10))
    own = [issue for issue in issues if issue.key.rpartition("-")[0] == project.key]
    if not own:
        raise InputError(
            f"The export holds no issue of {project.key}"
            + (f", but {listed}. Check --project." if others else ". Export them again.")
        )
    if others:
        log.warning("Left out the exported issues of other projects: %s.", listed)
    return own
