"""The library call behind `experiments report`."""

from pathlib import Path

import pandas as pd

from experiments.engine.storage import FILE_NAME, Storage, open_storage
from experiments.engine.study import Findings, Study
from experiments.reporting.folder import write_folder
from experiments.reporting.terms import named_methods
from experiments.settings import DEFAULT_OUT
from experiments.studies import registry
from miner.common.errors import InputError
from miner.common.locations import StrPath


def report(out: StrPath = DEFAULT_OUT, *, area: str | None = None) -> pd.DataFrame:
    """Redraw a folder's report from what it stores, without computing anything again.

    Args:
        out: The folder of a run.
        area: "average-precision" or "trapezoid". By default, the run's.

    Returns:
        The studies' summaries, stacked: `study`, then each one's own columns, which
        docs/report.md gives. `attrs["answers"]` has each study's question and answer.

    Example:
        >>> experiments.run("noise-profile", out="results", jobs=1)
        >>> experiments.report("results", area="trapezoid")
    """
    if not (Path(out) / FILE_NAME).is_file():
        raise InputError(
            f"{out} holds no run. Run `experiments run`, or name its folder with --out."
        )
    with open_storage(Path(out)) as storage:
        if not storage.studies():
            raise InputError(f"The run in {out} did not finish. Run it again to resume it.")
        return stacked(write_folder(storage, Path(out), stored_studies(storage), area))


def stored_studies(storage: Storage) -> dict[str, Study]:
    names = {record.name for record in storage.studies()}
    return {name: registry.load(name) for name in registry.STUDIES if name in names}


def stacked(findings: dict[str, Findings]) -> pd.DataFrame:
    """The summaries as one table. `attrs["answers"]` has each study's question and answer."""
    if not findings:
        return pd.DataFrame({"study": []})
    # Whole numbers stay whole where another study leaves a gap in their column.
    summaries = {
        name: f.summary.astype(dict.fromkeys(f.summary.select_dtypes("integer"), "Int64"))
        for name, f in findings.items()
    }
    whole = pd.concat(summaries, names=["study"]).reset_index(level=0).reset_index(drop=True)
    whole.attrs["answers"] = {
        registry.load(name).title: f"{found.answer} {named_methods(found)}".strip()
        for name, found in findings.items()
    }
    return whole
