"""Against other people's published labels and links. These need real histories."""

import pandas as pd
import pytest

import labeling
import miner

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


def test_linker_finds_herzigs_links(mined, real_data, rows):
    known = pd.read_csv(real_data / "oracle/jackrabbit_links.csv")
    known = known[known["commit"].isin([h for (h,) in rows(mined, "select hash from commits")])]
    ours = set(rows(mined, "select commit_hash, issue_key from links where project = 'JCR'"))
    assert sum(link in ours for link in known.itertuples(index=False)) >= 0.995 * len(known)
    assert len({key for _, key in ours}) >= 0.94 * 2402


def test_causes_add_up(mined):
    counts = labeling.diff(mined)
    causes = counts[[cause.column for cause in labeling.Cause]].sum(axis=1)
    assert causes.tolist() == (counts["heuristic_only"] + counts["affected_only"]).tolist()


def test_status_flags_the_known_troubles(mined):
    problems = " ".join(miner.status(mined).query("problem")["finding"])
    for trouble in ("activemq-5.2.0 ends on 2009-06-30", "core 1.4.1", "issues end on 2019-01-10"):
        assert trouble in problems


def test_blame_metrics_equal_the_published_ones_once_swapped_back(real_data, real_repos, tmp_path):
    sources = {"repo": real_repos / "lucene.git", "issues": real_data / "issues/LUCENE.xml"}
    miner.fetch("LUCENE", tmp_path / "db", releases="2.3", metrics="blame", **sources)
    published = pd.read_csv(real_data / "yatish/lucene-2.3.0.csv", index_col="File")
    ours = labeling.export(tmp_path / "db", rules=labeling.Rules(keep_tests=True), layout="yatish")
    ours = ours.set_index("File").loc[published.index, ["OWN_LINE", "MINOR_LINE", "MAJOR_LINE"]]
    assert ours.to_numpy() == pytest.approx(
        published[["OWN_LINE", "MAJOR_LINE", "MINOR_LINE"]].to_numpy()
    )
