"""Against other people's published labels and links. These need real histories."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import labeling
import miner

README = " ".join((Path(__file__).parent.parent / "README.md").read_text("utf-8").split())
SOURCES = {
    "LUCENE": ("lucene", "LUCENE.xml"),
    "AMQ": ("activemq", "AMQ.jsonl"),
    "JCR": ("jackrabbit", "JCR.jsonl"),
}


@pytest.fixture(scope="module")
def mined(real_data, real_repos, tmp_path_factory):
    db = tmp_path_factory.mktemp("real") / "defects.db"
    for key, (repo, issues) in SOURCES.items():
        sources = {"repo": real_repos / f"{repo}.git", "issues": real_data / "issues" / issues}
        miner.fetch(key, db, metrics="process", **sources)
    return db


@pytest.mark.parametrize(
    ("key", "release"),
    [("LUCENE", "2.3.0"), ("LUCENE", "2.9.0"), *(("AMQ", f"5.{minor}.0") for minor in range(4))],
)
def test_preset_regenerates_the_published_labels(mined, real_data, key, release):
    published = pd.read_csv(real_data / f"yatish/{SOURCES[key][0]}-{release}.csv")
    ours = labeling.export(mined, key, [release], labeling.Rules.preset("yatish"), "yatish")
    for label in ("RealBug", "HeuBug"):
        one, other = (set(files.loc[files[label], "File"]) for files in (published, ours))
        assert 2 * len(one & other) / (len(one) + len(other)) >= 0.95
    assert "F ≥ 0.95" in README


def test_linker_finds_herzigs_links(mined, real_data, rows):
    known = pd.read_csv(real_data / "oracle/jackrabbit_links.csv")
    known = known[known["commit"].isin([h for (h,) in rows(mined, "select hash from commits")])]
    ours = set(rows(mined, "select commit_hash, issue_key from links where project = 'JCR'"))
    assert sum(link in ours for link in known.itertuples(index=False)) >= 0.995 * len(known)
    assert len({key for _, key in ours}) >= 0.94 * 2402


def test_the_readmes_count_of_fixes_that_the_release_already_contains(mined, real_data):
    published = pd.read_csv(real_data / "yatish/lucene-2.3.0.csv").query("RealBug")["File"]
    preset = labeling.Rules.preset("yatish")
    sides = (replace(preset, count_contained=count) for count in (True, False))
    lost = labeling.compare_files(
        *(labeling.Labeling("affected", rules) for rules in sides), mined, "LUCENE", ["2.3.0"]
    )
    owed = lost.loc[lost["cause"] == labeling.Cause.IN_RELEASE.value, "path"].isin(published).sum()
    assert (owed, len(published)) == (114, 196)
    assert f"{owed} of {len(published)}" in README


def test_the_causes_cover_the_files_whose_exported_labels_differ(mined):
    files = labeling.export(mined)
    differ = files[(files["heuristic_bugs"] > 0) != (files["affected_bugs"] > 0)]
    counts = labeling.diff(mined).set_index(["project", "release"])
    causes = counts[[cause.column for cause in labeling.Cause]].sum(axis=1)
    assert causes[causes > 0].to_dict() == differ.groupby(["project", "release"]).size().to_dict()


def test_causes_are_true_of_the_raw_export(mined, real_data):
    lines = (real_data / "issues/JCR.jsonl").read_text("utf-8").splitlines()
    fields = {issue["key"]: issue["fields"] for issue in map(json.loads, lines)}
    cited = labeling.diff_files(mined, "JCR").groupby("cause")["issue"].agg(set)
    for cause, holds in {
        labeling.Cause.NOT_A_BUG: lambda key: fields[key]["issuetype"]["name"] != "Bug",
        labeling.Cause.NO_VERSION: lambda key: not fields[key].get("versions"),
        labeling.Cause.OTHER_RELEASE: lambda key: fields[key]["versions"],
        labeling.Cause.UNKNOWN_ISSUE: lambda key: key not in fields,
    }.items():
        assert [key for key in cited[cause.value] if not holds(key)] == []


def test_status_flags_the_known_troubles(mined):
    problems = " ".join(miner.status(mined).query("problem")["finding"])
    for trouble in ("activemq-5.2.0 ends on 2009-06-30", "core 1.4.1", "issues end on 2019-01-10"):
        assert trouble in problems


def test_blame_metrics_equal_the_published_ones_once_swapped_back(real_data, real_repos, tmp_path):
    sources = {"repo": real_repos / "lucene.git", "issues": real_data / "issues/LUCENE.xml"}
    miner.fetch("LUCENE", tmp_path / "db", releases="2.3", metrics="blame", **sources)
    published = pd.read_csv(real_data / "yatish/lucene-2.3.0.csv", index_col="File")
    ours = labeling.export(tmp_path / "db", rules=labeling.Rules.preset("yatish"), layout="yatish")
    ours = ours.set_index("File").loc[published.index, ["OWN_LINE", "MINOR_LINE", "MAJOR_LINE"]]
    differ = ~np.isclose(ours, published[["OWN_LINE", "MAJOR_LINE", "MINOR_LINE"]]).all(axis=1)
    # Blame traces each of these to a former file that another new file continues (docs/history.md).
    copies = {"Block", "File", "JEIndexOutput", "JELock", "WhitespaceTokenizer"}
    assert {Path(path).stem for path in ours.index[differ]} <= copies


def test_the_readmes_scores_against_validated_releases(real_data, real_repos, tmp_path):
    for issues in (real_data / "issues/commons").glob("*.jsonl"):
        sources = {"repo": real_repos / f"commons-{issues.stem.lower()}.git", "issues": issues}
        miner.fetch(issues.stem, tmp_path / "db", releases="all", metrics="process", **sources)
    answers, rules = real_data / "truth/release-files.csv", labeling.Rules(known_by="2018-09-01")
    scores = labeling.validate(answers, tmp_path / "db", rules=rules)
    assert set(scores["method"]) == {"heuristic", "affected", "traced"}
    for row in scores.itertuples():
        figures = f"{row.precision:.2f} | {row.recall:.2f} | {row.f:.2f} |"
        assert re.search(rf"`{row.method}` \|[^|]*\| {re.escape(figures)}", README)
