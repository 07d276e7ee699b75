"""Users' own models and filters, from their files to the summaries."""

import logging
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn import FunctionSampler
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

import experiments
from experiments.engine import runner
from experiments.engine.folds import make_folds
from experiments.engine.lineup import Lineup
from experiments.engine.storage import open_storage
from experiments.engine.study import Inputs
from experiments.engine.treatments import scoring_units
from experiments.filters import FILTERS
from experiments.settings import Settings
from miner.common.errors import InputError
from tests.experiments.samples import simulated, write

MODEL = '''
from sklearn.base import BaseEstimator, ClassifierMixin
from helper import column

CUT = 3.0

class Large(ClassifierMixin, BaseEstimator):
    """Flags large files."""
    def __init__(self, shift=0):
        self.shift = shift
    def fit(self, X, y):
        return self
    def predict(self, X):
        return X[:, column()] + self.shift > CUT

large = Large(shift=0)
'''
SAMPLER = """
from imblearn import FunctionSampler

def drop_small(X, y):
    keep = X[:, 0] > 2.0
    return X[keep], y[keep]

sampler = FunctionSampler(func=drop_small)
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    (tmp_path / "helper.py").write_text(
        "import functools\n@functools.cache\ndef column():\n    return 0\n"
    )
    (tmp_path / "sampler.py").write_text(SAMPLER)
    return tmp_path


def units_of(treatment, **given):
    folds = make_folds([simulated()], Settings())[0][:2]
    return scoring_units(folds, treatment, Inputs([], lineup=Lineup.of(**given)))


def scores(treatment, **given):
    units = units_of(treatment, **given)
    return pd.DataFrame(row for unit in units for row in unit.function(*unit.arguments))


def test_own_models_are_trained_anew_unless_the_run_is_resumed(folder):
    (folder / "helper.py").write_text(
        f"def column(): return len(open({str(folder / 'n')!r}).read())"
    )
    options = {"data": write(simulated(), folder), "out": folder / "out", "jobs": 1}
    options |= {"models": f"{folder}/model.py:large", "baselines": "none", "balancers": "none"}

    def mcc(setting, **more):
        (folder / "n").write_text(setting)
        experiments.run("noise-impact", **options, **more)
        return pd.read_csv(folder / "out/noise-impact/scores.csv")["mcc"].sum()

    assert mcc("") != mcc("x") == mcc("", resume=True)


def test_built_in_work_is_reused_by_any_installation_of_the_same_code(folder):
    def keys():
        code = (
            f"import sys; sys.path.insert(0, {str(folder / 'copy')!r})\n"
            "from tests.experiments.engine.test_supplied import units_of\n"
            "print(*[unit.key for unit in units_of('filters')])"
        )
        environment = os.environ | {"PYTHONHASHSEED": "7"}
        return subprocess.check_output([sys.executable, "-c", code], env=environment).split()

    shutil.copytree(experiments.__path__[0], folder / "copy/experiments")
    ours = [unit.key.encode() for unit in units_of("filters", models=f"{folder}/model.py:Large")]
    assert set(keys()) < set(ours)
    with (folder / "copy/experiments/filters/enn.py").open("a") as source:
        source.write("EDITED = True\n")
    assert set(keys()).isdisjoint(ours)


@pytest.mark.parametrize(
    ("study", "option", "address", "column", "old", "new"),
    [
        ("noise-impact", "--model", "model.py:Large", "classifier", "3.0", "2.0"),
        ("filters", "--filter", "sampler.py:sampler", "filter", "2.0", "2.8"),
    ],
)
def test_an_edit_changes_the_result_in_the_same_folder(
    cli, folder, study, option, address, column, old, new
):
    data, seen = write(simulated(), folder), []
    for _ in range(2):
        result = cli(
            *("experiments", "run", study, option, f"mine={folder / address}", "--data", data),
            *("--baselines", "NB", "--no-controls", "--out", folder / "out", "--jobs", 2),
        )
        assert result.exit_code == 0, result.output
        assert "mine" in set(pd.read_csv(folder / "out" / study / "summary.csv")[column])
        seen.append(pd.read_csv(folder / "out" / study / "scores.csv")["mcc"].sum())
        source = folder / address.partition(":")[0]
        source.write_text(source.read_text().replace(old, new))
    assert seen[0] != seen[1]


def test_dask_workers_need_none_of_the_users_files(folder):
    distributed = pytest.importorskip("distributed")
    given = {"models": f"{folder}/model.py:large", "filters": f"{folder}/sampler.py:sampler"}
    units = units_of("filters", baselines="none", **given)
    expected = scores("filters", baselines="none", **given)
    for file in folder.glob("*.py"):
        file.unlink()
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(folder),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        open_storage(folder) as storage,
    ):
        runner.compute(units, storage, scheduler=cluster.scheduler_address)
        pd.testing.assert_frame_equal(storage.table([(u.key, {}) for u in units]), expected)


def test_a_library_object_scores_as_its_built_in_twin():
    models, filters = "own=sklearn.linear_model:LogisticRegression", EditedNearestNeighbours()
    rows = scores("filters", models=models, filters={"theirs": filters}, baselines="LR,ENN")
    groups = rows.groupby(["treatment", "classifier"])
    first, *rest = (g.drop(columns=["treatment", "classifier"]).to_dict("list") for _, g in groups)
    assert rest == [first] * 3


def test_an_unseeded_model_gives_one_result():
    given = {"models": {"trees": ExtraTreesClassifier(3)}, "baselines": "none", "balancers": "none"}
    pd.testing.assert_frame_equal(scores("noisy", **given), scores("noisy", **given))


def test_a_sampler_that_names_no_rows_is_followed_by_their_values():
    def flip_and_drop(X, y):
        y[:3] ^= 1  # in place, which must not reach the other models
        return X[:-2][::-1], y[:-2][::-1]

    filters = {"mine": FunctionSampler(func=flip_and_drop)}
    rows = scores("filters", filters=filters, baselines="NB", balancers="none")
    assert list(rows["flagged"]) == [5, 5]


def test_baselines_narrow_each_kind_but_never_empty_it():
    alone = Lineup.of({"mine": LogisticRegression}, baselines="none")
    assert list(alone.classifiers) == ["mine"] and alone.filters == FILTERS
    few = Lineup.of({"mine": LogisticRegression}, baselines=["rf, LR", "IPF"], balancers="RUS")
    assert [*few.classifiers, *few.filters, *few.balancers] == [
        *("LR", "RF", "mine", "IPF", "none", "RUS")
    ]


@pytest.mark.parametrize(
    ("source", "address", "message"),
    [
        ("", "LR", "chosen with --baselines"),
        ("", "absent.py:Model", "no file absent.py"),
        ("", "absent_module:Model", "ModuleNotFoundError"),
        ("", "m.py:Model", "m.py defines no Model"),
        ("Model = 1", "m.py:Model", "has no method fit"),
        ("\n1 / 0", "m.py:Model", r"m\.py, line 2: ZeroDivisionError"),
        ("def (", "m.py:Model", "SyntaxError"),
        ("", "LR=sklearn.svm:SVC", "'LR' is taken"),
        ("", "sklearn.linear_model:Ridge", "must return 0 or 1"),
        ("from sklearn.svm import SVC\nm = SVC(C=-1)", "m.py:m", "model m failed.*'C' parameter"),
    ],
)
def test_mistakes_name_their_cause(source, address, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.py").write_text(source)
    with pytest.raises(InputError, match=message):
        scores("noisy", models=address, baselines="none")


def test_predictions_give_back_the_scores(tmp_path):
    from sklearn.metrics import average_precision_score, matthews_corrcoef

    data, out = simulated(), tmp_path / "out"
    options = {"baselines": "LR", "balancers": "none", "predictions": True, "jobs": 1}
    experiments.run("noise-impact", data=write(data, tmp_path), out=out, **options)
    files = pd.read_csv(out / "noise-impact/predictions.csv").query("treatment == 'noisy'")
    by_path = files.set_index("path").loc[list(data.ids)]
    assert np.array_equal(by_path[["defective", "lines"]].T, [data.clean, data.metrics[:, 0]])
    rows = pd.read_csv(out / "noise-impact/scores.csv").query("treatment == 'noisy'")
    for row, (_, own) in zip(rows.itertuples(), files.groupby("fold"), strict=True):
        assert row.mcc == pytest.approx(matthews_corrcoef(own["defective"], own["predicted"]))
        area = average_precision_score(own["defective"], own["risk"])
        assert row.average_precision == pytest.approx(area)
