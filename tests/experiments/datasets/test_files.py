import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.datasets import Columns, is_published, read_datasets
from experiments.datasets.files import version_order
from experiments.engine.study import Inputs, Results
from experiments.models.preprocessing import preprocessor
from experiments.studies.noise import paper, profile
from miner.common.errors import InputError

HEAD = "File,loc,ratio,HeuBug,RealBug\n"


@pytest.fixture
def read(tmp_path):
    def read(text, columns=None, **selection):
        path = tmp_path / "demo-1.0.csv"
        path.write_text(text, encoding="utf-8")
        return read_datasets([path], columns, **selection)

    return read


def test_table_1_is_within_one_unit_of_the_papers_last_digit(real_data, monkeypatch):
    monkeypatch.setenv("DEFECTLAB_MIRROR", str(real_data))
    datasets, notes = read_datasets(["yatish"])
    assert is_published(datasets) and not is_published(datasets[1:]) and not notes
    assert {len(dataset.columns) for dataset in datasets} == {65}
    assert sum(dataset.previous is not None for dataset in datasets) == 32 - 9
    inputs = Inputs(datasets)
    results = Results({}, profile.STUDY.plan(inputs).facts, inputs.settings, True)
    for name, *ours in profile.STUDY.report(results).summary.itertuples(index=False):
        theirs = paper.TABLE_1[name]
        assert ours == pytest.approx(theirs, abs=1 if isinstance(theirs[0], int) else 0.01)


def test_label_counts_and_identifiers_never_become_features(read):
    (data,), notes = read(
        ",id,File,owner,serial,loc,bug_count,hits,HeuBug,HeuBugCount,RealBug,RealBugCount\n"
        "0,71,a,ann,1,10,4,2,TRUE,1,TRUE,2\n"
        "1,35,b,bob,2,30,0,0,TRUE,3,FALSE,0\n"
        "2,12,c,cy3,3,20,1,0,FALSE,0,FALSE,0\n"
    )
    assert data.columns == ("loc",) and data.ids == ("a", "b", "c")
    assert all(name in " ".join(notes) for name in ("owner", "serial", "hits", "bug_count"))


def test_an_export_gives_one_dataset_per_complete_release_in_version_order(read):
    datasets, notes = read(
        "project,release,path,loc,heuristic_bugs,affected_bugs,incomplete\n"
        "P,1.10,a,5,0,2,False\nP,1.9,a,7,3,0,False\nP,1.9,b,8,0,0,False\nP,2.0,a,1,0,0,True\n"
    )
    old, new = datasets
    assert (old.name, new.name, new.previous.name) == ("P-1.9", "P-1.10", "P-1.9")
    assert list(old.noisy) == [True, False] and list(new.clean) == [True]
    assert notes == ["P-2.0: left out, as it is marked incomplete."]


def test_named_columns_and_ignored_ones(read):
    text = "a,b,Guess,truth\n1,5,yes,0\n9,4,no,0\n"
    (data,), _ = read(text, Columns("guess", "Truth", ("B",)))
    assert data.columns == ("a",) and list(data.noisy) == [True, False]
    with pytest.raises(InputError, match="--noisy-column"):
        read(text)


def test_missing_values_are_counted_and_negative_ones_keep_their_sign(read):
    (data,), (note,) = read(HEAD + "a,-3,NA,1,0\nb,,0.5,0,0\n")
    assert np.isnan(data.metrics).tolist() == [[False, True], [True, False]]
    prepared = preprocessor().fit_transform(data.metrics)
    np.testing.assert_allclose(prepared, [[-np.log(4), np.log(1.5)]] * 2)
    assert "medians: 2 in demo-1.0" in note


def test_decimal_commas_are_read(read):
    (data,), _ = read("File;loc;ratio;HeuBug;RealBug\na;1200;0,25;1;0\nb;3;1,125;0;0\n")
    assert data.metrics.tolist() == [[1200, 0.25], [3, 1.125]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,1,2,0,0\nb,many,2,0,0", "line 3, column loc: 'many' is not a finite number"),
        ("a,1,inf,0,0\nb,1,2,0,0", "line 2, column ratio: 'inf'"),
        ("a,1,1e999,0,0", "column ratio: '1e999'"),
        ("a,1,5%,0,0", "column ratio: '5%'"),
        ('a,"1,200",0.5,0,0', "column loc: '1,200' could be read in two ways"),
        ('a,1.200,"0,5",0,0', "column loc: '1.200' could be read in two ways"),
        ("a,1,2,,0", "column HeuBug: '' is not a label"),
        ("a,1,2,0,0.7", "column RealBug: '0.7' is not a label"),
        ("a,1,2,0,-1", "column RealBug: '-1' is not a label"),
        ("a,1,2,0,0\na,3,4,0,0", "'a' is in demo-1.0 2 times"),
        ("a,1,2,0,0\nTotal,1,2,0,0", "row of totals"),
        ("", "no rows"),
    ],
)
def test_a_bad_cell_is_named(read, rows, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(HEAD + rows)


def test_an_unknown_release_is_an_error_not_an_empty_run(read):
    assert len(read(HEAD + "a,1,2,0,0", releases=["1.0.0"])[0]) == 1
    with pytest.raises(InputError, match="no release 3"):
        read(HEAD + "a,1,2,0,0", releases=["3"])


ORDER = ["1.3.0-incubating-beta-1", "1.3.0-beta2", "1.3-rc1", "1.3", "1_6_BETA_1", "1.9", "1.10"]
ORDER += ["2.0-SNAPSHOT", "2.0b1", "2.0"]


@given(st.permutations(ORDER))
def test_releases_sort_by_version(shuffled):
    assert sorted(shuffled, key=version_order) == ORDER
