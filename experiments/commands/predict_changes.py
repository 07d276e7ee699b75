"""`experiments predict --level commit`: the risk of each change, or of a branch."""

from collections.abc import Iterator, Sequence

import pandas as pd

from experiments.prediction.changes import record
from experiments.prediction.changes.branches import read_branch
from experiments.prediction.changes.history import History
from experiments.prediction.changes.model import shipped
from experiments.prediction.changes.ratings import rate_branch, rate_commits
from experiments.prediction.points import named_point
from experiments.prediction.repositories import mined_repository
from labeling.datasets.commits import commits_during, induced_bugs
from labeling.datasets.past import Past
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import Projects, StrPath
from miner.common.progress import log


def rated_commits(
    db: StrPath,
    project: Projects,
    at: str | None,
    releases: Sequence[str],
    rules: Rules,
    *,
    log_record: bool,
) -> pd.DataFrame:
    parts, records = [], {}
    for judge, ratings in _rated(db, project, at, releases, rules):
        parts.append(ratings.sort_values(["risk", "percentile"], ascending=False, kind="stable"))
        if log_record:
            records[judge.facts.project.key] = record.sentence(_record(judge, ratings))
    return _joined(parts, records)


def rated_branch(
    db: StrPath, project: Projects, name: str, rules: Rules, *, log_record: bool
) -> pd.DataFrame:
    parts, records = [], {}
    with selection(db, project) as selected:
        for facts, _ in selected:
            judge = Judge(facts, rules)
            history = History(judge)
            with mined_repository(facts.project) as repository:
                branch = read_branch(facts, repository, name)
            parts.append(rate_branch(history, shipped(), branch))
            if log_record:
                known = list(filter(judge.facts.knows, range(len(facts.commits))))
                earlier = rate_commits(history, shipped(), known)
                records[facts.project.key] = record.sentence(_record(judge, earlier))
    return _joined(parts, records)


def record_of_changes(
    db: StrPath, project: Projects, at: str | None, releases: Sequence[str], rules: Rules
) -> pd.DataFrame:
    parts = [_record(*rated) for rated in _rated(db, project, at, releases, rules)]
    return _joined(parts, {})


def _rated(
    db: StrPath, project: Projects, at: str | None, releases: Sequence[str], rules: Rules
) -> Iterator[tuple[Judge, pd.DataFrame]]:
    """Each project's ratings, with the judge who is to score them."""
    if at is not None and len(releases):
        raise InputError("Give --at or --release, not both.")
    is_any = False
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            judge = scorer = Judge(facts, rules)
            commits = list(filter(judge.facts.knows, range(len(facts.commits))))
            if len(releases):
                commits = commits_during(Past(judge), chosen)
            elif at is not None:
                point = named_point(facts, at)
                if not point:
                    continue
                held = facts.graph.behind([facts.commits[point.commit].hash])
                commits, scorer = sorted(held.intersection(commits)), judge.at(point.commit)
            is_any = True
            yield scorer, rate_commits(History(judge), shipped(), commits)
    if not is_any:
        raise InputError(
            f"{at!r} is no mined commit, tag or release. Run `miner fetch` if it is new. To rate a "
            "branch as one change, use --changed-by."
        )


def _record(judge: Judge, ratings: pd.DataFrame) -> pd.DataFrame:
    key = judge.facts.project.key
    to_code = ratings[ratings["percentile"] > 0]  # the others would flatter any ranking
    rows = record.record(key, record.outcomes(judge, to_code, induced_bugs(judge)))
    log.info("%s: %s", key, record.sentence(rows))
    return rows


def _joined(parts: list[pd.DataFrame], records: dict[str, str]) -> pd.DataFrame:
    rows = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    rows.attrs["records"] = records
    return rows
