"""`--text` gives what git shows, from the database alone."""

import io
import json
import random

import pandas as pd
import pytest

import labeling
from fixtures.shown import diffs_by_file, shown_diffs, shown_text
from fixtures.story import Story, source
from labeling.datasets import texts
from miner.common import output

CART = """package shop;

// Sums prices, in €.
class Cart {
    int total() {
        return -1;
    }

    @Override
    public String toString() { return "a, \\"b\\""; }
}"""
LINES = ["int a;", "", "\tb();\r", "  c(); // é", "-- d", "++ e", "_f " + "long " * 30, "}"]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    story, draw = Story(tmp_path_factory.mktemp("texts")), random.Random(5)
    odd = {"Cart.java": CART, "Empty.java": "", "Blob.java": "\0\1", "README": "Read me\n"}
    story.commit("Start\n\nWith a body.", odd, add=["Old.java", "Gone.java", "a é.c"])
    for _ in range(25):
        text = "\n".join(draw.choices(LINES, k=draw.randrange(9))) + draw.choice(["", "\n"])
        story.commit("Churn", {"Churn.c": text})
    story.commit("Move", {"New.java": source("Old.java") + "more();"}, delete=["Old.java"])
    story.commit("Rename", rename={"a é.c": "b.c"}, delete=["Gone.java", "Blob.java"])
    story.commit("Mode", executable=["b.c"])
    story.release("1.0")
    for number, value in ((1, "0"), (2, "1")):
        story.issue(number, "1.0")
        story.commit(f"Fix P-{number}", {"Cart.java": CART.replace("-1", value)})
    story.fetch()
    return story


@pytest.mark.parametrize("level", ["file", "method", "line"])
def test_sources_equal_git(mined, level):
    rows = labeling.export(mined.db, level=level, text=True).to_dict("records")
    assert len(rows) > 1
    assert [row["text"] for row in rows] == [shown_text(mined.repo, "1.0", row) for row in rows]


def test_messages_and_diffs_equal_git(mined):
    for row in labeling.export(mined.db, level="commit", text=True).itertuples():
        assert row.message == mined.git("show", "-s", "--format=%B", row.commit).rstrip()
        shown = shown_diffs(mined.repo, row.commit)
        shown.pop("a/README b/README", None)
        assert diffs_by_file(row.diff) == shown


def test_every_line_of_code_has_one_row(mined):
    lines = labeling.export(mined.db, level="line", labels="affected", text=True)
    cart = lines[lines["path"] == "Cart.java"].set_index("line")
    assert list(cart.index) == [1, 4, 5, 6, 7, 9, 10, 11]
    assert cart.loc[6, "issue"].split()[0] == "P-1"
    assert lines["affected_bugs"].sum() == cart.loc[6, "affected_bugs"] > 0
    assert lines["incomplete"].all()
    assert "New.java" in set(lines["path"])


def test_long_tables_are_printed_in_pieces_that_join(mined, cli, monkeypatch):
    command = "labeling", "export", "--db", mined.db, "--level", "commit", "--text", "--format"
    whole = [cli(*command, form).stdout for form in ("csv", "json")]
    monkeypatch.setattr(output, "_BYTES_AT_ONCE", 700)
    monkeypatch.setattr(texts, "_PIECE", 500)
    assert [cli(*command, form).stdout for form in ("csv", "json")] == whole
    assert len(json.loads(whole[1])) == len(pd.read_csv(io.StringIO(whole[0]))) == 31


def test_parquet_in_pieces_equals_the_whole(mined, tmp_path, monkeypatch):
    whole = labeling.export(mined.db, level="commit", text=True)
    monkeypatch.setattr(texts, "_PIECE", 500)
    labeling.export_package(tmp_path, mined.db, level="commit", text=True, form="parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "p-commits.parquet"), whole)
