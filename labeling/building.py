"""Storing labelings. They are built when missing or stale, so no command shows stale labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd
from sqlite_utils import Database

from labeling.estimates import store_estimates
from labeling.facts import Release
from labeling.judge import Evidence, Judge
from labeling.rules import KINDS, PRESETS, Rules
from labeling.selection import selection
from miner.defaults import DEFAULT_DB, StrPath
from miner.errors import InputError
from miner.progress import log
from miner.store import add_rows, connect

_VERSION = version("defectlab")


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
    with selection(db, project, releases) as selected:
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


def current(judge: Judge) -> str:
    """The name under which up-to-date labels by these rules are stored."""
    query = "select name from labelings where project = ? and rules = ? and built_by = ?"
    if found := judge.facts.rows(query, judge.rules.to_json(), _VERSION):
        return str(found[0][0])
    _store(judge, judge.rules.name)
    return judge.rules.name


def _store(judge: Judge, name: str) -> None:
    facts, rules, key = judge.facts, judge.rules, judge.facts.project.key
    if rules.types == "true" and (unknown := facts.fixes.keys() - facts.oracle.keys()):
        log.warning(
            "%d linked issues of %s have no true type and keep their own.", len(unknown), key
        )
    rows = sorted(dict(_label_rows(judge)).items())
    with facts.db.atomic():
        facts.rows("delete from labels where project = ? and labeling = ?", name)
        labeling = name, rules.to_json(), _VERSION
        facts.rows("insert or replace into labelings values (?, ?, ?, ?)", *labeling)
        add_rows(facts.db, "labels", key, ((name, *label, *why) for label, why in rows))
        if rules.estimate != "none":
            store_estimates(facts, rules.estimate, judge.estimates)


def _label_rows(judge: Judge) -> Iterator[tuple[tuple[str, ...], tuple[Any, ...]]]:
    commits = judge.facts.commits
    for release in judge.facts.releases:
        for kind in KINDS if release.studied else ():
            for seen in judge.evidence(kind, release):
                label = release.name, kind, seen.path, judge.bug(seen), commits[seen.commit].hash
                yield label, (seen.key, seen.changed_path, judge.is_estimated(kind, seen.key))


def stored_evidence(judge: Judge, kind: str, release: Release) -> dict[str, list[Evidence]]:
    """The stored reasons for each defective file of a release."""
    query = """select path, commit_hash, issue_key, changed_path from labels
        where project = ? and labeling = ? and release = ? and kind = ?"""
    found, position = defaultdict(list), judge.facts.graph.position
    for path, commit, *rest in judge.facts.rows(query, current(judge), release.name, kind):
        found[path].append(Evidence(path, position[commit], *rest))
    return dict(found)
