"""`labeling build`: storing labels for SQL, and their rules under a name."""

from collections.abc import Sequence
from importlib.metadata import version

import pandas as pd
from sqlite_utils import Database

from labeling.judging.judge import Judge
from labeling.judging.rules import ALL_KINDS, PRESETS, Rules
from labeling.selection import selection
from labeling.tracing.timeline import store_estimates
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.store.connection import connect
from miner.store.projects import projects
from miner.store.rows import add_rows


def build(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    name: str | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Label every studied release, and store the labels for SQL and the rules under a name.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: Those to report on. By default, all.
        rules: The label rules.
        name: What to store the rules as. By default, their own `name`.
        labels: Any of "heuristic", "affected" and "traced". By default, the heuristic and the
            affected ones, or the traced where no bug lists a version.

    Returns:
        A row for each `project` and `release`: the `labeling`'s name, the labelled `files`, how
        many are defective by `heuristic`, `affected` and `traced` as far as those were built, and
        whether it is `incomplete`.

    Example:
        >>> labeling.build("defects.db", rules=labeling.Rules(window=12), name="year")
    """
    rules = rules or Rules()
    if name and name.partition("+")[0] in PRESETS and name != rules.name:
        raise InputError(f"The name {name} belongs to other rules. Choose another.")
    rows = []
    with selection(db, project, releases, write=True) as selected:
        for facts, chosen in selected:
            judge, stored_as = Judge(facts, rules), name or rules.name
            kinds = judge.kinds(labels)
            _store(judge, stored_as, kinds)
            query = """select release, kind, count(distinct path)
                from labels where project = ? and labeling = ? group by release, kind"""
            counts = {(release, kind): n for release, kind, n in facts.rows(query, stored_as)}
            rows += [
                {
                    "project": facts.project.key,
                    "labeling": stored_as,
                    "release": r.name,
                    "files": len(judge.files(r)),
                    **{kind: counts.get((r.name, kind), 0) for kind in kinds},
                    "incomplete": judge.is_incomplete(r, kinds),
                }
                for r in chosen
            ]
    built = pd.DataFrame(rows)
    return built[[*built.columns.drop("incomplete"), "incomplete"]]


def stored_rules(name: str, db: StrPath = DEFAULT_DB, project: Projects = None) -> Rules:
    """Look up the rules of a preset, or of a labeling that `build` stored.

    Args:
        name: The preset's or the labeling's name.
        db: The database.
        project: Where to look, if projects have different labelings of this name.

    Returns:
        The rules.

    Example:
        >>> labeling.stored_rules("yatish").window
        12
    """
    if name in PRESETS:
        return Rules.preset(name)
    with connect(db) as store:
        return _named(store, name, project)


def _named(db: Database, name: str, project: Projects) -> Rules:
    keys = {found.key for found in projects(db, project)}
    rows = db.execute("select project, name, rules from labelings")
    stored = {(known, rules) for key, known, rules in rows if key in keys}
    found = [rules for known, rules in stored if known == name]
    if len(found) > 1:
        raise InputError(f"Projects have different labelings called {name}. Give --project.")
    if not found:
        names = ", ".join(sorted({*PRESETS, *(known for known, _ in stored)}))
        raise InputError(
            f"There is no labeling {name!r} among {names}. Store one with `labeling build --name`."
        )
    return Rules.from_json(found[0])


def _store(judge: Judge, name: str, kinds: Sequence[str]) -> None:
    """Labelings that were built before under the same name and rules stay."""
    facts, rules = judge.facts, judge.rules
    stamp = name, rules.to_json(), version("defectlab")
    query = """select kinds from labelings
        where project = ? and name = ? and rules = ? and built_by = ?"""
    kept = {kind for (built,) in facts.rows(query, *stamp) for kind in built.split(",")} - {*kinds}
    for kind in {*ALL_KINDS} - kept:
        facts.rows("delete from labels where project = ? and labeling = ? and kind = ?", name, kind)
    facts.rows(
        """insert or replace into labelings (project, name, rules, built_by, kinds)
        values (?, ?, ?, ?, ?)""",
        *(*stamp, ",".join(kind for kind in ALL_KINDS if kind in {*kinds, *kept})),
    )
    rows = (
        (name, release.name, kind, path, judge.bug(seen), facts.commits[seen.commit].hash,
         seen.key, seen.changed_path, judge.is_estimated(kind, seen.key))
        for release in facts.releases if release.studied
        for kind in kinds
        for path, reasons in judge.labels(kind, release).items()
        for seen in reasons
    )  # fmt: skip
    columns = "labeling, release, kind, path, bug, commit_hash, issue_key, changed_path, estimated"
    add_rows(facts.db, "labels", facts.project.key, columns, rows)
    if rules.estimate != "none":
        store_estimates(facts, rules.estimate, judge.estimates)
