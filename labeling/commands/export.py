"""`labeling export`: datasets of metrics and labels."""

from collections.abc import Sequence

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import KINDS, Rules
from labeling.selection import selection
from miner.code import COLUMNS
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log
from miner.metrics import BLAME_METRICS, PROCESS_METRICS
from miner.store.rows import frame
from miner.versions.releases import Release

_LABELS = ["heuristic_bugs", "affected_bugs"]
_PUBLISHED_NAMES = {
    "path": "File",
    **{name: name for name in COLUMNS},
    "commits": "COMM",
    "active_developers": "ADEV",
    "distinct_developers": "DDEV",
    "lines_added": "Added_lines",
    "lines_deleted": "Del_lines",
    "line_ownership": "OWN_LINE",
    "commit_ownership": "OWN_COMMIT",
    "minor_contributors": "MINOR_COMMIT",
    "minor_line_authors": "MINOR_LINE",
    "major_contributors": "MAJOR_COMMIT",
    "major_line_authors": "MAJOR_LINE",
}


def export(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    layout: str = "default",
) -> pd.DataFrame:
    """A row for each file of each release: its metrics, and its bug count under each labeling.

    The `yatish` layout uses the column names of the datasets of Yatish et al.
    """
    if layout not in ("default", "yatish"):
        raise InputError(f"There is no layout {layout!r}. Use default or yatish.")
    parts = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            judge = Judge(facts, rules or Rules())
            parts += [_dataset(judge, release) for release in chosen]
            if incomplete := [r.name for r in chosen if judge.is_incomplete(r)]:
                log.warning(
                    "The mined data of %s ends on %s, too soon to label %s in full.",
                    *(facts.project.key, facts.end[:10], ", ".join(incomplete)),
                )
    files = pd.concat(parts, ignore_index=True)
    last = [*_LABELS, "incomplete"]
    files = files[[*files.columns.drop(last), *last]]
    return _as_published(files) if layout == "yatish" else files


def _dataset(judge: Judge, release: Release) -> pd.DataFrame:
    project = judge.facts.project
    metrics = [
        *PROCESS_METRICS,
        *(BLAME_METRICS if "blame" in project.metrics else ()),
        *(COLUMNS if "code" in project.metrics else ()),
    ]
    files = frame(
        judge.facts.db,
        f"""select project, release, path, {", ".join(metrics)}
        from release_files left join code_metrics using (project, blob, extension)
        where project = ? and release = ? order by path""",
        *(project.key, release.name),
    )
    files = files[files["path"].isin([file.path for file in judge.files(release)])]
    files = files.astype({name: float for name in metrics if files[name].dtype == object})
    for kind in KINDS:
        bugs = {p: len(set(map(judge.bug, why))) for p, why in judge.labels(kind, release).items()}
        files[f"{kind}_bugs"] = [bugs.get(path, 0) for path in files["path"].tolist()]
    return files.assign(incomplete=judge.is_incomplete(release))


def _as_published(files: pd.DataFrame) -> pd.DataFrame:
    kept = [name for name in _PUBLISHED_NAMES if name in files]
    return (
        files[["project", "release", *kept]]
        .rename(columns=_PUBLISHED_NAMES)
        .assign(
            HeuBug=files["heuristic_bugs"] > 0,
            HeuBugCount=files["heuristic_bugs"],
            RealBug=files["affected_bugs"] > 0,
            RealBugCount=files["affected_bugs"],
            incomplete=files["incomplete"],
        )
    )
