import pytest

import labeling
from experiments.datasets import mined_datasets, read_datasets
from experiments.settings import Settings
from miner.common.errors import InputError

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
    for side in ("noisy", "clean"):
        assert defective(latest.previous, side) == ["A.java"]
        assert defective(latest, side) == ["B.java"]
        assert all(defective(first, side) == FILES[:2] for first in earlier)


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


def test_a_moved_file_keeps_its_identity_and_any_two_labelings_can_be_studied(story):
    story.commit("Start", add=FILES)
    story.release("1.0")
    story.commit("Move", rename={"A.java": "core/Renamed.java"})
    story.release("1.1")
    story.issue(1, "1.1")
    story.commit("Fix P-1", edit=["core/Renamed.java"])
    story.follow_up()
    story.fetch()
    settings = Settings(noisy="affected", clean="traced")
    old, new = mined_datasets(story.db, settings=settings)[0]
    assert old.identities[0] == new.identities[-1] and len(set(new.identities)) == 3
    assert defective(old, "noisy") == [] and defective(new, "noisy") == ["core/Renamed.java"]
    traced = labeling.export(story.db, labels="traced")["traced_bugs"] > 0
    assert [*old.clean, *new.clean] == list(traced)
    assert [(mark.side, mark.subject, mark.rows) for mark in new.marks] == [
        (side, "Fix P-1", (2,)) for side in ("noisy", "clean")
    ]


def test_a_first_look_passes_over_releases_that_cannot_be_tested(story):
    files = [f"F{n}.java" for n in range(14)]
    story.commit("Start", add=files)
    for minor in range(7):
        story.release(f"1.{minor}")
        # The last has the fewest bugs, but only its fixes have a keyword.
        verb, bugs = ("Fix", 5) if minor == 6 else ("Correct", 6)
        for n in range(bugs):
            story.issue(number := 10 * minor + n + 1, f"1.{minor}")
            story.commit(f"{verb} P-{number}", edit=[files[n]], day=200 * minor + 20 + n)
        story.commit("Notes", {"NOTES": str(minor)}, day=200 * (minor + 1))
    story.follow_up()
    story.fetch()
    releases = [dataset.release for dataset in mined_datasets(story.db)[0]]
    assert releases == ["1.0", "1.1", "1.2", "1.3", "1.6"]


def test_our_exports_of_other_levels_are_passed_over(story, cli, tmp_path):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.follow_up()
    story.fetch()
    out = tmp_path / "datasets"
    for level in ("commit", "method", "line"):
        cli("labeling", "export", "--db", story.db, "--level", level, "--out", out)
    with pytest.raises(InputError, match="a study needs files"):
        read_datasets([out])
    cli("labeling", "export", "--db", story.db, "--out", out)
    datasets, notes = read_datasets([out])
    assert [dataset.ids for dataset in datasets] == [("A.java", "B.java")]
    assert "passed over: 3" in notes[0]
