"""How far our labels agree with ApacheJIT's, JIT-Defects4J's and LineDP's, and where they part.

None of the three is the truth. docs/agreement.md says which files this reads.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.metrics import cohen_kappa_score

import labeling
import miner
from benchmarks.measure import data, repos, sources

Row = dict[str, object]

_COMMONS = ("COLLECTIONS", "CONFIGURATION", "IO", "LANG", "MATH", "NET")
_LINEDP = {
    "AMQ": ("activemq", ("5.0.0", "5.1.0", "5.2.0", "5.3.0", "5.8.0")),
    "LUCENE": ("lucene", ("2.3.0", "2.9.0", "3.0.0")),
}


def run(work: Path) -> list[Row]:
    commits = [_apachejit(key, _mined(key, work)) for key in ("AMQ", "ZOOKEEPER")]
    periods = pd.concat(_jit_defects4j(key, _mined(key, work)) for key in _COMMONS)
    commits.append(_of_commits("JIT-Defects4J", "Commons", periods))
    lines = [row for key in _LINEDP for row in _linedp(key, _mined(key, work))]
    return commits + lines


def _mined(key: str, work: Path) -> Path:
    if not (db := work / f"{key}.db").exists():
        if key == "ZOOKEEPER":  # ApacheJIT's own exports, of the bugs of 2010 to 2019
            exports = sorted(data().glob("apachejit/data/20??.csv"))
            places = {"repo": repos() / "zookeeper.git", "issues": exports}
        else:
            places = sources(key)
        miner.fetch(key, db, metrics="process", **places)
    return db


def _our_commits(db: Path) -> pd.DataFrame:
    """`is_suspect`: some bug's trace had the commit among its likeliest few."""
    ours = labeling.export(db, level="commit", backports=True).set_index("commit")
    suspects = labeling.trace_candidates(db)["candidate"]
    return ours.assign(ours=ours["induced_bugs"] > 0, is_suspect=ours.index.isin(suspects))


def _apachejit(key: str, db: Path) -> Row:
    """Its rows are the commits that pass its filters, and its SZZ's links label them."""
    folder = data() / "apachejit/data"
    links = pd.read_csv(folder / f"commit_links_{key}.csv")
    changed, clean = (
        pd.read_csv(folder / f"keys_{name}_ast.csv")["commit_id"]
        for name in ("apachejava", "clean")
    )
    commits = _our_commits(db)
    commits = commits[commits.index.isin([*changed, *clean])]
    is_blamed = commits.index.isin(links["bug_hash"]) & commits.index.isin(changed)
    traced = labeling.trace(db).dropna(subset="inducing_commit")
    both = set(traced["fix_commit"]) & set(links["fix_hash"])
    ours, theirs = traced[traced["fix_commit"].isin(both)], links[links["fix_hash"].isin(both)]
    named = ours.merge(
        theirs, left_on=["fix_commit", "inducing_commit"], right_on=["fix_hash", "bug_hash"]
    )
    extra = commits.index[is_blamed & ~commits["ours"]]
    lacking = commits.index[~is_blamed & commits["ours"]]
    return _of_commits("ApacheJIT", key, commits.assign(theirs=is_blamed)) | {
        "shared_fixes": len(both),
        "theirs_per_fix": len(theirs) / len(both),
        "ours_per_fix": len(ours) / len(both),
        "ours_among_theirs": named["fix_hash"].nunique() / len(both),
        "only_theirs_of_shared_fix": extra.isin(theirs["bug_hash"]).mean(),
        "only_ours_of_shared_fix": lacking.isin(ours["inducing_commit"]).mean(),
    }


def _jit_defects4j(key: str, db: Path) -> pd.DataFrame:
    """Its validation and test parts, which hold the newer inducing commits of each project.

    Only those are listed, so every other change of code in their period stands for a clean one.
    """
    sheets = sorted(data().glob("jit-defects4j/*_buggy_commit_lines_df.xlsx"))
    inducing = pd.concat(map(pd.read_excel, sheets))["commit hash"]
    commits = _our_commits(db)
    commits = commits.assign(theirs=commits.index.isin(inducing))
    times = commits.loc[commits["theirs"], "committed"].sort_values()
    # The first is passed over, since one commit of Collections is eleven years out of place.
    during = commits["committed"].between(times.iloc[1], times.iloc[-1])
    return commits[during & (commits["nf"] > 0) & (commits["backport_of"] == "")]


def _of_commits(name: str, part: str, commits: pd.DataFrame) -> Row:
    ours, theirs = commits["ours"], commits["theirs"]
    return {
        "dataset": name,
        "part": part,
        "rows": len(commits),
        "ours": ours.sum(),
        "theirs": theirs.sum(),
        "both": (ours & theirs).sum(),
        "kappa": cohen_kappa_score(ours, theirs),
        "only_theirs_are_our_suspects": commits.loc[theirs & ~ours, "is_suspect"].mean(),
    }


def _linedp(key: str, db: Path) -> Iterator[Row]:
    system, releases = _LINEDP[key]
    for release in releases:
        theirs = pd.read_csv(
            data() / f"linedp/{system}-{release}_defective_lines_dataset.csv", encoding="latin-1"
        )
        theirs = set(zip(theirs["File"], theirs["Line_number"], strict=True))
        code = labeling.export(db, releases=[release], level="line", labels="affected", text=True)
        ours, our_code = _places(code[code["affected_bugs"] > 0]), _places(code)
        files = labeling.export(db, releases=[release], labels="affected")
        defective = set(files.loc[files["affected_bugs"] > 0, "path"])
        labelled, extra = set(files["path"]), theirs - ours
        their_rules = labeling.Rules.preset("yatish")
        alike = labeling.export(db, None, [release], their_rules, level="line", labels="affected")
        in_files = {place for place in extra if place[0] in labelled}
        in_code = in_files & our_code
        yield {
            "dataset": "LineDP",
            "part": f"{system}-{release}",
            "ours": len(ours),
            "theirs": len(theirs),
            "both": len(ours & theirs),
            "f": _f(ours, theirs),
            "f_under_their_rules": _f(_places(alike), theirs),
            "only_theirs_in_unlabelled_files": len(extra - in_files),
            "only_theirs_no_code": len(in_files - in_code),
            "only_theirs_in_other_files": sum(path not in defective for path, _ in in_code),
            "only_theirs_in_defective_files": sum(path in defective for path, _ in in_code),
        }


def _places(lines: pd.DataFrame) -> set[tuple[str, int]]:
    return set(zip(lines["path"], lines["line"], strict=True))


def _f(ours: set[tuple[str, int]], theirs: set[tuple[str, int]]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
