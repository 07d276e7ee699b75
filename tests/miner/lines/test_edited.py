import pytest

from labeling.facts import Facts
from miner.code.moves import moved_lines
from miner.lines.edited import edited_code, only_moved
from miner.store.connection import connect
from miner.store.projects import one_project

DOCUMENTED = 'def f():\n    """Gives one.\n\n    {}\n    """\n    return 1\n'.format
TESTED = "fn f() {{}}\n#[test]\nfn g() {{\n    {}\n}}\n".format


@pytest.mark.parametrize(
    ("path", "before", "after", "counts"),
    [
        ("A.java", "a=1;\nb();\nc();\n", "  a = 1;\n// why\nimport x;\nd();\nb();\n", (1, 1)),
        ("a.c", "#define A 1\n*b = 1;\n", "#define A 2\n*b = 2;\n", (2, 2)),
        ("a.py", DOCUMENTED("a = 1"), DOCUMENTED("a = 2"), (0, 0)),
        ("a.rs", TESTED("a();"), TESTED("b();"), (0, 0)),
    ],
)
def test_only_the_products_code_is_counted(story, path, before, after, counts):
    story.commit("Start", {path: before})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {path: after})
    story.fetch()
    with connect(story.db) as db:
        lines = Facts(db, one_project(db, "P")).lines
        assert tuple(map(len, edited_code(lines, 1, lines.changes(1)[0]))) == counts


def test_a_moved_block_is_distinctive_and_counts_once():
    block = [b"if(isOpen(till)){", b"close(till,now);", b"}"]
    deleted = [dict(enumerate(block, 10)), dict(enumerate(block, 20)), {30: b"return;"}]
    assert moved_lines(deleted, [dict(enumerate(block, 1)), {5: b"return;"}]) == {10, 11, 12}


def test_a_line_that_moves_to_another_file_with_its_comment(story):
    line = "closeEveryTill(shop, now); // at night\n"
    story.commit("Start", {"A.java": f"open();\n{line}", "B.java": "count();\n"})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"A.java": "open();\n", "B.java": f"count();\n{line}"})
    story.fetch()
    with connect(story.db) as db:
        lines = Facts(db, one_project(db, "P")).lines
        assert only_moved(lines, 1, lines.changes(1)[0]) == {2}
