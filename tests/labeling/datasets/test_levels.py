"""Methods and lines, against a planted bug."""

import io

import pandas as pd
import pytest

import labeling
from fixtures.story import Story
from miner.common.errors import InputError

CART = """class Cart {
  int total(int price) {
    int sum = price * count;
    return sum - discount;
  }
  void clear() {
    count = 0;
    log();
  }
  void add(Item item) {
    items.add(item);
    count++;
  }
  void add(Item item, int times) {
    count += times;
  }
}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Line 4 of 1.0 is wrong, and `clear` lacks a line. Both are moved before the fix."""
    story = Story(tmp_path_factory.mktemp("levels"))

    def edit(message, old, new, path="new/Cart.java", **how):
        assert old in story.text(path)
        story.commit(message, {path: story.text(path).replace(old, new, 1)}, **how)

    story.commit("Start", {"old/Cart.java": CART.replace("sum - discount", "sum")})
    story.release("0.9")
    edit("Discounts", "sum;", "sum - discount;", "old/Cart.java", by="Bob Ray <bob@example.org>")
    story.release("1.0")
    story.commit("Move", rename={"old/Cart.java": "new/Cart.java"})
    edit("Licence", "class", "// Free\n// software\nclass")
    edit("Indent", "    return sum", "\treturn  sum")
    edit("Name", "void clear()", "void empty()")
    edit("Round", "price * count", "round(price) * count")
    story.release("1.1")
    for number in (1, 2, 3, 4):
        story.issue(number, "1.0")
    edit("Fix P-1", "sum - discount;", "max(sum - discount, 0);")
    edit("Fix P-2", "    log();\n", "    items.clear();\n    log();\n")
    edit(
        "Fix P-3",
        "  void add(Item item, ",
        "  int size() {\n    return 1;\n  }\n  void add(Item item, ",
    )
    edit("Fix P-4", "round(price)", "floor(price)")
    story.follow_up()
    story.fetch()
    return story


def test_lines_are_numbered_in_the_release(shop, cli):
    done = cli("labeling", "export", "--db", shop.db, "--level", "line")
    assert done.stdout.splitlines() == [
        "project,release,path,line,issue",
        "P,1.0,old/Cart.java,4,P-1",
        "P,1.1,new/Cart.java,5,P-4",
        "P,1.1,new/Cart.java,6,P-1",
    ]
    affected = labeling.export(shop.db, level="line", labels="affected")
    assert affected[["release", "line"]].to_numpy().tolist() == [["1.0", 4]]


def test_line_that_a_release_has_as_a_backport_is_found(story):
    story.commit("Start", {"Cart.java": CART})
    story.branch("stable")
    brought = story.commit("Tax", {"Cart.java": CART.replace("log();", "tax(2);")})
    text = story.text("Cart.java")
    story.commit(f"Tax (cherry picked from commit {story.hash(brought)})",
                 {"Cart.java": f"// Stable\n{text}"}, on="stable")  # fmt: skip
    story.release("1.0", on="stable")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"Cart.java": text.replace("tax(2)", "tax(3)")})
    story.fetch()
    assert labeling.export(story.db, level="line")["line"].tolist() == [9]


def test_methods_have_their_own_bugs_and_changes(shop):
    methods = labeling.export(shop.db, releases=["1.0"], level="method").set_index("signature")
    assert methods["affected_bugs"].to_dict() == {
        "Cart.total(int)": 2,
        "Cart.clear()": 1,
        "Cart.add(Item)": 0,
        "Cart.add(Item,int)": 0,
    }
    columns = ["first_line", "last_line", "CountParameters", "commits", "churn"]
    columns += ["distinct_developers", "past_changes", "past_churn"]
    assert methods.loc["Cart.total(int)", columns].tolist() == [2, 5, 1, 1, 2, 2, 2, 6]
    assert methods.loc["Cart.add(Item,int)", columns].tolist() == [14, 16, 2, 0, 0, 1, 1, 3]


@pytest.mark.parametrize(
    ("level", "names"),
    [
        ("commit", ["p-commits.csv"]),
        ("line", ["p-0.9-lines.csv", "p-1.0-lines.csv", "p-1.1-lines.csv"]),
        ("method", ["p-0.9-methods.csv", "p-1.0-methods.csv", "p-1.1-methods.csv"]),
    ],
)
def test_each_level_has_files_of_its_own(shop, cli, tmp_path, level, names):
    command = "labeling", "export", "--db", shop.db, "--level", level
    assert [cli(*command, "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == names
    printed = pd.read_csv(io.StringIO(cli(*command).stdout))
    assert sum(len(pd.read_csv(tmp_path / name)) for name in names) == len(printed)


@pytest.mark.parametrize(
    "options",
    [
        {"level": "class"},
        {"level": "line", "layout": "yatish"},
        {"level": "commit", "labels": "affected"},
    ],
)
def test_what_a_level_cannot_give_is_refused(shop, options):
    with pytest.raises(InputError):
        labeling.export(shop.db, **options)


def test_file_that_was_binary_starts_anew(story):
    story.commit("Start", {"Cart.java": f"{CART}\0"})
    story.commit("Drop a stray byte", {"Cart.java": CART})
    story.release("1.0")
    story.fetch(issues="none")
    methods = labeling.export(story.db, level="method")
    assert methods[["past_changes", "past_churn"]].to_numpy().tolist()[:2] == [[1, 4], [1, 4]]
    assert labeling.export(story.db)["lines"].tolist() == [CART.count("\n")]
