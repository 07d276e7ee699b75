"""`labeling export --out`: datasets as files, with where they came from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from labeling.commands.export import export_lazily
from labeling.datasets.package import check_package, write_package
from labeling.datasets.provenance import command_line, describe_project, provenance
from labeling.judging.rules import Rules, kinds_named
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath, several
from miner.common.tables import parquet


def export_package(
    out: StrPath,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    *,
    form: str = "csv",
    level: str = "file",
    **options: Any,
) -> pd.DataFrame:
    """Write what `export` gives into a folder, and describe it in `datapackage.json`.

    There is a file for each release, or for each project's commits. Other exports' files in the
    folder stay, and stay described.

    Args:
        out: The folder.
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.
        form: "csv" or "parquet".
        level: "file", "method", "line" or "commit".
        **options: The other arguments of `export`, such as `labels` and `text`.

    Returns:
        A row for each file of the package: its `path`, `level` and `sha256`.

    Example:
        >>> labeling.export_package("datasets", level="commit", text=True, form="parquet")
    """
    if form not in ("csv", "parquet"):
        raise InputError(f"There is no format {form!r} for a folder. Use csv or parquet.")
    if form == "parquet":
        parquet.require_library()
    check_package(Path(out))
    rules = rules or Rules()
    # While this is open, no fetch can change what has been described.
    with selection(db, project, releases) as selected:
        projects = [
            describe_project(facts, [release.name for release in chosen])
            for facts, chosen in selected
        ]
        rows, pieces = export_lazily(
            db, project=project, releases=releases, rules=rules, level=level, **options
        )
    keys = [own["key"] for own in projects]
    given: dict[str, Any] = {"project": keys, "release": several(releases)}
    given |= {"level": level, "format": form} | dict(sorted(options.items()))
    given["labels"] = ",".join(kinds_named(options.get("labels", ()))) or None
    if given.get("layout") == "default":
        del given["layout"]
    made = provenance(command_line(["labeling", "export"], given, rules), projects, rules)
    package = write_package(rows, pieces, level, form, made, Path(out))
    return pd.DataFrame(package["resources"], columns=["path", "level", "sha256"])
