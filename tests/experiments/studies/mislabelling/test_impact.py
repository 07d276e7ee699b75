import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experiments.studies.mislabelling import impact
from experiments.studies.mislabelling.impact_report import _verdict, rank_shifts, ratios, summarise
from experiments.studies.mislabelling.releases import Release


def release(true_bug, reported_bug, changes, files):
    issues, paths = np.array(changes).T
    features = np.arange(files, dtype=float)[:, None]
    bugs = (np.array(labels, bool) for labels in (true_bug, reported_bug))
    return Release("P", "1", ("size",), features, *bugs, issues, paths)


def one_file_each(true_bug, reported_bug):
    return release(true_bug, reported_bug, [(n, n) for n in range(len(true_bug))], len(true_bug))


def test_each_kind_of_mistake_is_made_alone_and_another_bug_keeps_a_file_defective():
    # A bug, a missed bug, a false bug and a plain improvement.
    changes = [(0, 0), (1, 0), (1, 1), (2, 2), (3, 3)]
    story = release([1, 1, 0, 0], [1, 0, 1, 0], changes, files=5)
    assert story.defective(story.true_bug).tolist() == [1, 1, 0, 0, 0]
    assert story.realistic("defect").tolist() == [1, 1, 1, 0, 0]
    assert story.realistic("non-defect").tolist() == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(("kind", "bugs", "others"), [("defect", 10, 4), ("non-defect", 8, 0)])
def test_random_noise_makes_as_many_mistakes_of_the_same_kind(kind, bugs, others):
    number = np.arange(30)
    story = one_file_each(number < 10, (number >= 2) & (number < 14))
    draws = np.array([story.random(kind, seed) for seed in range(20)])
    assert set(draws[:, :10].sum(axis=1)) == {bugs}
    assert set(draws[:, 10:].sum(axis=1)) == {others}
    assert len(np.unique(draws, axis=0)) > 10


def test_matched_noise_flips_as_many_files_as_the_real_noise_though_other_issues_are_larger():
    changes = [(0, 0), (1, 1), (1, 2), *((2 + n // 6, n) for n in range(18))]
    story = release([1, 0, 0, 0, 0], [1, 1, 0, 0, 0], changes, files=20)
    draws = np.array([story.matched(seed) for seed in range(20)])
    assert draws[:, 0].all() and set(draws.sum(axis=1)) == {3}
    assert len(np.unique(draws, axis=0)) > 2
    assert max(story.random("defect", seed).sum() for seed in range(20)) == 7


def test_the_control_for_ranks_is_another_forest_of_the_clean_labels(fastest):
    random = np.random.default_rng(0)
    bugs = random.random(100) < 0.3
    story = replace(one_file_each(bugs, bugs), features=random.random((100, 1)))
    scores = scores_of(story, fastest).query(
        "tested_on == 'clean' and mislabelling != 'non-defect'"
    )
    auc = scores.pivot(index=["bootstrap", "protocol"], columns="noise", values="auc")
    assert auc["realistic"].equals(auc["clean"]) and not auc["reseeded"].equals(auc["clean"])
    assert not scores["flipped"].any()


def scores_of(story, backend):
    return pd.DataFrame(impact.models(story, range(3), 0, backend)).assign(project="P", release="1")


def test_planted_false_bugs_halve_precision_and_leave_recall(fastest):
    number = np.arange(400)
    scores = scores_of(one_file_each(number < 100, number < 200), fastest)
    found = summarise(ratios(scores)).set_index(["protocol", "mislabelling", "noise", "measure"])
    unseen = found["ratio"].sort_index()["out-of-sample"]
    assert unseen["defect", "realistic", "precision"] == pytest.approx(0.5, abs=0.1)
    assert unseen["defect", "realistic", "recall"] == pytest.approx(1, abs=0.05)
    assert unseen["defect", "reversed", "recall"] == pytest.approx(0.5, abs=0.1)
    assert (unseen["non-defect"] == 1).all()


def test_ratios_without_a_denominator_are_counted():
    rows = [
        {"bootstrap": number, "mislabelling": kind, "noise": noise, "recall": recall}
        for number, pair in enumerate([(0, 0), (0, 0.5), (0.5, 0.25), (0.25, 0.5), (math.nan, 1)])
        for kind, noise, recall in zip(
            ("none", "defect"), ("clean", "realistic"), pair, strict=True
        )
    ]
    scores = pd.DataFrame(rows).assign(
        project="P", release="1", protocol="paper", tested_on="clean"
    )
    summary = summarise(ratios(scores.assign(precision=1.0, f1=1.0, auc=1.0)))
    row = summary.set_index(["mislabelling", "noise", "measure"]).loc[
        "defect", "realistic", "recall"
    ]
    assert row["below_1"] == pytest.approx(1 / 3)
    assert row[["ratio", "high", "pairs", "undefined", "infinite"]].tolist() == [
        2,
        math.inf,
        5,
        2,
        1,
    ]


def test_a_fall_from_first_to_third_is_minus_two():
    rows = [
        {"mislabelling": kind, "noise": noise}
        | {f"importance of {name}": mean + jitter for name, mean in zip("abcd", means, strict=True)}
        for kind, noise, means in (
            ("none", "clean", [9, 6, 3, 0]),
            ("defect", "random", [3, 6, 9, 0]),
        )
        for jitter in (-0.1, 0, 0.1)
    ]
    scores = pd.DataFrame(rows).assign(
        project="P", release="1", protocol="paper", tested_on="clean"
    )
    assert rank_shifts(scores).set_index("metric")["shift"].to_dict() == {"a": -2, "b": 0, "c": 2}


@pytest.mark.parametrize(
    ("low", "high", "samples", "verdict"),
    [
        (0.5, 0.9, 100, "they clearly lower recall in P"),
        (1.1, 1.5, 100, "they clearly raise recall in P"),
        (0.5, 1.1, 100, "they make no clear difference"),
        (0.5, 0.9, 39, "there are too few samples"),
    ],
)
def test_a_change_is_clear_when_enough_ratios_leave_out_one(low, high, samples, verdict):
    pairs = pd.DataFrame({"ratio": np.linspace(low, high, samples)}).assign(
        project="P", mislabelling="defect", noise="realistic", protocol="paper", measure="recall"
    )
    assert _verdict(summarise(pairs)).startswith(verdict)


def test_a_first_look_prefers_releases_that_can_be_modelled():
    # Nine bugs in one file follow each of six releases, and one bug in five files the seventh.
    rows = [(release, f"P-{n}", "A.java", True) for release in "abcdef" for n in range(9)]
    rows += [("g", "P-9", f"F{n}.java", True) for n in range(5)]
    fixes = pd.DataFrame(rows, columns=["release", "issue_key", "path", "true_bug"])
    assert impact.first_look(fixes, list("abcdefg")) == list("abcdg")
