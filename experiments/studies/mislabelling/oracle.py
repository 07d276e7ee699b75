"""The classified issues of each project in a run, with the published oracle where one exists."""

from collections.abc import Iterator

import pandas as pd

from experiments.engine.study import Inputs
from labeling import import_oracle, issue_types, oracle_status
from labeling.classification.truth import HERZIG
from miner.common.errors import DefectlabError

_REMEDY = "Import true types with `labeling oracle FILE`, or make them with `labeling review`."


def classified_issues(inputs: Inputs, notes: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each project that has an oracle, and its classified issues. The others go into `notes`."""
    if inputs.db is None:
        notes.append("--data files hold no issues. To study issue types, use a mined database.")
        return
    counts = oracle_status(inputs.db, inputs.project).groupby("project")["classified"].sum()
    for project, count in zip(counts.index, counts, strict=True):
        cause = ""
        if not count and project in HERZIG:
            try:
                import_oracle("herzig", inputs.db, project)
            except DefectlabError as error:
                cause = f" Herzig et al.'s could not be imported: {error}"
        issues = issue_types(inputs.db, project).dropna(subset="true_bug")
        if issues.empty:
            notes.append(f"{project} has no oracle of true issue types. {_REMEDY}{cause}")
        else:
            known = issues.astype({"true_bug": bool, "mislabelled": bool})
            yield project, known.reset_index(drop=True)
