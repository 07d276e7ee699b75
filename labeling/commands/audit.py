"""Running every check on every file."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from labeling.judging.rules import Rules
from labeling.selection import selection
from labeling.trust.audit.against_ours import against_ours
from labeling.trust.audit.checks import CHECKS
from labeling.trust.audit.sheet import read_sheet
from miner.common.locations import DEFAULT_DB, Projects, StrPath, as_paths
from miner.common.progress import log
from miner.common.tables import tables_in


def audit(
    files: StrPath | Sequence[StrPath],
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Check anyone's datasets for faults.

    Where the database holds a release that a file describes, their labels are compared too.

    Args:
        files: CSV, .xlsx or ARFF files, or folders or archives of them.
        db: The database. The default one need not exist.
        project: A project's key, or several. By default, all.
        releases: The release that the files describe, if their names do not say.
        rules: The label rules.

    Returns:
        A row for each `finding`, with its `file` and the `check` that made it.

    Example:
        >>> labeling.audit("shop-1.0.csv")
    """
    mined = Path(db).is_file() or project or releases or str(db) != DEFAULT_DB
    rows = []
    with ExitStack() as stack:
        selected = stack.enter_context(selection(db, project, releases)) if mined else []
        for source in (found for path in as_paths(files) for found in tables_in(path)):
            sheet = read_sheet(source)
            for name, check in CHECKS.items():
                rows += [(sheet.name, name, finding) for finding in check(sheet)]
            compared = list(against_ours(sheet, selected, rules or Rules(), bool(releases)))
            rows += [(sheet.name, "labels", finding) for finding in compared]
            if project and not compared:
                log.warning("%s matches no mined release. Name it with --release.", sheet.name)
    return pd.DataFrame(rows, columns=["file", "check", "finding"])
