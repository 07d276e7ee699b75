"""History metrics: a file's age, and its earlier changes and fixes. See docs/metrics.md."""

import numpy as np
import pandas as pd

from labeling.datasets.past import Known

HISTORY_METRICS = (
    "age",
    "past_changes",
    "changes_90",
    "changes_365",
    "past_fixes",
    "fixes_90",
    "fixes_365",
    "folder_fixes",
)


def history_metrics(known: Known) -> pd.DataFrame:
    """A row for each file, indexed by path."""
    size, edits = len(known.paths), known.changes[known.changes["is_edit"]]
    columns: dict[str, np.ndarray] = {"age": np.zeros(size)}
    np.maximum.at(columns["age"], known.changes["row"], known.changes["age"])
    for name, events in (("changes", edits), ("fixes", known.fixes)):
        columns[f"past_{name}"] = np.bincount(events["row"], minlength=size)
        for half_life in (90, 365):
            columns[f"{name}_{half_life}"] = known.faded(events, half_life)
    folders = pd.factorize(np.array([path.rpartition("/")[0] for path in known.paths], object))[0]
    by_folder = known.fixes.assign(row=folders[known.fixes["row"]])
    by_folder = by_folder.drop_duplicates(["row", "bug"], keep="last")
    columns["folder_fixes"] = known.faded(by_folder, 365)[folders]
    index = pd.Index(known.paths, name="path")
    return pd.DataFrame(columns, index=index, columns=list(HISTORY_METRICS)).round(6)
