"""Process, developer and ownership metrics of each release's files."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from miner.history.assembly import History
from miner.history.snapshots import File
from miner.metrics import MINOR_SHARE, PROCESS_METRICS
from miner.versions.releases import Release

_BOT = -1


def process_metrics(
    history: History, releases: Sequence[Release], files: Mapping[Release, Sequence[File]]
) -> Iterator[tuple[str, list[list[float]]]]:
    """The name and metrics of each release of `files`, a row for each of its files in order."""
    edits = _edits(history)
    wanted = {name for release in files for name in (release.name, release.previous)}
    releases = [release for release in releases if release.name in wanted]
    bit = {release.name: 1 << index for index, release in enumerate(releases)}
    masks = history.graph.containment([release.commit for release in releases])
    # Commits fall into few kinds by the releases that hold them.
    kind_of, kinds = pd.factorize(np.array(masks, dtype=object))
    edits["kind"] = kind_of[edits["commit"]]
    edits = edits.drop(columns="commit").groupby(["kind", "file", "author"], as_index=False).sum()

    def held_by(name: str | None) -> np.ndarray:
        return np.array([bool(mask & bit.get(name or "", 0)) for mask in kinds])[edits["kind"]]

    for release, listed in files.items():
        so_far = held_by(release.name)
        metrics = _measure(edits[so_far], edits[so_far & ~held_by(release.previous)])
        metrics = metrics.reindex([file.file_id for file in listed]).fillna(0)
        yield release.name, metrics[list(PROCESS_METRICS)].to_numpy().tolist()


def _edits(history: History) -> pd.DataFrame:
    """A row for each change to a source file. Authors are numbered in the order of their names."""
    names = sorted({person.name for person in history.people.values()})
    number = {name: index for index, name in enumerate(names)}
    author = {who: _BOT if p.is_bot else number[p.name] for who, p in history.people.items()}
    is_excluded = history.paths.is_excluded
    rows = (
        (
            at,
            ch.file_id,
            author[c.author_name, c.author_email],
            ch.added or 0,
            ch.deleted or 0,
            not is_excluded(ch.path),
        )
        for at, (c, touched) in enumerate(zip(history.commits, history.changes, strict=True))
        for ch in touched
        if ch.is_source
    )
    columns = ["commit", "file", "author", "added", "deleted", "own"]
    edits = pd.DataFrame(np.fromiter(rows, np.dtype((np.int64, 6))), columns=columns)
    own = edits.pop("own")
    return edits.assign(
        commits=1, own_added=edits["added"] * own, own_deleted=edits["deleted"] * own
    )


def _measure(so_far: pd.DataFrame, during: pd.DataFrame) -> pd.DataFrame:
    """Bots' changes count towards a file's totals, but a bot is no developer."""
    written = (so_far["own_added"] + so_far["own_deleted"]).groupby(so_far["author"]).sum()
    experience = written / max(written.sum(), 1)

    files = during.groupby("file")[["commits", "added", "deleted"]].sum()
    files["churn"] = files["added"] + files["deleted"]
    files["lines_added"] = files["added"] / max(during["own_added"].sum(), 1)
    files["lines_deleted"] = files["deleted"] / max(during["own_deleted"].sum(), 1)

    shares = during[during["author"] != _BOT].groupby(["file", "author"], as_index=False).sum()
    whole = files.loc[shares["file"]].reset_index()
    shares["line_share"] = (shares["added"] + shares["deleted"]) / whole["churn"].clip(lower=1)
    shares["commit_share"] = shares["commits"] / whole["commits"]
    shares["minor"] = shares["commit_share"] < MINOR_SHARE
    shares["experience"] = shares["author"].map(experience)
    with np.errstate(divide="ignore"):
        shares["log_experience"] = np.log(shares["experience"])
    # The owner changed most lines; ties go to more commits, then to more experience.
    by_file = shares.sort_values(["line_share", "commit_share", "experience"]).groupby("file")
    files["active_developers"] = by_file.size()
    files["minor_contributors"] = by_file["minor"].sum()
    files["major_contributors"] = files["active_developers"] - files["minor_contributors"]
    files["ownership_ratio"] = by_file["line_share"].last()
    files["owner_experience"] = by_file["experience"].last()
    files["committer_experience"] = np.exp(by_file["log_experience"].mean())
    files["commit_ownership"] = by_file["commit_share"].max()

    developers = so_far[so_far["author"] != _BOT].groupby("file")["author"].nunique()
    return files.join(developers.rename("distinct_developers"), how="outer")
