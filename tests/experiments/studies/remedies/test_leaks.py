"""No choice that affects a project's score may see its clean labels, or any label of a test row."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import labeling
import miner
from experiments.datasets import mined_datasets
from experiments.datasets.identity import families
from experiments.engine.folds import Fold, make_folds
from experiments.engine.study import Inputs
from experiments.settings import Settings
from experiments.studies.remedies import projects
from experiments.studies.remedies.borrowing import our_predictions
from experiments.studies.remedies.git_labels import under_git_labels
from experiments.studies.remedies.projects import lenders
from experiments.studies.remedies.study import plan
from experiments.studies.remedies.transfer import learn_transfer
from fixtures.simulation import KEY, simulate


def scrambled(dataset):
    earlier = dataset.previous and scrambled(dataset.previous)
    return replace(
        dataset, clean=np.random.default_rng(0).permutation(dataset.clean), previous=earlier
    )


def predictions(datasets, project, validation):
    """Every risk and flag that the planned units give a project's files."""
    parts = plan(Inputs(datasets, Settings(validation=validation, predictions=True))).parts
    return np.concatenate(
        [
            row["per_file"][column]
            for unit in (*parts["ours"], *parts["other projects"])
            if all(other.project != project for other in unit.arguments[1])
            for row in unit.function(*unit.arguments)
            for column in ("risk", "predicted")
        ]
    )


@pytest.mark.parametrize("validation", ["cross-validation", "next-release"])
def test_scrambling_a_projects_clean_labels_moves_none_of_its_predictions(simulated, validation):
    first = simulated("own", "1.0")
    own = [first, simulated("own", "2.0").following(first)]
    a, b = simulated("a"), simulated("b")
    before = predictions([*own, a, b], "own", validation)
    assert np.array_equal(before, predictions([*map(scrambled, own), a, b], "own", validation))
    # The control: other projects' clean labels do move them.
    assert not np.allclose(before, predictions([*own, scrambled(a), b], "own", validation))


def test_the_test_rows_noisy_labels_move_no_prediction(simulated):
    own, transfer = simulated("own"), learn_transfer([simulated("a")])
    fold = make_folds([own], Settings())[0][0]
    flipped = replace(own, noisy=own.noisy ^ np.isin(np.arange(len(own)), fold.test_rows))
    moved = replace(fold, source=flipped, target=flipped)
    before, after = (our_predictions(each, transfer) for each in (fold, moved))
    assert np.array_equal(before.ranking, after.ranking)


def test_a_project_under_another_name_lends_itself_nothing(simulated):
    mined = simulated("AMQ")
    published = replace(simulated("activemq", files=300), ids=simulated("AMQ", files=300).ids)
    planned = plan(Inputs([mined, published, simulated("amq")]))
    assert planned.facts["alone"] == ["AMQ-1.0", "activemq-1.0", "amq-1.0"]
    assert "activemq and AMQ count as one project" in " ".join(planned.notes)


def test_equal_line_numbers_do_not_make_two_projects_one(simulated):
    numbered = [replace(simulated(name), ids=tuple(map(str, range(200)))) for name in "ab"]
    assert families(numbered) == {"a": "a", "b": "b"}


def test_next_release_borrows_only_labels_that_were_known_by_then(simulated, tmp_path, monkeypatch):
    story, db = simulate(tmp_path, commits=600, issues=400, releases=3), tmp_path / "defects.db"
    miner.fetch(KEY, db, repo=story.repo, issues=story.issues_file, metrics="process")
    mined, listed = mined_datasets(db)[0], labeling.diff(db)
    # Another project's release comes out a hundred days after the simulated one's second.
    own, day = simulated("own"), pd.Timestamp(listed["date"][1]) + pd.Timedelta(days=100)
    added = pd.DataFrame([{"project": "own", "release": "1.0", "date": str(day.date())}])
    monkeypatch.setattr(projects, "overview", lambda *selection: pd.concat([listed, added]))

    inputs = Inputs([*mined, own], Settings(validation="next-release"), db)
    lent = lenders([own], inputs, families(inputs.datasets))[own]
    assert len(mined) == 3
    assert [dataset.name for dataset in lent] == [dataset.name for dataset in mined[:2]]
    for then, now in ((lent[1].noisy, mined[1].noisy), (lent[1].clean, mined[1].clean)):
        assert not (then & ~now).any()
        assert then.sum() < now.sum()


def test_git_labels_trace_keyword_fixes_and_train_only_on_what_was_known(story):
    lines = [f"int a{n} = {n};" for n in range(9)]
    story.commit("Start", write=dict.fromkeys(["A.java", "B.java", "C.java"], "\n".join(lines)))
    story.release("1.0")
    story.commit("Fix an overflow", write={"A.java": "\n".join(["int a0 = 7;", *lines[1:]])})
    story.commit("Fix a comment", write={"C.java": "\n".join(["// note", *lines])})
    story.release("1.1")
    story.issue(1, "1.0", "1.1")
    story.commit("P-1: no keyword", edit=["C.java"])
    story.commit("Fix a crash", write={"B.java": "\n".join(["int a0 = 8;", *lines[1:]])})
    story.follow_up()
    story.fetch()
    inputs = Inputs([], Settings(validation="next-release"), story.db)
    old, new = mined_datasets(story.db, settings=inputs.settings)[0]
    rows = np.arange(3)
    within, across = under_git_labels(
        [Fold(old, old, rows, rows, 1, 1, 0), Fold(new.previous, new, rows, rows, 1, 1, 0)], inputs
    )
    assert list(within.source.noisy) == [True, True, False]
    assert list(across.source.noisy) == [True, False, False]
    assert list(across.target.noisy) == [False, True, False]
