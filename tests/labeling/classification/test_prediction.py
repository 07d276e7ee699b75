"""Predicted types, on a simulated project whose titles and fixes say plainly what they are."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

import labeling
from fixtures.story import Story, source
from labeling.classification.features import title_features
from labeling.classification.model import Example, refined, shipped, trained
from labeling.classification.review import import_verdicts, review_sheet, review_status
from labeling.classification.truth import import_oracle, issue_types
from labeling.commands.types import types

BUGS = ["NullPointerException when the cart is empty", "Total is wrong if a price has no currency"]
OTHERS = ["Add support for gift cards", "Typo in the documentation"]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("types"))
    story.commit("Start", add=["Cart.java", "README"])
    story.release("1.0")
    for number, title in enumerate([*BUGS, *OTHERS], 1):
        story.issue(number, "1.0", summary=title)
    story.issue(5, kind="Task")
    story.commit("P-1 fix the NPE", edit=["Cart.java"])
    story.commit("P-2 fix the total", edit=["Cart.java"])
    story.commit("P-3 add gift cards", {"Gift.java": source("Gift", 300)}, edit=["Cart.java"])
    story.commit("P-4 reword", edit=["README"])
    story.fetch()
    return story


@pytest.fixture
def db(mined, tmp_path):
    return shutil.copy(mined.db, tmp_path)


def sheet(folder, text):
    (folder / "sheet.csv").write_text(f"key,verdict\n{text}\n")
    return folder / "sheet.csv"


def test_plain_cases_are_told_apart_and_never_enter_the_oracle(db, rows):
    found = types(db)
    assert list(found) == ["project", "issue", "reported", "p_bug"]
    assert found["issue"].tolist() == ["P-1", "P-2", "P-3", "P-4"]
    assert (found["p_bug"] > 0.5).tolist() == [True, True, False, False]
    stored = rows(db, "select issue_key, p_bug from predicted_types")
    assert dict(stored) == found.set_index("issue")["p_bug"].to_dict()
    assert issue_types(db)["true_bug"].isna().all()


def test_the_oracle_outranks_the_model_and_drops_its_stored_answers(db, rows, tmp_path):
    types(db)
    import_oracle(sheet(tmp_path, "P-1,task\nP-4,bug"), db)
    assert rows(db, "select * from predicted_types") == []
    assert types(db)["p_bug"].tolist()[::3] == [0, 1]
    assert rows(db, "select issue_key from predicted_types") == [("P-2",), ("P-3",)]


def test_a_busy_database_still_gets_its_answers(db, rows):
    with closing(sqlite3.connect(db)) as writer:
        writer.execute("begin immediate")
        assert len(types(db)) == 4
    assert rows(db, "select * from predicted_types") == []


def test_the_shipped_model_needs_no_scikit_learn(db):
    code = f"import sys, labeling.commands.types as t; t.types({db!r})\n"
    code += "print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_doubtful_bugs_come_first_and_stay_out_of_the_estimate(db, tmp_path):
    order = types(db).sort_values("p_bug")["issue"].tolist()
    assert review_sheet(db, size=3, doubtful=True)["key"].tolist() == order[:3]
    sample = set(review_sheet(db, size=3)["key"])
    before = review_status(db)
    doubtful = review_sheet(db, doubtful=True)["key"].tolist()
    assert doubtful == [key for key in order if key not in sample]
    import_verdicts(sheet(tmp_path, "\n".join(f"{key},task" for key in doubtful)), db, rater="ana")
    assert review_status(db).equals(before)
    assert review_sheet(db, doubtful=True).empty


def planted(project, count, seed=0):
    """Titles in which only "kaputt" means a bug."""
    random = Random(seed)
    answers = [random.random() < 0.5 for _ in range(count)]
    titles = [f"{project} cart {'kaputt' if bug else 'wunsch'}" for bug in answers]
    return [
        Example(project, title_features(t, True), a) for t, a in zip(titles, answers, strict=True)
    ]


def test_training_finds_a_planted_word_and_keeps_no_projects_own():
    model = trained(planted("ann", 60) + planted("ben", 60, seed=1))
    assert all((model.probability(e.features) > 0.5) == e.is_bug for e in planted("new", 20))
    assert not [name for name in model.weights if "ann" in name or "ben" in name]


def test_an_oracle_teaches_a_projects_own_words():
    own, unseen = planted("shop", 200), planted("shop", 40, seed=1)
    model = refined(shipped("types"), own, [e.features for e in unseen])
    assert all((model.probability(e.features) > 0.5) == e.is_bug for e in unseen)


def test_one_surprising_verdict_moves_the_model_only_a_little():
    issues = [title_features(title, True) for title in BUGS + OTHERS]
    model = refined(shipped("types"), [Example("P", issues[0], False)], issues[1:])
    for features in issues[1:]:
        assert model.probability(features) == pytest.approx(
            shipped("types").probability(features), abs=0.15
        )


def test_predicted_labels_keep_the_true_bugs_and_follow_the_oracle(db, rows, tmp_path):
    def labelled():
        labeling.build(db, rules=labeling.Rules(types="predicted"), name="model")
        return sorted(rows(db, query))

    query = "select issue_key from labels where labeling = 'model' and kind = 'affected'"
    assert labelled() == [("P-1",), ("P-2",)]
    import_oracle(sheet(tmp_path, "P-1,bug\nP-2,bug\nP-3,bug"), db)
    assert rows(db, query) == []
    assert labelled() == [("P-1",), ("P-2",), ("P-3",)]
