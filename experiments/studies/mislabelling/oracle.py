"""The classified issues of each project in a run."""

from collections.abc import Iterator

import pandas as pd

from experiments.engine.study import Inputs
from labeling import issue_types, oracle_status

_REMEDY = "Import true types with `labeling oracle FILE`, or make them with `labeling review`."


def classified_issues(inputs: Inputs, notes: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each project that has an oracle, and its classified issues. The others go into `notes`."""
    if inputs.db is None:
        notes.append("--data files hold no issues. To study issue types, use a mined database.")
        return
    for project in sorted(set(oracle_status(inputs.db, inputs.project)["project"])):
        issues = issue_types(inputs.db, project).dropna(subset="true_bug")
        if issues.empty:
            notes.append(f"{project} has no oracle of true issue types. {_REMEDY}")
        else:
            known = issues.astype({"true_bug": bool, "mislabelled": bool})
            yield project, known.reset_index(drop=True)
