import pytest
from pydriller import Git

import labeling
from labeling.selection import selection
from miner.common.errors import InputError
from miner.git.repository import open_repository
from miner.lines.methods import edited_methods


@pytest.mark.parametrize("path", ["old/Cart.java", "Cart.java", "./old/Cart.java", "new/Cart.java"])
def test_chain_from_issue_to_method(every_cause, path):
    chain = labeling.explain(path, "1.0.0", every_cause.db)
    assert chain["labeling"].tolist() == ["heuristic", "affected"]
    for step in chain.itertuples():
        assert (step.path, step.defective, step.issue) == ("old/Cart.java", True, "P-1")
        assert step.commit == every_cause.hash(6)
        assert step.renames == f"{{old → new}}/Cart.java in {every_cause.hash(5)[:10]}"
        assert step.methods == "total"


def test_near_miss_names_the_rule(every_cause, cli):
    said = cli("labeling", "explain", "in_release.java", "--release", "1", "--db", every_cause.db)
    assert "Affected-version label: not defective" in said.stdout
    assert "Near miss: the release already contains the fix" in said.stdout


def test_verdicts_are_the_exported_labels(every_cause):
    for file in labeling.export(every_cause.db).itertuples():
        verdicts = labeling.explain(file.path, "1.0", every_cause.db).groupby("labeling")[
            "defective"
        ]
        assert verdicts.all().to_dict() == {
            "affected": file.affected_bugs > 0,
            "heuristic": file.heuristic_bugs > 0,
        }


@pytest.mark.parametrize(
    ("path", "release", "message"),
    [
        ("Kart.java", "1.0", "Did you mean old/Cart.java"),
        ("test/T.java", "1.0", "--keep-tests"),
        ("Cart.java", "7", "no release 7 among 1.0"),
    ],
)
def test_what_cannot_be_explained_says_why(every_cause, path, release, message):
    with pytest.raises(InputError, match=message):
        labeling.explain(path, release, every_cause.db)


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("a.py", "def kept():\n    return 1\n\n\ndef edited():\n    return {}\n{}"),
        (
            "A.java",
            "class A {{\n int kept() {{\n  return 1;\n }}\n"
            " int edited() {{\n  return {};\n }}\n{}}}\n",
        ),
    ],
)
def test_changed_methods_agree_with_pydriller(story, path, template):
    gone = "\n\ndef gone():\n    pass\n" if path == "a.py" else " void gone() {\n }\n"
    story.issue(1)
    story.commit("Start", {path: template.format(1, gone)})
    story.commit("P-1", {path: template.format(2, "")})
    story.fetch(issues="none")
    with selection(story.db, None) as [(facts, _)]:
        ours = edited_methods(facts.lines, 1, *facts.changes(1))
    with open_repository(str(story.repo), update=False) as scratch:
        [file] = Git(str(scratch.path)).get_commit(story.hash(2)).modified_files
        assert set(ours) == {method.name.rpartition("::")[2] for method in file.changed_methods}
    assert ours == ["edited", "gone"]
