"""`experiments predict` at the level of files."""

from collections.abc import Iterator, Sequence

import pandas as pd

from experiments.prediction import record
from experiments.prediction.features import Features
from experiments.prediction.forecast import Forecast, forecasts
from experiments.prediction.page import Section, render
from experiments.prediction.points import Point, named_point, point_at
from experiments.prediction.ranking import COLUMNS, on_branch, ranked
from experiments.prediction.repositories import mined_repository
from experiments.prediction.training import Snapshots
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import only, selection
from miner.common.destinations import HTML, check_file, write_file
from miner.common.errors import InputError
from miner.common.locations import Projects, StrPath
from miner.common.progress import log


def ranked_files(
    db: StrPath,
    project: Projects,
    at: str | None,
    *,
    releases: Sequence[str],
    rules: Rules | None,
    per_line: bool,
    changed_by: str | None,
    html: StrPath | None,
    log_record: bool,
) -> pd.DataFrame:
    if html:
        check_file(html, HTML)
    sections, today = [], at is None and not len(releases)
    for features, now in _points(db, project, at, releases, rules):
        forecast, past = _with_record(features, now, wanted=bool(html) or log_record, today=today)
        key = features.past.facts.project.key
        if forecast.training:
            log.info("%s at %s: %s", key, now.name, forecast.explanation)
        else:
            log.warning("%s at %s: %s", key, now.name, forecast.explanation)
        if log_record:
            log.info("%s", record.sentence(past))
        files = (
            on_branch(features, forecast, changed_by)
            if changed_by is not None
            else forecast.files()
        )
        sections.append(Section(key, forecast, ranked(files, per_line=per_line), past))
    if html:
        write_file(html, render(sections, per_line=per_line, branch=changed_by).encode(), HTML)
    parts = (section.files.assign(project=section.project) for section in sections)
    return pd.concat(parts, ignore_index=True)[list(COLUMNS)]


def record_of_files(
    db: StrPath, project: Projects, at: str | None, releases: Sequence[str], rules: Rules | None
) -> pd.DataFrame:
    parts, today = [], at is None and not len(releases)
    for features, now in _points(db, project, at, releases, rules):
        parts.append(_with_record(features, now, wanted=True, today=today)[1])
        log.info("%s: %s", features.past.facts.project.key, record.sentence(parts[-1]))
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)


def _with_record(
    features: Features, now: Point, *, wanted: bool, today: bool
) -> tuple[Forecast, pd.DataFrame]:
    """Today's record is scored on all that was mined, and an earlier one on what was known then."""
    past = features.past
    snapshots = Snapshots(past, now, past.judge) if today else Snapshots.known_at(past, now)
    trials = record.trials(snapshots) if wanted else []
    made = {f.point: f for f in forecasts(features, [*(trial.point for trial in trials), now])}
    return made[now], record.record(features, trials, made)


def _points(
    db: StrPath, project: Projects, at: str | None, releases: Sequence[str], rules: Rules | None
) -> Iterator[tuple[Features, Point]]:
    """Each project that has the commit and files in it, with its repository open."""
    if at is not None and len(releases):
        raise InputError("Give --at or --release, not both.")
    rules, is_any, bare = rules or Rules(), False, []
    with selection(db, project, releases) as selected:
        name = only(selected)[1].tag if len(releases) else at
        for whole, _ in selected:
            judge = Judge(whole, rules)
            facts = judge.facts
            with mined_repository(facts.project) as repository:
                now = (
                    point_at(facts, facts.graph.head) if name is None else named_point(facts, name)
                )
                features = Features(judge, repository)
                if now and not facts.knows(now.commit):
                    raise InputError(f"{now.name} is not before {rules.known_by}. Drop --known-by.")
                if now and features.files(facts.commits[now.commit].hash):
                    is_any = True
                    yield features, now
                elif now:
                    bare.append(f"{facts.project.key} at {now.name}")
    if bare and is_any:
        log.warning("There is no file to rank in %s.", ", ".join(bare))
    elif bare:
        raise InputError(
            f"There is no file to rank in {', '.join(bare)}. Choose another commit with --at, or "
            "take in more files with --keep-tests."
        )
    elif not is_any:
        raise InputError(
            f"{at!r} is no mined commit, tag or release. Run `miner fetch` if it is new. For the "
            "files of a branch that is not merged, use --changed-by."
        )
