from dataclasses import replace

import numpy as np
import pytest

from experiments.datasets.dataset import Mark
from experiments.studies.noise import filtering, impact, profile
from experiments.studies.noise.sweeping import without_sweeping
from tests.experiments.samples import simulated


def swept(fixes=None, size=200):
    """The noisy labels are right, but for one commit that marks the 90 smallest files."""
    dataset = simulated(size)
    small = tuple(np.argsort(dataset.metrics[:, 0])[:90])
    marks = [Mark("noisy", "f" * 40, "Fix the licence headers", small)]
    for side, count in (("noisy", fixes), ("clean", None)):
        rows = np.flatnonzero(dataset.clean)[:count]
        marks += [Mark(side, f"{row:040}", "Fix a bug", (row,)) for row in rows]
    noisy = np.isin(range(size), [row for m in marks if m.side == "noisy" for row in m.rows])
    return replace(dataset, noisy=noisy, marks=tuple(marks))


def test_a_file_that_another_commit_marks_stays_defective_in_the_training_release_too():
    dataset = swept()
    also = Mark("noisy", "e" * 40, "Fix a small file", dataset.marks[0].rows[:1])
    dataset = replace(dataset, marks=(*dataset.marks, also))
    found = without_sweeping(dataset.following(dataset))
    for one in (found, found.previous):
        assert np.flatnonzero(one.noisy != one.clean).tolist() == list(also.rows)
        assert (one.clean == dataset.clean).all()


@pytest.mark.parametrize(("files", "others"), [(19, 0), (20, 61)])
def test_a_commit_that_is_small_or_one_of_many_is_not_sweeping(files, others):
    marks = [Mark("noisy", "a", "", tuple(range(files)))]
    marks += [Mark("noisy", str(row), "", (row,)) for row in range(files, files + others)]
    dataset = replace(simulated(), noisy=np.arange(120) < files + others, marks=tuple(marks))
    assert without_sweeping(dataset).digest == dataset.digest


def test_a_loss_that_one_commit_causes_goes_with_it_and_the_answer_says_so(findings):
    found = findings(impact.STUDY, [swept()])
    tables = {section.name: section.table for section in found.sections}
    commit = tables["commits"].iloc[0]
    assert (commit["marks"], commit["message"]) == (90, "Fix the licence headers")
    assert tables["without-sweeping"]["loss"].min() > 0.2
    assert set(tables["without-sweeping"]["loss without"]) == {0}
    assert "Without sweeping commits" in found.answer and "to 0.000" in found.answer
    assert "one commit marks 90 of" in findings(profile.STUDY, [swept()]).answer


def test_the_answer_on_filters_has_the_winner_without_sweeping_commits_too(findings):
    found = findings(filtering.STUDY, [swept()])
    table = next(section.table for section in found.sections if section.name == "without-sweeping")
    best = table[table["filter"] != "all together"].nlargest(1, "gain without").iloc[0]
    said = found.answer.partition("Without sweeping commits")[2]
    assert best["filter"] in said and f"{best['gain without']:.3f}".replace("-", "−") in said
    assert ("no filter clearly helps" in said) != (best["clear"] and best["gain without"] > 0)


def test_one_release_has_one_interval_for_each_comparison(findings):
    found = findings(filtering.STUDY, [swept()])
    tables = {section.name: section.table for section in found.sections}
    whole = tables["table-3"].query("metric == 'MCC'").set_index("filter")["low"]
    assert tables["releases"]["low"].tolist() == whole[tables["releases"]["filter"]].tolist()
    assert tables["without-sweeping"]["filter"].is_unique


def test_a_release_that_rests_on_one_commit_alone_is_said_to(findings):
    assert "no release has enough defective" in findings(impact.STUDY, [swept(fixes=2)]).answer
