"""`labeling export`: datasets of metrics and labels."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from labeling.datasets.commits import commit_rows
from labeling.datasets.files import as_published, file_rows
from labeling.datasets.levels import LEVELS
from labeling.datasets.lines import line_rows, prepare_lines
from labeling.datasets.methods import MethodLevel
from labeling.datasets.package import Pieces
from labeling.datasets.past import Past
from labeling.datasets.texts import every_line, with_commit_texts, with_file_text, with_method_text
from labeling.judging.judge import Judge
from labeling.judging.probability import Probabilities
from labeling.judging.rules import ALL_KINDS, Rules, kinds_named
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log
from miner.versions.releases import Release


def export(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    layout: str = "default",
    *,
    labels: str | Sequence[str] = (),
    level: str = "file",
    backports: bool = False,
    text: bool = False,
    follow_up: bool = False,
    probability: bool = False,
) -> pd.DataFrame:
    """A row for each file, method or defective line of each release, or for each change.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.
        rules: The label rules.
        layout: "default", or "yatish" to name a file's columns as Yatish et al. do.
        labels: Any of "heuristic", "affected" and "traced".
        level: "file", "method", "line" or "commit".
        backports: Give the commits that repeat a change rows of their own.
        text: Add the source, or a commit's message and diff. Every line of code then has a row.
        follow_up: Add `bugs_shown`, the share of its bugs that a row has had time to show.
        probability: Add `traced_probability`, the chance that a file is defective.

    Returns:
        What identifies each row, then its metrics, its labels (such as `affected_bugs` or
        `induced_bugs`), `incomplete`, and any texts. docs/levels.md defines the columns.

    Example:
        >>> labeling.export("defects.db", level="method", labels="traced", text=True)
    """
    kinds = _checked(layout, level, kinds_named(labels))
    if backports and level != "commit":
        raise InputError("--backports is for commits. Add --level commit.")
    if probability and level != "file":
        raise InputError("--probability is for files. Leave out --level.")
    parts: list[pd.DataFrame] = []
    exported = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            past = Past(Judge(facts, rules or Rules()))
            if level != "file" or text:
                facts.require_lines("--text" if text else f"--level {level}")
            if level == "commit":
                during = chosen if len(releases) else ()
                parts.append(commit_rows(past, during, backports=backports))
            else:
                made = _made(past.judge, chosen)
                own = list(_of_releases(past, made, level, kinds, text, follow_up))
                parts += _with_probability(past.judge, made, own) if probability else own
                exported += [(facts.project.key, release.name) for release in made]
    if not parts and rules and rules.known_by:
        raise InputError(f"No such release was out before {rules.known_by}. Give a later day.")
    if not parts:
        raise InputError(
            "There is no release to export. Fetch a repository with tags, or use --level commit."
        )
    rows = pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
    rows = rows if follow_up else rows.drop(columns="bugs_shown", errors="ignore")
    rows = rows[[name for name in LEVELS[level] if name in rows]]
    rows = as_published(rows) if layout == "yatish" else rows
    if text and level == "commit":
        rows = pd.concat(with_commit_texts(db, rows))
    rows.attrs["releases"] = exported
    return rows


def export_lazily(db: StrPath, **options: Any) -> tuple[pd.DataFrame, Pieces]:
    """What `export` gives but for commits' texts, and what adds those to any of its rows."""
    if options.get("level") == "commit" and options.get("text"):
        del options["text"]
        return export(db, **options), partial(with_commit_texts, db)
    return export(db, **options), lambda rows: [rows]


def _checked(layout: str, level: str, kinds: Sequence[str]) -> Sequence[str]:
    if layout not in ("default", "yatish"):
        raise InputError(f"There is no layout {layout!r}. Use default or yatish.")
    if level not in LEVELS:
        raise InputError(f"There is no level {level!r}. Use one of: {', '.join(LEVELS)}.")
    if layout == "yatish" and level != "file":
        raise InputError("The yatish layout is for files. Leave out --layout or --level.")
    if level == "commit" and kinds and "traced" not in kinds:
        raise InputError("Commits have traced labels alone. Leave out --labels.")
    if level != "line":
        return kinds
    best = max(kinds, key=ALL_KINDS.index, default="traced")
    if len(kinds) > 1:
        log.warning("Lines take one labeling at a time. These are the %s ones.", best)
    return [best]


def _made(judge: Judge, releases: Sequence[Release]) -> list[Release]:
    """Nothing is known of a release after the cut-off date, which is not to say it has no bugs."""
    if later := [release.name for release in releases if not judge.facts.is_out(release)]:
        message = "%s: left out %s, which came out on or after %s."
        log.info(message, judge.facts.project.key, ", ".join(later), judge.rules.known_by)
    return list(filter(judge.facts.is_out, releases))


def _with_probability(
    judge: Judge, releases: Sequence[Release], parts: Sequence[pd.DataFrame]
) -> Iterator[pd.DataFrame]:
    probabilities = Probabilities(judge)
    for release, rows in zip(releases, parts, strict=True):
        found = probabilities.of_files(release)
        yield rows.assign(traced_probability=[found.get(path, 0.0) for path in rows["path"]])


def _of_releases(
    past: Past,
    releases: Sequence[Release],
    level: str,
    labels: Sequence[str],
    text: bool,
    follow_up: bool,
) -> Iterator[pd.DataFrame]:
    judge, kinds = past.judge, past.judge.kinds(labels)
    methods = MethodLevel(past) if level == "method" else None
    if level == "line":
        defective = {release: judge.labels(kinds[0], release) for release in releases}
        prepare_lines(judge, defective)
    for release in releases:
        if methods:
            rows = methods.rows(release, kinds)
            rows = with_method_text(judge.facts, release, rows) if text else rows
        elif level == "line":
            rows = line_rows(judge, release, defective.pop(release))
            rows = every_line(judge, release, kinds[0], rows) if text else rows
        else:
            rows = file_rows(past, release, kinds)
            rows = with_file_text(judge.facts, release, rows) if text else rows
        if level != "line" or text:  # a list of defective lines calls no line clean
            rows = rows.assign(incomplete=judge.is_incomplete(release, kinds))
        yield rows.assign(bugs_shown=round(judge.bugs_shown(release), 3)) if follow_up else rows
    for reason, alike in groupby(releases, lambda release: judge.incompleteness(release, kinds)):
        if reason:
            key, names = judge.facts.project.key, ", ".join(release.name for release in alike)
            log.warning("%s %s cannot be labelled in full: %s.", key, names, reason)
