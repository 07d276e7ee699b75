"""Both studies, from a simulated project's history to the report."""

import shutil

import pandas as pd
import pytest

import experiments
from experiments.engine.study import Inputs, Skipped
from experiments.settings import Settings
from experiments.studies.mislabelling import impact, randomness
from fixtures.simulation import KEY
from labeling import Rules
from labeling.classification.truth import HERZIG, import_oracle, import_published
from miner.common.errors import TrackerError
from miner.store import connection as store

STUDIES = ["randomness", "mislabel-impact"]


@pytest.fixture(scope="module")
def mined(mine_simulated):
    return mine_simulated(commits=900, issues=700, files=250, releases=3)


@pytest.fixture
def db(mined, tmp_path):
    return shutil.copy(mined[1], tmp_path / "copy.db")


def test_planted_mislabelling_is_found_with_reporter_tendency_first(mined, db, tmp_path):
    import_oracle(mined[0].oracle_file, db)
    options = {"db": db, "bootstraps": 6, "permutations": 39, "jobs": 1}
    summary = experiments.run(STUDIES, out=tmp_path, **options)

    bugs = summary.query("subject == 'bug' and protocol == 'out-of-sample'").iloc[0]
    assert bugs["p"] == 0.025
    assert bugs["auc"] > 0.65
    top = pd.read_csv(tmp_path / "randomness/importance.csv").query("rank == 1")
    unseen = top.query("sought == 'false bugs' and protocol == 'out-of-sample'")
    assert unseen["metric"].tolist() == ["reporter tendency"]
    assert set(summary["subject"].dropna()) == {"bug", "non-bug", "file"}
    for name in ("randomness/figure-3", *(f"mislabel-impact/figure-{n}" for n in (5, 6, 7))):
        assert (tmp_path / f"{name}.pdf").stat().st_size > 5000


def test_a_bootstrap_is_the_same_in_any_batch(mined, db, backend):
    import_oracle(mined[0].oracle_file, db)
    for study in (randomness.STUDY, impact.STUDY):
        unit = study.plan(Inputs([], Settings(bootstraps=2, backend=backend), db)).parts["models"][
            0
        ]
        data, _, *others = unit.arguments
        both = pd.DataFrame(unit.function(*unit.arguments)).query("bootstrap == 1")
        alone = pd.DataFrame(unit.function(data, range(1, 2), *others))
        assert both[alone.columns].reset_index(drop=True).equals(alone)


def test_without_an_oracle_files_are_still_studied_and_the_remedy_is_given(db, tmp_path):
    summary = experiments.run(STUDIES, db=db, out=tmp_path, bootstraps=2, permutations=1, jobs=1)
    assert set(summary["subject"]) == {"file"}
    assert (tmp_path / "report.html").read_text("utf-8").count("labeling oracle FILE") == 2


def test_a_published_oracle_that_cannot_be_had_is_a_reason_to_skip(db, monkeypatch):
    def offline(*_):
        raise TrackerError("No route.")

    monkeypatch.setitem(HERZIG, KEY, ("sim", "0"))
    monkeypatch.setattr("labeling.classification.truth.pinned", offline)
    assert "No route" in import_published(db, None)[0]
    with pytest.raises(Skipped, match="labeling oracle FILE"):
        impact.STUDY.plan(Inputs([], db=db))


def test_a_published_oracle_is_imported_before_planning_not_by_it(mined, db, monkeypatch):
    monkeypatch.setitem(HERZIG, KEY, ("sim", "0"))
    monkeypatch.setattr("labeling.classification.truth.pinned", lambda *_: mined[0].oracle_file)
    with pytest.raises(Skipped):
        impact.STUDY.plan(Inputs([], db=db))
    import_published(db, None)
    assert impact.STUDY.plan(Inputs([], db=db)).parts["models"]


def test_an_oracle_of_few_issues_does_not_pass_for_clean_labels(mined, db):
    import_oracle(mined[0].oracle_file, db)
    with store.connect(db) as database:
        database.execute("delete from oracle where issue_key not like '%1'")
    with pytest.raises(Skipped, match="under half"):
        impact.STUDY.plan(Inputs([], db=db))


def test_the_label_rules_choose_both_the_files_and_the_fixes_that_label_them(mined, db):
    import_oracle(mined[0].oracle_file, db)
    counts = []
    for rules in (Rules(), Rules(keep_tests=True)):
        plan = impact.STUDY.plan(Inputs([], db=db, rules=rules))
        counts.append(sum(round(r["files"] * r["defective"]) for r in plan.facts["releases"]))
    assert counts[0] < counts[1]
