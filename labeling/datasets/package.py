"""A folder of datasets as a Frictionless data package, to which each export adds its files."""

import json
import re
from collections.abc import Callable, Iterable
from hashlib import file_digest
from pathlib import Path

import pandas as pd

from labeling.datasets.files import OUR_NAMES, PUBLISHED_FLAGS
from labeling.datasets.meanings import TIMES, meaning
from labeling.datasets.provenance import Json
from labeling.datasets.spreadsheets import as_saved, is_export, parted
from miner.common.destinations import check_folder, scratch_in, write_files
from miner.common.output import write_table
from miner.common.progress import counted, log

Pieces = Callable[[pd.DataFrame], Iterable[pd.DataFrame]]  # gives rows as they are to be written

DESCRIPTOR = "datapackage.json"
_MEDIA_TYPES = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}
_TYPES = {"b": "boolean", "i": "integer", "u": "integer", "f": "number"}


def check_package(folder: Path) -> None:
    """Before any work, refuse a folder that holds someone else's descriptor."""
    check_folder(folder, [DESCRIPTOR], [DESCRIPTOR] if _read(folder) else [])


def write_package(
    rows: pd.DataFrame, pieces: Pieces, level: str, form: str, made: Json, folder: Path
) -> Json:
    """Write a file for each release, or each project's commits, and return the descriptor.

    `made` is their provenance. Only what an earlier export wrote is replaced.
    """
    parts, files, resources = parted(rows, level), {}, []
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        for stem, own in parts.items():
            draft = files[f"{stem}.{form}"] = scratch / f"{stem}.{form}"
            table = as_saved(own, form)
            write_table(pieces(table), form, draft)
            [columns] = pieces(table[:0])
            resources.append(_resource(draft, form, columns, level))
        return _put_in_place(files, resources, made, folder)


def _put_in_place(files: dict[str, Path], resources: list[Json], made: Json, folder: Path) -> Json:
    earlier = _read(folder)
    intact = [resource for resource in earlier.get("resources", ()) if _is_intact(folder, resource)]
    unchanged = {resource["path"] for resource in intact if "sha256" in resource}
    ours = [name for name in files if name in unchanged or is_export(folder / name)]
    package = _joined(earlier, intact, resources, made | {"files": list(files)})
    text = json.dumps(package, indent=2, ensure_ascii=False) + "\n"
    write_files(folder, {**files, DESCRIPTOR: text.encode()}, ours + [DESCRIPTOR] * bool(earlier))
    for name in (*files, DESCRIPTOR):
        log.info("Wrote %s", folder / name)
    listed = {resource["path"] for resource in package["resources"]}
    if gone := [r["path"] for r in earlier.get("resources", ()) if r["path"] not in listed]:
        log.warning("Changed or deleted, and so no longer in the package: %s.", counted(gone))
    return package


def _joined(earlier: Json, intact: list[Json], resources: list[Json], made: Json) -> Json:
    """Earlier exports stay for the files that are still theirs. So does a title or a licence."""
    kept = [resource for resource in intact if resource["path"] not in made["files"]]
    paths, exports = {resource["path"] for resource in kept}, []
    for export in earlier.get("provenance", ()):
        if own := [path for path in export["files"] if path in paths]:
            exports.append(export | {"files": own})
    package = {"name": "defect-datasets", "profile": "data-package"} | earlier
    return package | {"resources": kept + resources, "provenance": [*exports, made]}


def _resource(draft: Path, form: str, table: pd.DataFrame, level: str) -> Json:
    name, digest = draft.name, _digest(draft)
    # Frictionless cannot measure a Parquet file, and would call its size and hash wrong.
    of_text = {
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "skipInitialSpace": False},
        "bytes": draft.stat().st_size,
        "hash": f"sha256:{digest}",
    }
    return {
        "name": re.sub(r"[^a-z0-9._-]", lambda found: f"_{ord(found[0]):x}", name),
        "path": name,
        "format": form,
        "mediatype": _MEDIA_TYPES[form],
        **(of_text if form == "csv" else {}),
        "sha256": digest,
        "level": level,
        "schema": {"fields": [_field(level, table, column) for column in table.columns]},
    }


def _field(level: str, table: pd.DataFrame, column: str) -> Json:
    role, description = meaning(level, OUR_NAMES.get(column, column))
    kind = "datetime" if column in TIMES else _TYPES.get(table[column].dtype.kind, "string")
    if column in PUBLISHED_FLAGS:
        kind, description = "boolean", f"Whether {column}Count is above 0."
    return {"name": column, "type": kind, "role": role, "description": description}


def _read(folder: Path) -> Json:
    """The folder's descriptor, if it is one of ours."""
    try:
        package = json.loads((folder / DESCRIPTOR).read_bytes())
        paths = {resource["path"] for resource in package["resources"]}
        made = {path for export in package["provenance"] for path in export["files"]}
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    return dict(package) if made and all(isinstance(path, str) for path in paths) else {}


def _is_intact(folder: Path, resource: Json) -> bool:
    """A file that the user added to the package has no hash of ours."""
    path = folder / resource["path"]
    return path.is_file() and ("sha256" not in resource or resource["sha256"] == _digest(path))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
