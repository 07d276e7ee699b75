"""`experiments predict`: which files to review first, and how such advice has fared."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import pandas as pd

from experiments.prediction import record
from experiments.prediction.features import Features
from experiments.prediction.forecast import Forecast, forecasts
from experiments.prediction.page import Section, render
from experiments.prediction.points import Point, named_point, point_at
from experiments.prediction.ranking import COLUMNS, on_branch, ranked
from experiments.prediction.training import Snapshots
from labeling.judging.judge import Judge
from labeling.judging.rules import Rules
from labeling.selection import only, selection
from miner.common.destinations import HTML, check_file, write_file
from miner.common.errors import GitError, InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log
from miner.git.repository import Repository, open_repository
from miner.project import Project


def predict(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    at: str | None = None,
    *,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    per_line: bool = False,
    changed_by: str | None = None,
    html: StrPath | None = None,
    log_record: bool = False,
) -> pd.DataFrame:
    """Rank a commit's files by their risk of a defect, from what was known there.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        at: A mined commit, tag or release. By default, the default branch's tip.
        releases: One release, in place of `at`.
        rules: The label rules.
        per_line: Rank by risk over lines.
        changed_by: Keep to the files that this branch changes.
        html: A page to write, with a map of risk.
        log_record: Sum up the record in a notice.

    Returns:
        A row for each file, the riskiest first: `project`, `path`, its `risk` as a probability, its
        `lines`, and the `reasons` in words.

    Example:
        >>> experiments.predict("defects.db").head(20)
    """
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


def prediction_record(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    at: str | None = None,
    *,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Score `predict` and three simple rules at each earlier release.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        at: Score on what was known at this commit, tag or release. By default, on all that was
            mined.
        releases: One release, in place of `at`.
        rules: The label rules.

    Returns:
        A row for each `project`, `release` and `ranking`, with its `date`, the `labels` that it is
        scored on and those that it was `trained_on`. It counts the `files`, the `defective` ones,
        and how many the risks `expected`. `top_10` is the share of them in the first tenth of the
        files, `recall_20` the share in a fifth of the lines, and `average_precision` is that of the
        whole ranking.

    Example:
        >>> experiments.prediction_record("defects.db").query("ranking == 'risk'")
    """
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
            with _repository(facts.project) as repository:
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


@contextmanager
def _repository(project: Project) -> Iterator[Repository]:
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(
                open_repository(project.repo, project.branch, update=False)
            )
        except GitError as error:
            raise GitError(
                f"A prediction reads the repository of {project.key}. Run `miner fetch` for it "
                f"again. {error}"
            ) from error
        yield opened
