import gc

import pytest

from miner.code import COLUMNS, measure, methods


def known(path, source):
    measured = measure(path, source)
    values = zip(COLUMNS, measured.values, strict=True)
    return {name: value for name, value in values if value is not None}, measured.problem


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", b"# caf\xe9\ndef f(a):\n    return 1 if a and b else 2\n\ndef g():\n    pass\n"),
        ("A.C", b"// c\rint f(int a) {\r  return a && b ? 1 : 2; }\r\rvoid g() {\r}\r"),
    ],
)
def test_nine_columns_and_nothing_else(path, source):
    assert known(path, source) == (
        {
            "CountLine": 6,
            "CountLineBlank": 1,
            "CountLineCode": 4,
            "AvgLine": 2,
            "AvgLineCode": 2,
            "CountDeclFunction": 2,
            "SumCyclomaticStrict": 4,
            "AvgCyclomaticStrict": 2,
            "MaxCyclomaticStrict": 3,
        },
        "",
    )


@pytest.mark.parametrize(
    ("path", "source", "problem"),
    [
        ("a.hs", b"f x = x\n", "no parser for .hs"),
        ("a.c", b"{(a" * 20_000 + b"\n", "brackets nested more than 1,000 deep"),
        ("a.js", b"a=function(){" * 990 + b"\n", "syntax error near line 1"),
    ],
    ids=["language", "depth", "failure"],
)
def test_half_counts_are_never_given(path, source, problem):
    assert known(path, source) == ({"CountLine": 1, "CountLineBlank": 0}, problem)


def test_repeated_signatures_are_numbered():
    found = methods("a.pyw", b"def f(a, b):\n    return a or b\n\ndef f(a, b):\n    pass")
    assert [m[:4] for m in found] == [("f", "f(a,b)", 1, 2), ("f", "f(a,b)#2", 4, 5)]
    assert [value for value in found[0].values if value is not None] == [2, 2, 2, 2]
    assert methods("a.hs", b"f x = x\n") == []


def test_measuring_leaves_no_cycle_that_would_keep_a_syntax_tree():
    code = b"int f(int a) {\n  if (a) return 1;\n  return 0;\n}\n"
    measure("first.c", code)
    gc.collect()
    measure("second.c", code)
    assert gc.collect() == 0
