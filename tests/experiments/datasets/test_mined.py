import pytest

from experiments.datasets import mined_datasets
from experiments.settings import Settings

FILES = ["A.java", "B.java", "C.java"]


def defective(dataset, labeling):
    return [
        path for path, label in zip(dataset.ids, getattr(dataset, labeling), strict=True) if label
    ]


@pytest.mark.parametrize("named", [(), ("1.1",)])
def test_next_release_trains_only_on_labels_known_by_then(story, named):
    story.commit("Start", add=FILES)
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.commit("Tidy", edit=["C.java"])
    story.release("1.1")
    story.commit("Tidy again", edit=["C.java"])
    story.issue(2, "1.0", "1.1")
    story.commit("Fix P-2", edit=["B.java"])
    story.follow_up()
    story.fetch()
    settings = Settings(validation="next-release")
    *earlier, latest = mined_datasets(story.db, None, named, None, settings)[0]
    assert (latest.name, latest.previous.name) == ("P-1.1", "P-1.0")
    for labeling in ("noisy", "clean"):
        assert defective(latest.previous, labeling) == ["A.java"]
        assert defective(latest, labeling) == ["B.java"]
        assert all(defective(first, labeling) == FILES[:2] for first in earlier)


def test_a_first_look_takes_the_five_complete_releases_with_most_bugs(story):
    story.commit("Start", add=FILES)
    for minor in range(6):
        story.commit("Work", edit=["C.java"])
        story.release(f"1.{minor}")
        if minor != 2:
            story.issue(minor + 1, f"1.{minor}")
            story.commit(f"Fix P-{minor + 1}", edit=["A.java"])
    story.follow_up()
    story.release("2.0")
    story.fetch()
    datasets, notes = mined_datasets(story.db)
    assert [dataset.release for dataset in datasets] == ["1.0", "1.1", "1.3", "1.4", "1.5"]
    assert "P 2.0: left out" in notes[0] and "5 of 6" in notes[1]
    assert "churn" in datasets[0].columns
    assert not [name for name in datasets[0].columns if "bug" in name or name == "incomplete"]
    assert len(mined_datasets(story.db, settings=Settings(paper=True))[0]) == 6
