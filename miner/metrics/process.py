"""Process, developer and ownership metrics of each release's files."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from miner.history.assembly import History
from miner.history.snapshots import File
from miner.metrics import MINOR_SHARE, PROCESS_METRICS
from miner.versions.releases import Release

_BOT = -1
_FILE = ["release", "file"]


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

    record, during, developers = _Record(edits), [], []
    for number, (release, listed) in enumerate(files.items()):
        so_far = held_by(release.name)
        own = edits[so_far & ~held_by(release.previous)]
        during.append(own.assign(release=number, experience=record.experience(so_far, own)))
        developers.append(record.developers(so_far, [file.file_id for file in listed]))

    sizes = [len(listed) for listed in files.values()]
    ids = [file.file_id for listed in files.values() for file in listed]
    rows = pd.MultiIndex.from_arrays([np.repeat(np.arange(len(sizes)), sizes), ids])
    metrics = _measure(pd.concat(during)).reindex(rows).fillna(0)
    metrics["distinct_developers"] = np.concatenate(developers)
    values = np.split(metrics[list(PROCESS_METRICS)].to_numpy(float), np.cumsum(sizes)[:-1])
    return ((release.name, own.tolist()) for release, own in zip(files, values, strict=True))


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


class _Record:
    """Who had done what by a release. `so_far` marks the edits that it holds."""

    def __init__(self, edits: pd.DataFrame) -> None:
        self._authors = edits["author"].to_numpy() - _BOT
        self._written = (edits["own_added"] + edits["own_deleted"]).to_numpy()
        self._file_of, self._files = pd.factorize(edits["file"])
        self._pair_of = edits.groupby(["file", "author"]).ngroup().to_numpy()

    def experience(self, so_far: np.ndarray, some: pd.DataFrame) -> np.ndarray:
        """For each of some edits, its author's share of all the lines that had been changed."""
        written = np.bincount(self._authors[so_far], self._written[so_far])
        return np.asarray(written[some["author"] - _BOT] / max(written.sum(), 1))

    def developers(self, so_far: np.ndarray, files: Sequence[int]) -> np.ndarray:
        """How many people had changed each of these files."""
        by_people = so_far & (self._authors > 0)
        _, distinct = np.unique(self._pair_of[by_people], return_index=True)
        # The place to spare is for a file that nobody had changed, whose position is -1.
        counts = np.bincount(self._file_of[by_people][distinct], minlength=len(self._files) + 1)
        return counts[self._files.get_indexer(pd.Index(files))]


def _measure(during: pd.DataFrame) -> pd.DataFrame:
    """Bots' changes count towards a file's totals, but a bot is no developer."""
    files = during.groupby(_FILE)[["commits", "added", "deleted"]].sum()
    totals = during.groupby("release")[["own_added", "own_deleted"]].sum().clip(lower=1)
    files["churn"] = files["added"] + files["deleted"]
    files["lines_added"] = files["added"].div(totals["own_added"], level="release")
    files["lines_deleted"] = files["deleted"].div(totals["own_deleted"], level="release")

    by_people = during[during["author"] != _BOT]
    shares = by_people.groupby([*_FILE, "author", "experience"], as_index=False).sum()
    whole = files.reindex(pd.MultiIndex.from_frame(shares[_FILE])).reset_index()
    shares["line_share"] = (shares["added"] + shares["deleted"]) / whole["churn"].clip(lower=1)
    shares["commit_share"] = shares["commits"] / whole["commits"]
    shares["minor"] = shares["commit_share"] < MINOR_SHARE
    with np.errstate(divide="ignore"):
        shares["log_experience"] = np.log(shares["experience"])
    # The owner changed most lines; ties go to more commits, then to more experience.
    by_file = shares.sort_values(["line_share", "commit_share", "experience"]).groupby(_FILE)
    files["active_developers"] = by_file.size()
    files["minor_contributors"] = by_file["minor"].sum()
    files["major_contributors"] = files["active_developers"] - files["minor_contributors"]
    files["ownership_ratio"] = by_file["line_share"].last()
    files["owner_experience"] = by_file["experience"].last()
    files["committer_experience"] = np.exp(by_file["log_experience"].mean())
    files["commit_ownership"] = by_file["commit_share"].max()
    return files
