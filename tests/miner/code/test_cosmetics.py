from difflib import SequenceMatcher

import pytest

from miner.code.cosmetics import Effect, effect
from miner.code.edits import Hunk


def effect_of(ending, before, after):
    old, new = (text.encode().removesuffix(b"\n").split(b"\n") for text in (before, after))
    hunks = [
        Hunk(range(a + 1, b + 1), range(c + 1, d + 1), old[a:b], new[c:d])
        for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]
    return effect(old, new, hunks, f".{ending}")


@pytest.mark.parametrize(
    ("ending", "before", "after"),
    [
        ("java", "int a = 1;\n", "\tint a=1; // one\r\n"),
        ("java", "int a;\n", "\ufeffint a;\n"),
        ("java", "if (a) {\n  f(b, c);\n}\n", "if (a)\n{\n  f(b,\n    c); }"),
        ("java", "/*\nint a = 1;\n*/\nint b;\n", "/*\nint a = 2;\n*/\nint b;\n"),
        ("java", "import a.B;\nimport a.C;\nint a;\n", "import a.C;\n\nimport a.B;\nint a;\n"),
        ("py", "def f():\n  return g(1, 2)\n", "def f():\n    return g(1,\n  2)  # sum\n"),
        ("py", 'def f():\n """One.\n\n a = 1\n """\n', 'def f():\n """One.\n\n a = 2\n """\n'),
        ("py", "import b\nfrom a import d, c\n", "from a import (\n    c,\n    d,\n)\nimport b\n"),
        ("py", "a = 1 + 2\n", "a = 1 + \\\n    2\n"),
        ("go", 'import (\n\t"b"\n\t"a"\n)\n', 'import (\n\t"a"\n\t"b"\n)\n'),
        ("js", "f(a, b);\nif (a) { g() }\n", "f(\n  a,\n  b\n); /* x */\nif (a) {\n  g()\n}\n"),
        ("ts", "import {b, a} from 'x';\n", "import {\n  a,\n  b\n} from 'x';\n"),
        ("c", "#include <a.h>\nint a;\n", "/* Licence */\n#include <a.h>\nint  a; // a\n"),
        ("cs", "using B;\nusing A;\nclass C {}\n", "using A;\nusing B;\nclass C\n{\n}\n"),
        ("php", "<?php\n$a = 1;\n$b = 2;\n", "<?php\n$a = 1;\n$b=2; # two\n"),
        ("rb", "a = 1\n=begin\nb = 1\n=end\n", "a = 1 # one\n=begin\nb = 2\n=end\n"),
        ("clj", "(defn f [a] (* a 2))\n", ";; Doubles.\n(defn f [a]\n  (* a 2))\n"),
        ("jj", "void a() : {} { b() }\n", "/** A. */\nvoid a() : {}\n{ b() }\n"),
        ("pl", "%a = ();\n", "%a = (); # none\n"),
        ("sql", "select 1;\n", "-- One\nselect\n  1;\n"),
        ("sh", "a=1\n", "# One\na=1\n"),
        ("c", "// One\rint a;\r", "// Two\rint  a;\r"),
        ("c", "#define A(x) f(x, \\\n  1)\n", "#  define A(x) \\\n  f(x, 1)\n"),
        ("py", "def f(): 1\n\ndef g(): 2\nh()\n", "def g(): 2\ndef f(): 1\nh()\n"),
        ("java", "enum E { A, B }\n", "enum E {\n  A,\n  B,\n}\n"),
        ("java", "class A {\nvoid f() {}\nint g;\n}\n", "class A {\nint g;\nvoid f() {}\n}\n"),
        ("py", "f('a', 'it\\'s', r'\\d')\n", 'f(\n    "a",\n    "it\'s",\n    r"\\d",\n)\n'),
        ("py", "a = b + \\\n c\nif (a): f(); g()\n", "a = (\n b + c\n)\nif a:\n  f()\n  g()\n"),
        ("py", "import b\nimport a\nfor (c, d) in e: f", 'import a\nimport b\nfor c, d in e: f'),
        ("js", "import a from 'a'\nf(x => 'b')\n", 'import a from "a";\nf(\n  (x) => "b",\n);\n'),
        ("ts", "a()\n;[b].c()\ntype T = {d: 1, e: 2}\n", "a();\n[b].c();\ntype T = {d: 1; e: 2;};"),
        ("jsx", "a = b && <p>c d</p>\n", "a = b && (\n  <p>\n    c\n    d\n  </p>\n);\n"),
        ("rs", "fn f() { g(a, b) }\n", "fn f() {\n  g(\n    a,\n    b,\n  )\n}\n"),
        ("go", "package a\nfunc f() { if (a) { g(); } }\n", "package a\nfunc f() { if a { g() } }"),
    ],
)  # fmt: skip
def test_cosmetic(ending, before, after):
    assert effect_of(ending, before, after) is Effect.COSMETIC


@pytest.mark.parametrize(
    ("ending", "before", "after"),
    [
        ("java", 'f("a b");\n', 'f("a  b");\n'),
        ("java", 'f("http://a");\n', 'f("http://b");\n'),
        ("java", 's = """\n  // a\n  """;\n', 's = """\n  // b\n  """;\n'),
        ("java", "a = b\n  * c;\n", "a = b\n  * d;\n"),
        ("java", "a();\nb();\nc();\n", "a();\n/*\nb();\n*/\nc();\n"),
        ("java", "a();\nb();\n", "b();\na();\n"),
        ("java", "a = b + +c;\n", "a = b++ c;\n"),
        ("java", "import a.List;\n", "import b.List;\n"),
        ("py", "for a in b:\n    f(a)\n    g()\n", "for a in b:\n    f(a)\ng()\n"),
        ("py", 'run(\n    """a\n    b"""\n)\n', 'run(\n    """a\n    c"""\n)\n'),
        ("py", 's = """\na\n"""\n', 's = """\na\n\n"""\n'),
        ("py", 's = """\n# a\n"""\n', 's = """\n# b\n"""\n'),
        ("py", "a = (1)\n", "a = (1,)\n"),
        ("py", "import a\nsetup()\nimport b\n", "import a\nimport b\nsetup()\n"),
        ("py", "#!/usr/bin/python\na\n", "#!/usr/bin/python3\na\n"),
        ("js", "return\n  {a: 1}\n", "return {a: 1}\n"),
        ("js", "s = `\n// a\n`\n", "s = `\n// b\n`\n"),
        ("js", "r = /a b/\n", "r = /a  b/\n"),
        ("go", "//go:build linux\npackage a\n", "//go:build unix\npackage a\n"),
        ("c", "#define A 1\n", "#define A 2\n"),
        ("c", "#define A(x) x\n", "#define A (x) x\n"),
        ("sh", "a = 1\n", "a=1\n"),
        ("sh", "cat <<E\n# a\nE\n", "cat <<E\n# b\nE\n"),
        ("pl", "%a = (1, 2);\n", "%a = (1, 3);\n"),
        ("c", "int a;\n#if 0\nint b;\n#endif\n", "int a;\n#if 1\nint b;\n#endif\n"),
        ("cs", "#if A\nint b;\n#endif\n", "#if B\nint b;\n#endif\n"),
        ("rs", "#[derive(A)]\nstruct S;\n", "#[derive(B)]\nstruct S;\n"),
        ("php", "<?php\n#[A]\nclass S {}\n", "<?php\n#[B]\nclass S {}\n"),
        ("jsx", "a = <p>http://a</p>\n", "a = <p>http://b</p>\n"),
        ("c", "// One\rint a = 1;\r", "// One\rint a = 2;\r"),
        ("c", "#define A\nint b;\n", "#define A int b;\n"),
        ("c", "#include <a.h>\n#include <b.h>\n", "#include <b.h>\n#include <a.h>\n"),
        ("c", "a = B * 2;\n", "a = (B) * 2;\n"),
        ("c", "a = 'b';\n", 'a = "b";\n'),
        ("java", "class A {\nint f;\nint g;\n}\n", "class A {\nint g;\nint f;\n}\n"),
        ("py", "f()\ndef f(): 1\n", "def f(): 1\nf()\n"),
        ("py", "@a\ndef f(): 1\n@a\ndef g(): 2\n", "@a\ndef g(): 2\n@a\ndef f(): 1\n"),
        ("py", "a = b[1]\n", "a = b[1,]\n"),
        ("py", "a = ['b' 'c']\n", "a = ['b', 'c']\n"),
        ("py", "a = b + c * d\n", "a = (b + c) * d\n"),
        ("py", "a = b & c ^ d\n", "a = b & (c ^ d)\n"),
        ("py", "assert (a, 'b')\n", "assert a, 'b'\n"),
        ("py", "a = f\n", "a = f()\n"),
        ("py", "a = 'b'\n", "a = b\n"),
        ("py", "a = '\\\\n'\n", "a = '\\n'\n"),
        ("py", "a = r'\\''\n", "a = r\"'\"\n"),
        ("py", "a = 'b,c'\n", "a = 'bc'\n"),
        ("py", "if a:\n  f('b')\n  g()\n", 'if a:\n  f("b")\ng()\n'),
        ("js", "if (a);\nf()\n", "if (a)\nf()\n"),
        ("js", "a = b\n(c)\n", "a = b;\n(c)\n"),
        ("js", "a = [b,]\n", "a = [b,,]\n"),
        ("js", "(a?.b).c\n", "a?.b.c\n"),
        ("js", "a = '${b}'\n", "a = `${b}`\n"),
        ("js", "a = /b,/\n", "a = /b/\n"),
        ("js", "import 'a'\nimport 'b'\n", "import 'b'\nimport 'a'\n"),
        ("js", "import a from 'b'\n", "import {a} from 'b'\n"),
        ("jsx", "a = <p><b>c</b>d</p>\n", "a = <p><b>c</b> d</p>\n"),
        ("rs", "fn f() { g() }\n", "fn f() { g(); }\n"),
        ("rs", "fn f() { a = (b) }\n", "fn f() { a = (b,) }\n"),
        ("rs", "fn f() {\na();\nb();\n}\n", "fn f() {\nb();\na();\n}\n"),
        ("unheard", "a # b\n", "a # c\n"),
    ],
)  # fmt: skip
def test_not_cosmetic(ending, before, after):
    assert effect_of(ending, before, after) is Effect.PRODUCT


RUST = "fn f() {{ {} }}\n#[cfg(test)]\nmod tests {{\n    fn g() {{ {} }}\n}}\n".format


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (RUST(1, 2), RUST(1, 3), Effect.TESTS),
        (RUST(1, 2), "// Gives one.\n" + RUST(1, 3), Effect.TESTS),
        ("fn f() { 1 }\n", RUST(1, 2), Effect.TESTS),
        (RUST(1, 2), RUST(4, 3), Effect.PRODUCT),
        (RUST(1, 2), RUST(1, 2).replace("#[cfg(test)]\n", ""), Effect.PRODUCT),
    ],
)
def test_tests_within_a_file_are_not_the_product(before, after, expected):
    assert effect_of("rs", before, after) is expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("f(a, b);", "f(a,\n  b);", Effect.COSMETIC),
        ("int a[] = { 1,\n}\n;", "int a[] = {\n1\n}\n;", Effect.COSMETIC),
        ("a();\nb();", "b();\na();", Effect.PRODUCT),
        ("a();\n}\n{", "}\n{\na();", Effect.PRODUCT),
        ('s = R"(\n}\na \n}\n)";', 's = R"(\n}\na\n}\n)";', Effect.PRODUCT),
    ],
)
def test_an_edit_between_functions_that_stay_as_they_were(before, after, expected):
    text = "void top() {\n  a();\n}\nvoid own() {\n%s\n}\nvoid bottom() {\n  b();\n}\n"
    assert effect_of("cpp", text % before, text % after) is expected
