import pytest

from miner.lines.origins import Origins

BODY = "int total = price * count + shipping;\nreturn Math.round(total * rate) / 100;\n"
OTHER = "".join(f"int unrelated{n} = {n};\n" for n in range(12))


@pytest.fixture
def origin(story, line_history):
    """The number of the commit from which a line of the last commit's file comes."""

    def find(path, start):
        last = story.commit("P-1", edit=[path])
        story.issue(1)
        story.release("1.0")
        story.fetch()
        graph, lines = line_history(story.db)
        at = graph.position[story.hash(last)]
        text = lines.after(at, lines.changes(at)[0])
        [line] = [
            i for i, t in zip(text.ids, text.lines, strict=True) if t.strip().startswith(start)
        ]
        return lines.writer(Origins(graph, lines).origin(line)).commit + 1

    return find


@pytest.mark.parametrize(
    "later",
    [
        BODY.replace("\n", "\r\n"),
        BODY.replace("return", "\t  return").replace(" * ", "*"),
        BODY.replace("100;", "100; // in cents"),
        BODY.replace("rate) / 100", "rate)\n    / 100"),
        "if (ready) {\n" + BODY.replace("return", "  return").replace("int", "  int") + "}\n",
    ],
)
def test_through_cosmetic_edits(story, origin, later):
    story.commit("Write", {"A.java": BODY})
    story.commit("Tidy", {"A.java": later})
    assert origin("A.java", b"return") == 1


def test_real_edit_is_an_origin(story, origin):
    story.commit("Write", {"A.java": 'return "http://one";\n'})
    story.commit("Edit", {"A.java": 'return "http://two";\n'})
    assert origin("A.java", b"return") == 2


def test_through_a_move_to_another_file(story, origin):
    story.commit("Write", {"A.java": OTHER + BODY, "B.java": "class B {\n}\n"})
    story.commit("Move", {"A.java": OTHER, "B.java": f"class B {{\n{BODY}}}\n"})
    assert origin("B.java", b"return") == 1


def test_short_line_that_another_file_loses_is_not_moved(story, origin):
    story.commit("Write", {"A.java": OTHER + "return null;\n", "B.java": "class B {\n}\n"})
    story.commit("Edit", {"A.java": OTHER, "B.java": "class B {\nreturn null;\n}\n"})
    assert origin("B.java", b"return") == 2


def test_through_a_deletion_that_is_undone(story, origin):
    story.commit("Write", {"A.java": BODY})
    story.commit("Delete", delete=["A.java"])
    story.commit("Restore", {"A.java": BODY})
    assert origin("A.java", b"return") == 1
