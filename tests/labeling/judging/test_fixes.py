"""Which of a commit's files are part of the fix."""

import json

import pytest

import labeling
from labeling import Rules

CART = 'import b.B;\nimport a.A;\nclass Cart {\n  String name = "a b";\n}\n'


@pytest.mark.parametrize(
    ("old", "new", "is_fix"),
    [
        ("  String", "\tString", False),
        ("\n", "\r\n", False),
        ("class", "/** A cart. */\nclass", False),
        ("import b.B;\nimport a.A;", "import a.A;\nimport b.B;", False),
        ("import a.A;", "import other.A;", True),
        ('"a b"', '"a  b"', True),
    ],
)
def test_cosmetic_change_labels_only_by_the_heuristic(story, old, new, is_fix):
    story.commit("Start", {"Cart.java": CART})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"Cart.java": CART.replace(old, new)})
    story.fetch()
    assert bool(story.defective("1.0")) == is_fix
    assert story.defective("1.0", "heuristic")
    assert story.defective("1.0", rules=Rules(count_cosmetic=True))


def test_sweeping_change_is_measured_in_files_of_code(story):
    most = Rules().max_files
    paths, tests = ([f"{folder}/F{n}.java" for n in range(most + 1)] for folder in ("src", "test"))
    story.commit("Start", add=paths + tests)
    story.release("1.0")
    story.issue(1, "1.0")
    story.issue(2, "1.0")
    story.commit("Fix P-1: rename the package", edit=paths)
    commented = {paths[-1]: story.text(paths[-1]) + "// A note.\n"}
    story.commit("Fix P-2", commented, edit=paths[:-1] + tests)
    story.fetch()
    assert story.defective("1.0") == dict.fromkeys(paths[:-1], 1)
    assert story.defective("1.0", rules=Rules(max_files=0))[paths[0]] == 2
    assert set(story.defective("1.0", "heuristic").values()) == {2}


@pytest.mark.parametrize(("step", "is_sweep"), [(5, True), (3, False)])
def test_sweep_in_steps_against_a_fix_that_returns_to_its_files(story, step, is_sweep):
    paths = [f"F{n}.java" for n in range(15)]
    story.commit("Start", add=[*paths, "Faulty.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    for start in range(0, 15, step):
        story.commit("P-1", edit=paths[start : start + 5])
    story.commit("P-1", edit=["Faulty.java"])
    story.fetch()
    found = story.defective("1.0", rules=Rules(max_files=10))
    assert set(found) == {"Faulty.java", *([] if is_sweep else paths)}


def test_auxiliary_code_and_other_languages(story):
    story.commit("Start", add=["A.java", "vendor/lib/B.java", "c.clj"])
    story.release("1.0")
    story.issue(1)
    story.commit("P-1", edit=["A.java"])
    story.fetch()

    def paths(rules):
        return labeling.export(story.db, rules=rules)["path"].tolist()

    assert paths(Rules()) == ["A.java", "c.clj"]
    assert paths(Rules.preset("yatish")) == ["A.java", "vendor/lib/B.java"]


def test_rules_stored_without_a_field_keep_their_meaning():
    first = (
        "keywords match require_key window window_start affected types estimate commits "
        "count_contained follow_renames count_moves keep_tests keep_excluded known_by"
    )

    def stored(rules):
        fields = json.loads(rules.to_json())
        return Rules.from_json(json.dumps({name: fields[name] for name in first.split()}))

    assert stored(Rules.preset("yatish")) == Rules.preset("yatish")
    old = stored(Rules())
    assert (old.count_cosmetic, old.max_files, old.follow_subtasks) == (True, 0, False)
    assert Rules.from_json(Rules().to_json()) == Rules()
