"""Which methods and lines a fix shows to be defective, in several languages."""

import pytest

import labeling
from labeling.judging.rules import Rules
from miner.common.errors import InputError


def labelled(story, before, after, **options):
    """The defective files, methods (by signature) and lines of 1.0, and all of its methods."""
    story.commit("Start", before)
    story.release("1.0")
    story.issue(1, "1.0")
    for number, files in enumerate(after, 1):
        story.commit("Fix P-1" if number == len(after) else "Work", files)
    story.fetch()
    methods = labeling.export(db=story.db, level="method", **options)
    lines = labeling.export(db=story.db, level="line", **options)
    return (
        sorted(story.defective("1.0", **options)),
        list(methods["signature"][methods["affected_bugs"] > 0]),
        list(lines["line"]),
        list(methods["signature"]),
    )


def test_edges_of_methods(story):
    old = "def a():\n    one()\n\n\ndef b():\n    two()\n\n\ndef c():\n    three()\n"
    new = old.replace("one()\n", "one()\n    more()\n").replace("def c", "@locked\ndef c")
    new = new.replace("def b", "def added():\n    pass\n\n\ndef b")
    assert labelled(story, {"a.py": old}, [{"a.py": new}])[1] == ["a()", "c()"]


def test_methods_that_share_a_signature_are_told_apart_by_their_lines(story):
    form = "if {0}:\n    def load():\n        return read({0})\n".format
    old, later = form("linux") + form("windows"), form("mac") + form("linux") + form("windows")
    fixed = later.replace("read(linux)", "read(linux, 1)")
    assert labelled(story, {"a.py": old}, [{"a.py": later}, {"a.py": fixed}])[1] == ["load()"]


def method(name, value=0):
    return (
        f"  int {name}() {{\n    prepareThe{name}();\n    return the{name}Rate + {value};\n  }}\n"
    )


def java(name, *methods):
    return {f"{name}.java": f"class {name} {{\n{''.join(methods)}}}\n"}


def test_what_is_only_moved_is_not_defective(story):
    label, total, tax, fee, tip = map(method, ["Label", "Total", "Tax", "Fee", "Tip"])
    before = java("Till", label, total, tax) | java("Bill", fee, tip)
    after = java("Till", method("Total", 1), label) | java("Bill", tip, fee) | java("New", tax)
    assert labelled(story, before, [after])[:3] == (["Till.java"], ["Till.Total()"], [8])


def test_order_is_the_fault_if_nothing_else_changes(story):
    steps = [
        "closeTheTillForTheNight();\n",
        "countTheMoneyInTheTill();\n",
        "writeDownTheTotal();\n",
    ]
    before, after = (
        java("Till", "void end() {\n", *order, "}\n") for order in (steps, [*steps[1:], steps[0]])
    )
    assert labelled(story, before, [after])[1:3] == (["Till.end()"], [3])


def rust(value, expected):
    test = f"#[test]\nfn works() {{\n    assert_eq!(rate(), {expected});\n}}\n"
    return f"fn rate() -> u8 {{\n    {value}\n}}\n{test}"


BEFORE = {"tax.rs": rust(1, 1), "bill.rs": rust("tax()", 1)}
AFTER = {"tax.rs": rust(2, 2), "bill.rs": rust("tax()", 2)}


def test_inline_tests_are_tests_at_every_level(story):
    assert labelled(story, BEFORE, [AFTER]) == (["tax.rs"], ["rate()"], [2], ["rate()"] * 2)


def test_inline_tests_can_be_kept(story):
    files, _, _, methods = labelled(story, BEFORE, [AFTER], rules=Rules(keep_tests=True))
    assert (files, methods) == (["bill.rs", "tax.rs"], ["rate()", "works()"] * 2)


def test_files_that_git_takes_for_binary_are_named_as_the_cause(story):
    story.commit("Start", {"Cart.cs": "int a = 1;\n".encode("utf-16")})
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", {"Cart.cs": "int a = 2;\n".encode("utf-16")})
    story.fetch()
    assert story.defective("1.0") == {"Cart.cs": 1}
    with pytest.raises(InputError, match="UTF-16"):
        labeling.trace(db=story.db)
