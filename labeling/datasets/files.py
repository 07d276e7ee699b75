"""The file level: each file's metrics, and its bug count under each labeling."""

import json
from collections.abc import Sequence

import pandas as pd

from labeling.datasets.history import HISTORY_METRICS, history_metrics
from labeling.datasets.past import Past, evening
from labeling.judging.rules import ALL_KINDS
from miner.code import COLUMNS
from miner.metrics import BLAME_METRICS, PROCESS_METRICS
from miner.store.rows import frame
from miner.versions.releases import Release

FILE_COLUMNS = (
    *("project", "release", "path", *PROCESS_METRICS, *BLAME_METRICS, *COLUMNS),
    *("lines", *HISTORY_METRICS),
    *(f"{kind}_bugs" for kind in ALL_KINDS),
    "traced_probability",
    *("incomplete", "bugs_shown"),
)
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
_PUBLISHED_LABELS = {"heuristic": "HeuBug", "affected": "RealBug", "traced": "TracedBug"}
PUBLISHED_COLUMNS = (
    *("project", "release", *_PUBLISHED_NAMES.values()),
    *(name + ending for name in _PUBLISHED_LABELS.values() for ending in ("", "Count")),
    "traced_probability",
    *("incomplete", "bugs_shown"),
    "SRC",
)
PUBLISHED_FLAGS = tuple(_PUBLISHED_LABELS.values())
OUR_NAMES = {
    **{published: ours for ours, published in _PUBLISHED_NAMES.items()},
    **{name: f"{kind}_bugs" for kind, name in _PUBLISHED_LABELS.items()},
    **{f"{name}Count": f"{kind}_bugs" for kind, name in _PUBLISHED_LABELS.items()},
    "SRC": "text",  # as in LineDP's datasets
}


def file_rows(past: Past, release: Release, kinds: Sequence[str]) -> pd.DataFrame:
    judge, facts = past.judge, past.facts
    metrics = [
        *PROCESS_METRICS,
        *(BLAME_METRICS if "blame" in facts.project.metrics else ()),
        *(COLUMNS if "code" in facts.project.metrics else ()),
    ]
    labelled = judge.files(release)
    files = frame(
        facts.db,
        f"""select project, release, path, {", ".join(metrics)}
        from release_files left join code_metrics using (project, blob, extension)
        where project = ? and release = ? and path in (select value from json_each(?))
        order by path""",
        *(facts.project.key, release.name, json.dumps([file.path for file in labelled])),
    )
    commit, by_issues = facts.graph.position[release.commit], judge.finder.by_issues
    paths = [file.path for file in facts.files(release)]
    known = past.known(commit, evening(release), paths, by_issues=by_issues)
    files = files.join(history_metrics(known), on="path")
    if facts.has_lines:
        files["lines"] = [past.size(commit, f.path, f.blob) for f in labelled]
    files = files.astype({name: float for name in metrics if files[name].dtype == object})
    for kind in kinds:
        bugs = {p: len(set(map(judge.bug, why))) for p, why in judge.labels(kind, release).items()}
        files[f"{kind}_bugs"] = [bugs.get(path, 0) for path in files["path"].tolist()]
    return files


def as_published(files: pd.DataFrame) -> pd.DataFrame:
    """With the columns of the datasets of Yatish et al., under their names."""
    published = files.rename(columns=_PUBLISHED_NAMES | {"text": "SRC"})
    for kind, name in _PUBLISHED_LABELS.items():
        if (bugs := files.get(f"{kind}_bugs")) is not None:
            published = published.assign(**{name: bugs > 0, f"{name}Count": bugs})
    return published[[name for name in PUBLISHED_COLUMNS if name in published]]
