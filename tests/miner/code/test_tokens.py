import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miner.code.fragments import fragment, fragment_code
from miner.code.imports import import_lines, is_import
from miner.code.likeness import words as words_of
from miner.code.syntaxes import SYNTAXES
from miner.code.tokens import Source


def source(ending, text, reader=Source):
    return reader(text.encode().split(b"\n"), f".{ending}")


def words(read):
    return b" ".join(token for line in read.tokens() for token in line).decode()


# Every `yes` is code or in a string, and every `no` in a comment.
@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("c", "*yes = 1; // no \\\nno\n#define yes /* no\n no */ yes"),
        ("c", "#error don't\nyes = '\"'; // no \"\n// no\ryes"),
        ("cpp", 'a = R"x(" // yes\n)" /* yes)x"; b = 1\'000; // no\''),
        ("java", 's = """\n// yes \\""" /* yes\n"""; // no'),
        ("cs", 'a = @"\\"; // no "\nb = $"{c["//yes"]}"; d = """\n// yes\n"""; // no'),
        ("go", "a := `\\` // no `\n//go:embed yes\n/* yes */\nimport \"C\""),
        ("rs", "fn f<'a>(yes: &'a u8) {} // no'\n/* /* no */ no */ r#\"\" // yes\"#; '\"' // no"),
        ("js", "a = /[/*]yes'/; c / d; // no /\ne = `// yes ${f({g: `/*yes`}) /* no */} //yes`"),
        ("tsx", "<a>Don't</a> // no\n<b c={d} />; <p>http://yes</p> // no"),
        ("py", 'def f():\n    r"""no\n    no"""\n    g(\n        """yes"""\n    )  # no\n"no"'),
        ("py", 'a = \\\n    "yes"\n"""yes""".strip()\nf"{a["#"]} yes"'),
        ("kt", 'a = "${b("//yes")}" /* /* no */ no */ + """\\""" // no'),
        ("swift", 'a = "\\(b("//yes"))" + #"\\"# // no'),
        ("php", "it's // yes\n<?php # no\n#[yes]\n$a = <<<E\n// yes\nE; // no ?> yes"),
        ("lua", "--[==[ no ]]\nno ]==] a = [[\n-- yes]] -- no"),
        ("rb", 'a = "#{b("#")} # yes" # no\n=begin\nno\n=end\n<<~E\n# yes\n E\n%w[# [yes]] # no'),
        ("rb", "a =~ /#yes'/ # no\nb = c / $' # no'\nd <<e # no"),
        ("sh", "a ${#yes} \\' # no\ncat <<'E'\n# yes\nE\nb=\"$(c \"# yes\")\" '\\' # no"),
        ("hs", "{- no\nno -} yes = \"-- yes\" -- no"),
    ],
)  # fmt: skip
def test_comments_are_told_from_code(ending, text):
    found = words(source(ending, text))
    assert found.count("yes") == text.count("yes")
    assert "no" not in found


PIECES = ["/*", "*/", "// x", '"/*"', "a;", "", '"""', "`${", "}`", "# y", "(", ")", "'", "/b/\r"]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([*SYNTAXES, ".hs"]), st.lists(st.sampled_from(PIECES)), st.data())
def test_some_lines_read_as_they_do_in_the_whole_file(ending, pieces, data):
    lines = [piece.encode() for piece in pieces]
    whole, asked = Source(lines, ending).tokens(), Source(lines, ending)
    padded = dict(enumerate(whole, 1))
    for _ in range(3):
        first = data.draw(st.integers(-2, len(lines) + 2))
        numbers = range(first, first + data.draw(st.integers(0, 5)))
        assert asked.tokens(numbers) == [padded.get(number, []) for number in numbers]
    assert len(whole) == len(asked.uncommented()) == len(lines)


@pytest.mark.parametrize("ending", [e for e in SYNTAXES if SYNTAXES[e].long_quotes])
def test_a_scan_that_starts_midway_reads_as_one_from_the_top(ending):
    usual = ["/*", "*/", "/*/", '"*/*"', "// /*", "// x\\", '"a\\', 'b"', "\\\r", "", "a; " * 200]
    long_quotes = ['"""', "`", 'R"(', ')"', '@"', '$@"{', '@$"', '}"']
    for seed in range(40):
        random = Random(seed)
        pieces = random.choices(usual, k=40) + random.choices(usual + long_quotes, k=40)
        lines = [piece.encode() for piece in pieces]
        whole, asked = Source(lines, ending).tokens(), Source(lines, ending)
        for first in random.sample(range(1, len(lines)), 20):
            numbers, expected = range(first, first + 2), whole[first - 1 : first + 1]
            assert asked.tokens(numbers) == Source(lines, ending).tokens(numbers) == expected


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.sampled_from([".c", ".py", ".js", ".hs"]),
    st.lists(
        st.sampled_from([*PIECES, " * a", "  this reads like prose", "\ufeffa; "]), max_size=3
    ),
)
def test_a_fragment_has_the_same_code_without_a_reader(ending, pieces):
    lines = [piece.encode() for piece in pieces]
    assert fragment_code(lines, ending) == fragment(lines, ending).uncommented()


@settings(derandomize=True)
@given(st.binary())
def test_words_are_runs_of_letters_or_of_operators(code):
    assert words_of(code) == set(re.findall(rb"[\w\x80-\xff]+|[-<>!=&|+*/%^~?]+", code))


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("c", "   no\n */\n*yes = 1;\n/* no"),
        ("java", " * no\n *\n"),
        ("java", "  * yes;"),
        ("c", "  no such thing as code\nunsigned long int yes;"),
        ("py", '    no\n    """\n    yes = 1'),
        ("py", 'def yes():\n    """\n    no'),
        ("py", "    It holds no code at all.\n    if yes is None or a in b:"),
    ],
)
def test_fragment_may_start_in_a_comment(ending, text):
    found = words(source(ending, text, fragment))
    assert found.count("yes") == text.count("yes")
    assert "no" not in found


@pytest.mark.parametrize(
    ("ending", "text", "count"),
    [
        ("py", "from . import (\n  a,\n)\nimport b\nimported = 1\nfrom_a = 2", 4),
        ("go", 'package a\nimport (\n"b"\n)\nvar c = 1', 4),
        ("ts", "import {\n a } from 'b'\nconst c = require('c')\nimport('d')\nimport.meta.e()", 3),
        ("cs", "using A.B;\nusing C = D.E;\nusing (f) {}\nusing var g = new H();", 2),
        ("rs", "pub(crate) use a::b;\nuser = 1;", 1),
        ("c", "# include <a.h>\n#define B\nuse(c);", 1),
        ("java", "package a;\nimport static b.C;\nimportant();", 2),
    ],
)
def test_imports(ending, text, count):
    read = source(ending, text)
    assert import_lines(read) == set(range(1, count + 1))
    spaced = [b" ".join(line) for line in read.tokens()]
    assert is_import(spaced[0], read.ending)
    assert not any(is_import(line, read.ending) for line in spaced[count:])
