"""The library call behind `experiments report`."""

from pathlib import Path

import pandas as pd

from experiments.engine.storage import FILE_NAME, open_storage
from experiments.reporting import write_report
from experiments.settings import DEFAULT_OUT
from miner.common.errors import InputError
from miner.common.locations import StrPath


def report(out: StrPath = DEFAULT_OUT, *, area: str | None = None) -> pd.DataFrame:
    """Redraw a folder's report from what it stores. Returns the studies' summaries, stacked."""
    if not (Path(out) / FILE_NAME).is_file():
        raise InputError(
            f"{out} holds no run. Run `experiments run`, or name its folder with --out."
        )
    with open_storage(Path(out)) as storage:
        if not storage.studies():
            raise InputError(f"The run in {out} did not finish. Run it again to resume it.")
        return stacked(write_report(storage, Path(out), area))


def stacked(summaries: dict[str, pd.DataFrame]) -> pd.DataFrame:
    if not summaries:
        return pd.DataFrame({"study": []})
    # Whole numbers stay whole where another study leaves a gap in their column.
    summaries = {
        name: frame.astype(dict.fromkeys(frame.select_dtypes("integer"), "Int64"))
        for name, frame in summaries.items()
    }
    whole = pd.concat(summaries, names=["study"]).reset_index(level=0).reset_index(drop=True)
    whole.attrs["columns"] = {name: list(frame) for name, frame in summaries.items()}
    return whole
