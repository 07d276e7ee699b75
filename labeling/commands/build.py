"""`labeling build`: storing labels for SQL, and their rules under a name."""

from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd
from sqlite_utils import Database

from labeling.judging.judge import Judge
from labeling.judging.rules import KINDS, PRESETS, Rules
from labeling.selection import selection
from labeling.tracing.timeline import store_estimates
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.store.connection import connect
from miner.store.rows import add_rows


def build(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    name: str | None = None,
) -> pd.DataFrame:
    """Label every studied release and store the labels. Return the counts of those named."""
    rules = rules or Rules()
    if name and name.partition("+")[0] in PRESETS and name != rules.name:
        raise InputError(f"The name {name} belongs to other rules. Choose another.")
    rows = []
    with selection(db, project, releases, write=True) as selected:
        for facts, chosen in selected:
            judge, stored_as = Judge(facts, rules), name or rules.name
            _store(judge, stored_as)
            query = """select release, sum(heuristic_bugs > 0), sum(affected_bugs > 0)
                from label_counts where project = ? and labeling = ? group by release"""
            counts = {release: rest for release, *rest in facts.rows(query, stored_as)}
            rows += [
                (
                    facts.project.key,
                    stored_as,
                    r.name,
                    len(judge.files(r)),
                    *counts.get(r.name, (0, 0)),
                    judge.is_incomplete(r),
                )
                for r in chosen
            ]
    columns = ["project", "labeling", "release", "files", *KINDS, "incomplete"]
    return pd.DataFrame(rows, columns=columns)


def stored_rules(name: str, db: StrPath = DEFAULT_DB, project: str | None = None) -> Rules:
    """The rules of a preset, or of a labeling that was stored under this name."""
    if name in PRESETS:
        return Rules.preset(name)
    with connect(db) as store:
        return _named(store, name, project)


def _named(db: Database, name: str, project: str | None) -> Rules:
    query = "select distinct name, rules from labelings where project = coalesce(upper(?), project)"
    stored = db.execute(query, [project]).fetchall()
    found = [rules for known, rules in stored if known == name]
    if len(found) > 1:
        raise InputError(f"Projects have different labelings called {name}. Give --project.")
    if not found:
        names = ", ".join(sorted({*PRESETS, *(known for known, _ in stored)}))
        raise InputError(
            f"There is no labeling {name!r} among {names}. Store one with `labeling build --name`."
        )
    return Rules.from_json(found[0])


def _store(judge: Judge, name: str) -> None:
    facts, rules = judge.facts, judge.rules
    facts.rows("delete from labels where project = ? and labeling = ?", name)
    facts.rows(
        "insert or replace into labelings (project, name, rules, built_by) values (?, ?, ?, ?)",
        *(name, rules.to_json(), version("defectlab")),
    )
    rows = (
        (name, release.name, kind, path, judge.bug(seen), facts.commits[seen.commit].hash,
         seen.key, seen.changed_path, judge.is_estimated(kind, seen.key))
        for release in facts.releases if release.studied
        for kind in KINDS
        for path, reasons in judge.labels(kind, release).items()
        for seen in reasons
    )  # fmt: skip
    columns = "labeling, release, kind, path, bug, commit_hash, issue_key, changed_path, estimated"
    add_rows(facts.db, "labels", facts.project.key, columns, rows)
    if rules.estimate != "none":
        store_estimates(facts, rules.estimate, judge.estimates)
