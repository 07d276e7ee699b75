"""Where no bug lists a version, no command takes a column of zeros for the truth."""

import pytest

import labeling
from experiments.datasets import mined_datasets
from fixtures.story import Story
from miner.common.errors import InputError


def _told(folder):
    story = Story(folder)
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1)
    story.commit("P-1: fix a crash", edit=["A.java"])
    story.follow_up()
    return story


@pytest.fixture(scope="module", params=[{}, {"issues": "none"}])
def db(request, tmp_path_factory):
    story = _told(tmp_path_factory.mktemp("kinds"))
    story.fetch(**request.param)
    return story.db


def test_every_default_is_heuristic_and_traced(db):
    files = labeling.export(db)
    assert files.filter(like="_bugs").to_dict("list") == {
        "heuristic_bugs": [1, 0],
        "traced_bugs": [1, 0],
    }
    assert labeling.diff(db)[["heuristic", "traced", "noise_level"]].values.tolist() == [[1, 1, 0]]
    assert {"traced"} == {"traced", "affected"} & set(labeling.sweep(db))
    assert set(labeling.explain("A.java", "1.0", db)["labeling"]) == {"heuristic", "traced"}
    [dataset], _ = mined_datasets(db)
    assert dataset.clean.tolist() == [True, False]


@pytest.mark.parametrize("command", [labeling.export, labeling.diff, labeling.sweep])
def test_affected_labels_alone_are_refused(db, command):
    with pytest.raises(InputError, match="--labels heuristic,traced"):
        command(db, labels="affected")


def test_beside_others_they_are_left_out(tmp_path, caplog):
    story = _told(tmp_path)
    story.fetch()
    files = labeling.export(story.db, labels="affected,traced")
    assert list(files.filter(like="_bugs")) == ["traced_bugs"]
    assert "No bug of P lists a version" in caplog.text
