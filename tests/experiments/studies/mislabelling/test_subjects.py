import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from experiments.datasets import Dataset
from experiments.studies.mislabelling import randomness
from experiments.studies.mislabelling.subjects import ISSUE_METRICS, file_subjects, issue_subjects


def subjects(mislabelled, reporters, unlinked=0, reported_bug=True):
    size = len(mislabelled)
    issues = pd.DataFrame({"key": range(size), "created": range(size), "reporter": reporters})
    issues = issues.assign(reported_bug=reported_bug, mislabelled=mislabelled)
    counts = np.random.default_rng(0).poisson(3, (size, len(ISSUE_METRICS)))
    metrics = pd.DataFrame(counts, columns=list(ISSUE_METRICS)).assign(key=range(size))[unlinked:]
    files = metrics[["key"]].assign(path=metrics["key"] % 7)
    return issue_subjects("P", issues, metrics, files)


def bugs(*arguments, **options):
    return next(subjects(*arguments, **options))


def test_the_papers_protocol_seeks_one_kind_of_mistake_among_all_linked_issues():
    found = {
        (subject.kind, *subject.protocols): subject
        for subject in subjects([1, 0, 0, 1, 0], "ana", reported_bug=np.arange(5) < 3)
    }
    assert {key: s.table(s.mislabelled)[1].tolist() for key, s in found.items()} == {
        ("bug", "out-of-sample"): [1, 0, 0],
        ("bug", "paper"): [1, 0, 0, 0, 0],
        ("non-bug", "out-of-sample"): [1, 0],
        ("non-bug", "paper"): [0, 0, 0, 1, 0],
    }
    assert {found["bug", "paper"].permuted(seed)[:3].sum() for seed in range(10)} == {1}


def test_an_unlinked_issue_is_history_but_no_row():
    subject = bugs([True, False, False], "ana", unlinked=1)
    features, labels = subject.table(subject.mislabelled)
    assert not labels.any()
    assert features[:, subject.names.index("reporter tendency")] == pytest.approx(
        np.log1p([1, 0.5])
    )


def test_permuted_labels_get_the_tendencies_that_they_would_have_had():
    labels, reporters = np.arange(40) % 4 == 0, np.arange(40) % 4
    subject = bugs(labels, reporters)
    permuted = subject.permuted(1)
    assert permuted.sum() == 10
    assert (permuted != labels).any()
    afresh = bugs(permuted, reporters)
    assert (subject.table(permuted)[0] == afresh.table(afresh.mislabelled)[0]).all()


def test_random_mislabelling_is_called_non_random_no_more_often_than_the_level(fastest):
    runs = 60 if fastest == "sklearnex" else 8
    p = []
    for seed in range(runs):
        random = np.random.default_rng(seed)
        subject = bugs(random.random(80) < 0.3, random.integers(6, size=80))
        (row,) = randomness.verdict(subject, 19, seed, fastest)
        p.append(row["p"])
    assert sum(value <= 0.05 for value in p) <= binom.isf(0.01, runs, 0.05)
    assert np.mean(p) > 0.5 - 2.6 * np.sqrt(1 / 12 / runs)


def release(name, paths, clean, noisy):
    metrics = np.arange(len(paths), dtype=float)[:, None]
    return Dataset(
        "P", name, paths, ("size",), metrics, np.array(noisy, bool), np.array(clean, bool)
    )


def test_a_file_of_several_releases_is_one_row_of_each_class_and_the_rest_are_counted():
    first = release("1", ("a", "b", "c"), clean=[1, 0, 0], noisy=[0, 0, 1])
    second = release("2", ("a", "b", "c"), clean=[1, 1, 0], noisy=[0, 1, 1])
    notes = []
    defective, others = file_subjects([first, second], 0, notes)
    assert sorted(zip(defective.measured[:, 0].round(1), defective.mislabelled, strict=True)) == [
        (0, True),
        (0.7, False),
    ]
    assert others.mislabelled.tolist() == [False, True]
    assert "4 of 6 files" in notes[0]


def test_file_labels_are_permuted_within_their_release():
    clean = [0] * 20
    releases = [
        release(name, tuple(f"{name}/{n}" for n in range(20)), clean, np.arange(20) < wrong)
        for name, wrong in (("1", 3), ("2", 15))
    ]
    _, others = file_subjects(releases, 0, [])
    permuted = others.permuted(0)
    assert (permuted[:20].sum(), permuted[20:].sum()) == (3, 15)
    assert (permuted != others.mislabelled).any()
