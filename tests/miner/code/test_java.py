"""Java's metrics, on files small enough to count by eye."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.code import COLUMNS, MAX_BYTES, METHOD_COLUMNS, measure, methods

SHOP = b"""\
package shop;

import java.util.List;

/** A shop; see http://example.org. */
public class Shop {
    static int opened, closed;
    private String motto = "if (a && b) { /* ; */ // ?";

    public Shop() {
    }

    // Cheap things only.
    @Deprecated
    protected static int count(List<? extends Integer> prices) {
        int n = 0;

        for (int price : prices) {
            if (price > 0 && price < 9) { // in pence
                n++;
            }
        }
        return n > 9 ? 9 : n;
    }

    private Runnable task() {
        return new Runnable() {
            public void run() { while (opened > 0) opened--; }
        };
    }
}
"""


def metrics(source):
    measured = measure("A.java", source.encode() if isinstance(source, str) else source)
    assert measured.problem == ""
    return dict(zip(COLUMNS, measured.values, strict=True))


def method(body):
    return metrics(f"class A {{\n  int f() {{\n{body}\n  }}\n}}\n")


def test_every_column_of_a_file_counted_by_eye():
    # Its methods are Shop, count, task and run.
    assert metrics(SHOP) == {
        "CountLine": 31,
        "CountLineBlank": 6,
        "CountLineCode": 23,
        "CountLineComment": 3,
        "CountLineCodeDecl": 12,
        "CountLineCodeExe": 8,
        "RatioCommentToCode": 0.13,
        "AvgLine": (2 + 11 + 5 + 1) // 4,
        "AvgLineCode": (2 + 9 + 5 + 1) // 4,
        "AvgLineBlank": 0,
        "AvgLineComment": 0,
        "CountSemicolon": 9,
        "CountStmt": 18,
        "CountStmtDecl": 11,
        "CountStmtExe": 7,
        "CountDeclClass": 2,
        "CountDeclFunction": 4,
        "CountDeclMethod": 4,
        "CountDeclClassMethod": 1,
        "CountDeclInstanceMethod": 3,
        "CountDeclMethodPublic": 2,
        "CountDeclMethodProtected": 1,
        "CountDeclMethodDefault": 0,
        "CountDeclMethodPrivate": 1,
        "CountDeclClassVariable": 2,
        "CountDeclInstanceVariable": 1,
        "SumCyclomatic": 1 + 4 + 1 + 2,
        "AvgCyclomatic": 2,
        "MaxCyclomatic": 4,
        "SumCyclomaticModified": 8,
        "AvgCyclomaticModified": 2,
        "MaxCyclomaticModified": 4,
        "SumCyclomaticStrict": 9,
        "AvgCyclomaticStrict": 2,
        "MaxCyclomaticStrict": 5,
        "SumEssential": 4,
        "AvgEssential": 1,
        "MaxNesting_Min": 0,
        "MaxNesting_Mean": (3 + 3 + 2) / 7,
        "MaxNesting_Max": 2,
        "CountPath_Min": 1,
        "CountPath_Mean": (1 + 3 + 1 + 2) / 4,
        "CountPath_Max": 3,
    }


@pytest.mark.parametrize(
    ("body", "expected"),  # plain, modified, strict, essential, paths, nesting
    [
        ("if (a) x(); else if (b || c) y(); else z();", (3, 3, 4, 1, 3, 1)),
        ("if (a) x(); if (b) y(); if (c) z();", (4, 4, 4, 1, 8, 1)),
        ("if (a) return 1; x();", (2, 2, 2, 1, 2, 1)),
        ("if (a) return 1; if (b) return 2; x();", (3, 3, 3, 3, 3, 1)),
        ("while (a) { if (b) break; x(); }", (3, 3, 3, 3, 3, 2)),
        ("for (;a && b;) { if (b) continue; x(); }", (3, 3, 4, 3, 3, 2)),
        ("do { if (a) x(); } while (b);", (3, 3, 3, 1, 2, 2)),
        ("switch (a) { case 1: case 2: x(); break; case 3: default: y(); }", (4, 2, 4, 1, 2, 1)),
        ("switch (a) { case 1: x(); case 2: if (b) y(); }", (4, 3, 4, 1, 5, 2)),
        ("switch (a) { case 1 -> x(); case 2 -> { if (b) y(); } }", (4, 3, 4, 1, 4, 2)),
        ("return switch (a) { case 1 -> 2; default -> { yield 3; } };", (2, 2, 2, 1, 2, 1)),
        ("try { x(); } catch (A | B e) { } catch (C e) { } finally { y(); }", (3, 3, 3, 1, 3, 1)),
        ("try (R r = a ? b : c) { x(); }", (2, 2, 2, 1, 1, 1)),
        ("synchronized (a) { if (b) throw c; }", (2, 2, 2, 1, 2, 1)),
        ("run(() -> { if (a) return; if (b) return; });", (3, 3, 3, 1, 1, 1)),
        ("Map<?, ? super A> m = a ? super.m : null;", (2, 2, 2, 1, 1, 0)),
        ("""char c = '"', d = '\\'', e = '?'; if (a) s = "\\\\";""", (2, 2, 2, 1, 2, 1)),
        ('s = """\n if (a) "" \\""" // {\n """; if (a) x();', (2, 2, 2, 1, 2, 1)),
    ],
)
def test_control_flow(body, expected):
    found = method(body)
    names = "SumCyclomatic SumCyclomaticModified SumCyclomaticStrict SumEssential CountPath_Max"
    assert tuple(found[name] for name in [*names.split(), "MaxNesting_Max"]) == expected


def test_an_enum_has_two_implicit_methods_and_a_record_is_a_class():
    found = metrics("enum E {\n  A { }\n  ;\n  void f() { }\n  record R(int a) { R { } }\n}\n")
    names = ("CountDeclClass", "CountDeclFunction", "CountDeclMethod", "SumCyclomatic")
    assert [found[name] for name in names] == [3, 2, 4, 4]


@pytest.mark.parametrize(
    "body",
    [
        "Enumeration enum = e(); if (enum.more()) enum.next();",
        "Enumeration enum = e(); assert enum != null : 1; if (a) enum = null;",
        'if (a) assert(a, "old"); assert = 1; enum.next();',
    ],
)
def test_keywords_that_were_once_names(body):
    assert method(body)["SumCyclomatic"] == 2


@pytest.mark.parametrize(
    "saved",
    [
        SHOP.replace(b"\n", b"\r\n"),
        SHOP.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + SHOP + b"\x1a",
        SHOP.replace(b"price", "prïce".encode("latin-1")).replace(b"Cheap", b"\xff\0"),
        SHOP.replace(b"price", "価格".encode()),
        SHOP.replace(b"\n\n", b"\n\f\n"),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved):
    assert metrics(saved) == metrics(SHOP)


def test_an_unended_last_line_is_not_a_line_but_its_code_counts():
    found = metrics("class A {\n  void f() { if (a) x(); } }")
    assert (found["CountLine"], found["SumCyclomatic"]) == (1, 2)


def test_an_empty_file_has_zeros():
    assert set(metrics("").values()) == {0}


def test_very_deep_expressions_and_long_chains():
    assert method("return (a ? 1 : 2)" + " + b" * 30_000 + ";")["SumCyclomatic"] == 2
    assert method("return " + "(" * 20_000 + "a && b" + ")" * 20_000 + ";")["CountStmtExe"] == 1
    assert method("if (a) x(); else " * 3000 + ";")["SumCyclomatic"] == 3001
    assert method("return () -> {" * 2000 + "};" * 2000)["CountStmtExe"] == 2000


def test_path_counts_stop_at_their_cap():
    assert method("if (a) x();" * 29)["CountPath_Max"] == 2**29
    assert method("if (a) x();" * 2000)["CountPath_Mean"] == 999_999_999


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (b"class A {\n  void f() {\n    int = ;\n  }\n}\n", "Java syntax error near line 3"),
        (b"class A {\n  void f() {\n  }\n\n\n", "Java syntax error"),
        (b"class A {\n}\n/* never\n   closed\n\n", "Java syntax error"),
        (b'class A {\n  String s = "a;\n\n\n}\n', "Java syntax error"),
        (b"class A {\n\n" + b"{" * 6000 + b"}" * 6000 + b"\n\n}\n", "nested more than 5,000 deep"),
    ],
    ids=["statement", "brace", "comment", "string", "depth"],
)
def test_an_unparsed_file_keeps_its_line_counts_and_no_others(source, problem):
    limit = sys.getrecursionlimit()
    measured = measure("A.java", source)
    found = dict(zip(COLUMNS, measured.values, strict=True))
    assert problem in measured.problem
    assert (found["CountLine"], found["SumCyclomatic"], found["CountDeclClass"]) == (5, None, None)
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize(
    "source", [b" " * (MAX_BYTES + 1), "class A {}\n".encode("utf-16")], ids=len
)
def test_a_file_that_is_not_read_has_no_values(source):
    measured = measure("A.java", source)
    assert measured.problem and set(measured.values) == {None}


MEMBERS = [
    "int a;",
    "int[] b = {1}\n;",
    "// Of what follows.",
    "",
    "A() {\n  if (a) { x(); }\n}",
    "/** Doc.\n */\n@B({1}\n)\nstatic void f() {\n  while (a) {\n    if (b) return;\n  }\n}",
    "class B {\n  void g() {\n    for (;;) { }\n  }\n}",
    "enum E {\n  X {\n  }\n}",
    "static {\n  if (a) { if (b) { if (c) { } } }\n}",
    "Runnable r = () -> {\n  x();\n};",
    "}\nclass C {",
    "int c = 1;\nint d = f();",
    "public int p() {\n  a.b();\n\n  int c = 1;\n  if (c > 0)\n    c = 2;\n  return c;\n}",
    "public final static int q() {\n  for (int i = 0;\n    a.b();\n  ) { }\n}",
    "void r() {\n  x = new X() {\n    int e = 1;\n    void s() {\n      t();\n    }\n  };\n}",
    "public record R() {\n  static int u = 1;\n}",
    "/*\nvoid h() {\n  }\n*/",
    'String s = """\n  }\n""";',
]


HEADINGS = [
    "",
    "@B(A.class)\n",
    "package p;\nimport a.B;\nimport static a.C.*; //\nimport d.E;\n",
]


@given(st.lists(st.sampled_from(MEMBERS), max_size=8), st.sampled_from(HEADINGS))
def test_member_by_member_is_the_same_as_whole(members, annotation):
    body = "\n".join(members)

    cut = metrics(f"{annotation}class A {{\n{body}\n}}\n")
    # A class is not cut up if anything follows its opening brace on the line.
    whole = metrics(f"{annotation}class A {{ ;\n{body}\n}}\n")
    assert cut == whole | {"CountSemicolon": whole["CountSemicolon"] - 1}
    texts = (f"{annotation}class A {{{mark}\n{body}\n}}\n".encode() for mark in ("", " ;"))
    assert methods("A.java", next(texts)) == methods("A.java", next(texts))


@given(st.integers(0, len(SHOP)), st.integers(0, 40), st.binary(max_size=4))
def test_any_damage_gives_all_values_or_a_reason(at, length, junk):
    measured = measure("A.java", SHOP[:at] + junk + SHOP[at + length :])
    assert bool(measured.problem) == (None in measured.values)


def test_importing_the_columns_loads_no_parser():
    check = "import sys, miner.code; sys.exit(bool({'lizard', 'tree_sitter'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize(
    ("member", "cyclomatic"),
    [
        ("void f(String @A [] @B(1) ... names) { }", 1),
        ("int f(Object o) { return o instanceof a.Box<?>(a.Ball(int w)) ? w : 0; }", 2),
        ("void f(Object o) { switch (o) { case final String s when a -> { } default -> { } } }", 2),
        ("void f(Object o) { switch (o) { case Box _, Ball _ -> { } case null -> { } } }", 3),
        ("A(int a) { if (a < 0) throw new E(); super(a); }", 2),
        ("void f() { double \\u0061 = 09.5; }", 1),
        ("value record R() { void f() { } }", 1),
        ("void f() { long a = 0_10L; open: for (;;) { } }", 2),
    ],
)
def test_modern_java_is_measured(member, cyclomatic):
    found = metrics(f"import module java.base;\nclass A {{\n{member}\n}}\n")
    assert (found["CountDeclMethod"], found["SumCyclomatic"]) == (1, cyclomatic)


def test_methods_have_signatures_lines_and_values():
    found = methods("A.java", SHOP.replace(b"\n", b"\r\n"))
    assert [(m.signature, m.first) for m in found] == [
        ("Shop.Shop()", 10),
        ("Shop.count(List)", 14),
        ("Shop.task()", 26),
        ("Shop.task().Runnable.run()", 28),
    ]
    count = dict(zip(METHOD_COLUMNS, found[1].values, strict=True))
    assert (found[1].name, found[1].last) == ("count", 24)
    assert [count[n] for n in ("CountLineCode", "Cyclomatic", "CountParameters")] == [9, 4, 1]


def test_signatures_are_unique_and_ignore_names_and_annotations():
    source = """class Café {
        enum E { X { void f(final @A Map<K, V[]> [] a, int b[], T @B ... c) {} } }
        Object a = new R<>() { void é() {} }, b = new R() { void é() {} }; }"""
    assert [method.signature for method in methods("A.java", source.encode())] == [
        "Café.E.X.f(Map[],int[],T...)",
        "Café.R.é()",
        "Café.R.é()#2",
    ]
    assert methods("A.java", b"class A { void f( }") == []
