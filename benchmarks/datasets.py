"""Checks of the datasets on real projects: leaks between folds, texts, memory and shared copies."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score

import labeling
import miner
from benchmarks.measure import command, sources
from fixtures.shown import diffs_by_file, git_show, shown_diffs, shown_text
from labeling.datasets.kamei import CHANGE_METRICS
from miner.history.anonymity import without_people

Row = dict[str, object]

_NINE = ("AMQ", "JCR", "LUCENE", "COLLECTIONS", "CONFIGURATION", "IO", "LANG", "MATH", "NET")
_DRAWN = 1000
_ADDRESS = re.compile(r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}")


def run(work: Path) -> list[Row]:
    for key in _NINE:
        if not (work / f"{key}.db").exists():
            miner.fetch(key, work / f"{key}.db", metrics="process", **sources(key))
    db = work / "AMQ.db"
    shared = [row for key in _NINE for row in sharing(key, work)]
    return [*folds(db), *texts(db, sources("AMQ")["repo"]), *memory(db, work), *shared]


def _row(check: str, of: str, value: float) -> Row:
    return {"check": check, "of": of, "value": value}


def folds(db: Path) -> Iterator[Row]:
    """Subjects and issues group the rows without trusting our own search for backports."""
    for name, backports in (("changes", False), ("with backports", True)):
        rows = labeling.export(db, level="commit", backports=backports, text=True)
        # Later commits are all clean for want of issues, which any model tells by their age.
        rows = rows[(rows["committed"] <= rows["known_at"].dropna().max()) & (rows["nf"] > 0)]
        groups = {
            "plain": rows["commit"],
            "by subject": rows["message"].str.partition("\n")[0],
            "by issue": rows["issues"].where(rows["issues"] != "", rows["commit"]),
        }
        for how, group in groups.items():
            yield _row(f"AUC, folds {how}", f"{len(rows)} {name}", _auc(rows, group))


def _auc(rows: pd.DataFrame, groups: pd.Series) -> float:
    trees = ExtraTreesClassifier(100, random_state=0)
    split = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    metrics, labels = rows[list(CHANGE_METRICS)], rows["induced_bugs"] > 0
    codes = pd.factorize(groups)[0]
    scores = cross_val_score(trees, metrics, labels, groups=codes, cv=split, scoring="roc_auc")
    return float(np.mean(scores))


def texts(db: Path, repo: Path) -> Iterator[Row]:
    with closing(sqlite3.connect(db)) as connection:
        query = "select name, commit_hash from releases where studied order by position"
        commits = dict(connection.execute(query))
    for level in ("file", "method", "line"):
        releases = list(commits)[::4]
        rows = labeling.export(db, releases=releases, level=level, labels="heuristic", text=True)
        drawn = rows.sample(_DRAWN, random_state=0).to_dict("records")
        equal = sum(row["text"] == shown_text(repo, commits[row["release"]], row) for row in drawn)
        yield _row("texts equal to git's", level, equal)
    diffs = messages = without = 0
    rows = labeling.export(db, level="commit", text=True)
    for row in rows.sample(_DRAWN, random_state=0).itertuples():
        shown, ours = shown_diffs(repo, row.commit), diffs_by_file(row.diff)
        diffs += len(ours) == row.nf and ours.items() <= shown.items()
        message = git_show(repo, "-s", "--format=%B", row.commit).rstrip()
        messages += row.message == message
        around_people = ".*".join(map(re.escape, without_people(row.message).split("someone")))
        without += bool(re.fullmatch(around_people.replace("<.*", ".*"), message, re.DOTALL))
    yield _row("texts equal to git's", "diff", diffs)
    yield _row("texts equal to git's", "message", messages)
    yield _row("texts equal to git's", "message but for people", without)


def memory(db: Path, work: Path) -> Iterator[Row]:
    for form in ("csv", "parquet"):
        options = "--level", "commit", "--text", "--format", form, "--out", work / form
        yield _row("peak MB", form, command("labeling", "export", "--db", db, *options).peak_mb)


def sharing(key: str, work: Path) -> Iterator[Row]:
    """Beside a hash, a number's byte may read as "@". So bytes are searched for known addresses."""
    db, copy = work / f"{key}.db", work / f"{key}-shared.db"
    copy.unlink(missing_ok=True)
    miner.share(copy, db)
    with closing(sqlite3.connect(db)) as connection:
        names = {name for (name,) in connection.execute("select name from people") if " " in name}
        addresses = {found for text in _with_at(connection) for found in _ADDRESS.findall(text)}
    with closing(sqlite3.connect(copy)) as connection:
        left = {found for text in _with_at(connection) for found in _ADDRESS.findall(text)}
    content = copy.read_bytes()
    left |= {address for address in addresses if address.encode() in content}
    yield _row(f"left of {len(addresses)} addresses", key, len(left))
    yield _row(f"left of {len(names)} full names", key, sum(n.encode() in content for n in names))


def _with_at(connection: sqlite3.Connection) -> Iterator[str]:
    """Every text in the database that holds an "@"."""
    query = """select t.name, c.name from sqlite_master t, pragma_table_info(t.name) c
        where t.type = 'table' and lower(c.type) = 'text'"""
    for table, column in connection.execute(query).fetchall():
        rows = connection.execute(
            f"select distinct {column} from {table} where {column} like '%@%'"
        )
        yield from (text for (text,) in rows)
