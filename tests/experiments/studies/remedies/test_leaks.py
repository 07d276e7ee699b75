"""No choice that affects a project's score may see its clean labels, or any label of a test row."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import labeling
import miner
from experiments.datasets import mined_datasets
from experiments.engine.folds import make_folds
from experiments.engine.study import Inputs
from experiments.settings import Settings
from experiments.studies.remedies import methods
from experiments.studies.remedies.projects import families, lenders
from experiments.studies.remedies.study import plan
from experiments.studies.remedies.transfer import learn_transfer
from fixtures.simulation import KEY, simulate


def scrambled(dataset):
    earlier = dataset.previous and scrambled(dataset.previous)
    return replace(
        dataset, clean=np.random.default_rng(0).permutation(dataset.clean), previous=earlier
    )


def predictions(datasets, project, validation):
    """What the planned units predict for a project: flags and probabilities, caught as scored."""
    caught = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(methods, "score", lambda truth, *predicted: caught.extend(predicted) or {})
        for unit in plan(Inputs(datasets, Settings(validation=validation))).parts["ours"]:
            if unit.arguments[0][0].target.project == project:
                unit.function(*unit.arguments)
    return np.concatenate(caught)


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
    after = methods.our_predictions(replace(fold, source=flipped, target=flipped), transfer)
    assert np.array_equal(methods.our_predictions(fold, transfer), after)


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
    monkeypatch.setattr(labeling, "diff", lambda **selection: pd.concat([listed, added]))

    inputs = Inputs([*mined, own], Settings(validation="next-release"), db)
    lent = lenders([own], inputs, families(inputs.datasets))[own]
    assert len(mined) == 3
    assert [dataset.name for dataset in lent] == [dataset.name for dataset in mined[:2]]
    for then, now in ((lent[1].noisy, mined[1].noisy), (lent[1].clean, mined[1].clean)):
        assert not (then & ~now).any()
        assert then.sum() < now.sum()
