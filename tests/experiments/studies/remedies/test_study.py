from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import experiments
from experiments.engine.folds import make_folds
from experiments.engine.study import Inputs
from experiments.engine.treatments import scoring_units
from experiments.settings import Settings
from experiments.studies.remedies import borrowing, methods, study
from experiments.studies.remedies.comparison import FIXED_VARIANTS, STORED_ONLY

NEED_MORE = {"size and history", "git label", "models on git labels", *STORED_ONLY}
NEED_MORE |= {"other projects, noisy", "other projects, clean"}


def test_a_lone_project_gets_every_row_and_is_told_what_it_lacks(simulated, tmp_path):
    pytest.importorskip("cleanlab")
    for release in ("1.0", "2.0"):
        own = simulated("own", release)
        rows = pd.DataFrame(own.metrics, columns=own.columns)
        rows = rows.assign(File=own.ids, HeuBug=own.noisy, RealBug=own.clean)
        rows.to_csv(tmp_path / f"own-{release}.csv", index=False)
    out = tmp_path / "out"
    experiments.run(
        "remedies", data=tmp_path, out=out, validation="next-release", backend="sklearn", jobs=1
    )
    summary = pd.read_csv(out / "remedies/summary.csv", index_col="method")
    assert list(summary.index) == [m for m in FIXED_VARIANTS if m not in NEED_MORE]
    assert summary[["mcc", "aprc"]].notna().all(axis=None)
    assert summary.loc["ours", "mcc"] == summary.loc["ours alone", "mcc"]
    assert "no other project's data" in summary.loc["ours", "note"]
    assert "no other project" in (out / "report.html").read_text(encoding="utf-8")


def test_the_filter_studys_work_is_reused(simulated):
    datasets, settings = [simulated("own")], Settings()
    theirs = scoring_units(make_folds(datasets, settings)[0], "filters", Inputs([], settings))
    ours = study.plan(Inputs(datasets, settings)).parts["best filter"]
    assert [unit.key for unit in ours] == [unit.key for unit in theirs]


def test_a_method_that_cannot_run_is_left_out_with_the_reason(simulated, monkeypatch):
    monkeypatch.setattr(study, "find_spec", lambda name: None)
    planned = study.plan(Inputs([simulated("own", columns=("a", "b", "c"))]))
    assert not {"cleanlab", "size alone"} & set(planned.parts)
    assert "defectlab[cleanlab]" in planned.notes[0]
    assert "CountLineCode" in planned.notes[1]


def test_a_release_with_almost_no_defects_teaches_nothing(simulated):
    bare = replace(simulated("bare"), clean=np.arange(200) < 2)
    assert study.plan(Inputs([simulated("own"), bare])).facts["alone"] == ["own-1.0"]


def test_size_alone_finds_defects_planted_in_the_largest_files(simulated):
    own = simulated("own", files=1000, columns=("churn", "age", "LOC"))
    own = replace(own, clean=own.metrics[:, 2] > np.quantile(own.metrics[:, 2], 0.8))
    (row,) = methods.summed(make_folds([own], Settings())[0][0], [own.size_column])
    assert row["mcc_top_20"] > row["mcc_top_10"] and row["average_precision"] == pytest.approx(1)


def test_other_projects_clean_labels_teach_more_than_their_noisy_ones(simulated):
    folds = make_folds([simulated("own", files=1000)], Settings())[0]
    rows = pd.DataFrame(borrowing.from_others(folds, [simulated(name) for name in "abc"]))
    mcc = rows.groupby("method")["mcc"].mean()
    assert mcc["other projects, clean"] > mcc["other projects, noisy"] + 0.1


@pytest.mark.parametrize("seed", range(3))
def test_cleanlab_survives_five_defective_files_that_all_look_mislabelled(simulated, seed):
    pytest.importorskip("cleanlab")
    own = replace(simulated("own", str(seed)), noisy=np.arange(200) < 5)
    rows = methods.confident_learning(make_folds([own], Settings())[0][0], "sklearn", "")
    assert np.isfinite([row["average_precision"] for row in rows]).all()
