"""Which commits are fixes: by a project's own word, by plain chores, and by the shipped model."""

import subprocess
import sys
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import labeling
from fixtures.story import Story
from labeling.classification.fix_prediction import fix_probability, listed_files
from labeling.classification.model import shipped

FIXES = [
    "Fix a crash when the cart is empty",
    "SHOP-12: NullPointerException in Cart.total",
    "Totals are wrong if a price has no currency",
    "cart: avoid a deadlock on checkout\n\nTwo threads could take the locks in opposite order.",
    "Don't leak the connection when payment fails",
    "Prevent integer overflow in the stock count",
    'stock: check the limit first\n\nFixes: 0123456789ab ("stock: add limits")',
    "Fix the rounding of totals",
    "fix(css): warning is shown twice",
    "SHOP-3 Checkout hangs after a timeout",
]
OTHERS = [
    "Add support for gift cards",
    "SHOP-13: Make the currency configurable",
    "Rename Basket to Cart",
    "cart: simplify the loop",
    "Remove unused code",
    "Improve the performance of lookups",
    "Add discounts (#12)\n\n* add discounts\n\n* fix typo\n\n* fix a crash in the new code",
    "cart: add a method for subtotals\n\nFixes #9",
    "Update the copyright year",
    "Move the helpers to their own module",
]


@pytest.mark.parametrize("message", FIXES)
def test_the_shipped_weights_know_a_plain_fix(message):
    assert fix_probability(message) > 0.5


@pytest.mark.parametrize("message", OTHERS)
def test_the_shipped_weights_know_what_plainly_is_none(message):
    assert fix_probability(message) < 0.5


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("hotfix: totals", 1),
        ("fix(cart)!: add rounding", 1),
        ("[1.x] BUG: add rounding", 1),
        ("[BUGFIX] Add rounding", 1),
        ("🐛 Add rounding", 1),
        ("fix(build): add the hash to names", 1),
        ('cart: round totals\n\nFixes: 0123456789ab ("cart: add totals")', 1),
        ("fix: typo in a name, causing a NameError", 1),
        ("Fix flake8 E501 errors", 0),
        ("Fix a broken link in the docs", 0),
        ("feat: fix a crash in totals", 0),
        ("SHOP-1 refactor(cart): fix a crash", 0),
        (":sparkles: Fix a crash", 0),
        ("fix(deps): update all non-major dependencies", 0),
        ("fix(docs): wrong link", 0),
        ("fix: typo", 0),
        ("sync: fix clippy warnings (#7)", 0),
        ("Fix the failing tests on Windows", 0),
        ("Javadoc fixes", 0),
        ("fix: bump left-pad to 1.2", 0),
        ("Release 1.0.1\n\nFix a crash", 0),
    ],
)
def test_a_projects_own_word_and_plain_chores_come_first(subject, expected):
    assert fix_probability(subject) == expected


@pytest.mark.parametrize("subject", ["fix: comment parsing", "fix: test runner skips files"])
def test_a_product_may_itself_deal_in_comments_and_tests(subject):
    assert fix_probability(subject) == 1


def test_a_revert_is_not_judged_by_the_subject_that_it_quotes():
    assert fix_probability('Revert "Fix a crash"') == fix_probability('Revert "Add offers"')


def test_a_prefix_that_names_a_part_of_the_product_is_no_verdict():
    message = "perf: fix a crash when the buffer is full"
    assert fix_probability(message, listed_files(["src/cart.c"])) == 0
    assert fix_probability(message, listed_files(["tools/perf/top.c"])) > 0.5
    assert fix_probability("fix(lint): skip nulls", listed_files(["src/lint/rules.rs"])) == 1


@given(st.text(), st.sampled_from(["", "fix: ", "Fix ", "[", "a: ", "\n"]))
def test_any_message_has_a_probability(text, start):
    assert 0 <= fix_probability(start + text) <= 1


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("fixes"))
    story.commit("Fix the start", add=["A.java", "B.java", "test/ATest.java", "docs/conf.py"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.branch("topic")
    story.commit("Totals are wrong and crash the cart", edit=["A.java"], on="topic")
    story.commit("Merge the fix", {"A.java": story.text("A.java", "topic")}, merge="topic")
    story.commit("fix: a crash", edit=["test/ATest.java", "docs/conf.py"])
    story.commit("fix: a crash", {"B.java": story.text("B.java") + "// It cannot be null.\n"})
    story.commit("feat: P-1, a fix in name only", edit=["B.java"])
    story.fetch()
    return story


def test_only_a_change_to_the_products_code_is_a_fix(mined):
    found = labeling.fixes(mined.db)
    assert list(found) == ["project", "commit", "p_fix", "is_fix"]
    assert found["commit"].tolist() == [mined.hash(number) for number in (1, 2, 4, 5, 6)]
    assert found["is_fix"].tolist() == (found["p_fix"] >= 0.5).tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "path", "place"), [((), "A.java", 1), (("--fixes-by", "issues"), "B.java", 4)]
)
def test_the_command_and_the_labels_agree(mined, cli, options, path, place):
    rows = cli("labeling", "fixes", "--db", mined.db, "--format", "csv", *options).stdout.split()
    assert [at for at, row in enumerate(rows[1:]) if row.lower().endswith("true")] == [place]
    rules = labeling.Rules(fixes_by=options[-1] if options else "predicted")
    assert mined.defective("1.0", "traced", rules) == {path: 1}


def test_applying_the_model_needs_no_scikit_learn(mined):
    code = (
        f"import sys, labeling; labeling.fixes({str(mined.db)!r}); print('sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_table_of_messages_is_scored_without_a_database(tmp_path):
    (tmp_path / "answers.csv").write_text(
        "message,files,is_fix\nTotals crash the cart,src/a.c,1\nfix: totals,tests/a.c,0\n"
        "fix: totals,,1\nfeat: totals,,1\n"
    )
    scores = labeling.validate(tmp_path / "answers.csv", tmp_path / "none.db").set_index("method")
    assert scores.loc["predicted", ["precision", "recall"]].tolist() == [1, 2 / 3]
    assert scores.loc["keywords", ["precision", "recall"]].tolist() == [1 / 2, 1 / 3]


def test_a_table_of_hashes_is_scored_by_the_judge(mined, tmp_path):
    (tmp_path / "answers.csv").write_text(f"commit,is_fix\n{mined.hash(2)},1\n{mined.hash(6)},0\n")
    scores = labeling.validate(tmp_path / "answers.csv", mined.db).set_index("method")
    assert scores["f"].to_dict() == {"predicted": 1, "keywords": 0, "issues": 0}


def test_the_shipped_weights_give_their_scores_on_peoples_labels(real_data):
    scores = labeling.validate(real_data / "truth/fix-commits.csv").query("method == 'predicted'")
    assert (scores["f"] > 0.79).all()


def test_the_public_data_gives_the_shipped_weights(real_data, real_repos, tmp_path):
    from labeling.classification.fix_training import SOURCES, fitted, public_examples

    if not all((real_repos / f"{source.repository}.git").exists() for source in SOURCES.values()):
        pytest.skip("Some repositories of docs/fixes.md are missing")
    examples = public_examples(real_data, real_repos, tmp_path)
    model = fitted(examples)
    gaps = [
        abs(model.probability(example.features) - shipped("fixes").probability(example.features))
        for example in Random(0).sample(examples, 2000)
    ]
    assert sum(gaps) / len(gaps) < 0.01
