"""How each common language writes its comments and strings: the scanner's table.

Every pattern is one alternative, which starts with a literal character and looks behind it where it
must. That lets the regular-expression engine skip the code in between, which makes a scan several
times as quick.
"""

from enum import Enum
from typing import NamedTuple


class Kind(Enum):
    COMMENT = "comment"  # a docstring too
    STRING = "string"  # characters and regular expressions too
    DIRECTIVE = "directive"  # written as a comment, but obeyed
    CODE = "code"  # it only looks like one of the others


class Rule(NamedTuple):
    """A comment or a string that one pattern describes."""

    kind: Kind
    pattern: str
    is_operand: bool = False  # it cannot follow a value: there, `/` divides


class Nested(NamedTuple):
    """A `/* comment */` that may hold others."""

    pattern: str = r"/\*"


class Template(NamedTuple):
    """A string with holes for code."""

    pattern: str  # what opens it
    closing: str
    hole: str  # what opens a hole; it ends at the matching bracket
    escape: str = r"\\."


class Heredoc(NamedTuple):
    """A string from the next line down to a word, which is the pattern's group `word`."""

    pattern: str


class Syntax(NamedTuple):
    rules: tuple[Rule | Nested | Template | Heredoc, ...]  # the first that matches wins
    has_docstrings: bool = False
    preamble: str = ""  # text before the code starts
    # What may open a string of several lines. It is given only where nothing else runs on past a
    # line's end but a `/* comment */` that holds no other, or a line that ends in a backslash.
    long_quotes: tuple[bytes, ...] = ()


def _comment(pattern: str) -> Rule:
    return Rule(Kind.COMMENT, pattern)


def _string(pattern: str) -> Rule:
    return Rule(Kind.STRING, pattern)


def _directive(pattern: str) -> Rule:
    return Rule(Kind.DIRECTIVE, pattern + _REST)


def _quoted(quote: str) -> Rule:
    """On one line, unless a backslash carries it on. So a stray quote spoils no other line."""
    return _string(rf"{quote}(?<!\\{quote})(?:[^{quote}\\\r\n]++|\\\r\n|\\.)*+{quote}")


def _long(quote: str) -> Rule:
    first = quote[0]
    return _string(rf"{quote}(?:[^{first}\\]++|\\.?|(?!{quote}){first})*+(?:{quote}|\Z)")


def _percent(opening: str, closing: str) -> Rule:
    """Ruby's `%w(a b)`, in which brackets may nest."""
    plain = rf"[^\{opening}\{closing}\\]++|\\."
    inner = ""
    for _ in range(4):
        inner = rf"|\{opening}(?:{plain}{inner})*+\{closing}"
    return _string(rf"%(?<![\w)\]]%)[qQwWiIrsx]?{inner[1:]}")


_REST = r"[^\r\n]*+"
_BLOCK_BODY = r"[^*]*+(?:\*(?!/)[^*]*+)*+"
_SLASHES, _HASH = _comment("//" + _REST), _comment("#" + _REST)
_BLOCK = _comment(rf"/\*{_BLOCK_BODY}(?:\*/)?")
_DOUBLE, _SINGLE = _quoted('"'), _quoted("'")
_CHARACTER = _string(r"'(?:[^'\\\r\n][\x80-\xbf]{0,3}|\\.[\w{}]{0,9})'")
_SHEBANG = _directive(r"#(?<!.#)!(?!\[)")
_REGEX = Rule(
    Kind.STRING, r"/(?:[^\\/\[\r\n]++|\\[^\r\n]|\[(?:[^\]\\\r\n]++|\\.){0,200}+\])++/", True
)
_END = r'"|(?=[\r\n])'  # of a template that stays on its line

_C = Syntax(
    (
        _comment(r"//(?:[^\\\r\n]++|\\\r?\n|\\)*+"),
        _BLOCK,
        _string(r'"(?<=R")(?P<tag>[^\s()\\"]{0,16})\(.*?(?:\)(?P=tag)"|\Z)'),
        _DOUBLE,
        Rule(Kind.CODE, r"'(?<=[0-9a-fA-F]')[0-9a-fA-F]{2}"),  # 1'000
        _SINGLE,
    ),
    long_quotes=(b'R"',),
)
_JAVA = Syntax((_SLASHES, _BLOCK, _long('"""'), _DOUBLE, _SINGLE), long_quotes=(b'"""',))
_C_SHARP = Syntax(
    (
        _SLASHES,
        _BLOCK,
        Template(r'"(?:(?<=\$@")|(?<=@\$"))', '"', r"\{", r'""|\{\{'),
        _string(r'"(?<=@")(?:[^"]++|"")*+"?'),
        _string(r'"(?P<more>""++).*?(?:"(?P=more)|\Z)'),
        _string(r'"(?<=\$")(?:[^"\\{\r\n]++|\\.|\{\{|\{[^{}\r\n]*+\})*+"'),
        _DOUBLE,
        _CHARACTER,
    ),
    long_quotes=(b'@"', b'@$"', b'"""'),
)
_GO = Syntax(
    (
        _directive(r"//(?:go:| ?\+build|export )"),
        _directive(r'//(?=[^\n]*+\n(?://[^\n]*+\n){0,50}+import "C")'),
        Rule(Kind.DIRECTIVE, rf'/\*{_BLOCK_BODY}\*/(?=\s*+import "C")'),
        *(_SLASHES, _BLOCK, _string("`[^`]*+`?"), _DOUBLE, _CHARACTER),
    ),
    long_quotes=(b"`",),
)
_RUST = Syntax(
    (
        *(_SLASHES, Nested()),
        _string(r'#(?<=r#)(?P<more>#*+)".*?(?:"#(?P=more)|\Z)'),
        _string(r'"(?<=r")[^"]*+"?'),
        *(_long('"'), _CHARACTER),
    )
)
_JAVASCRIPT = Syntax(
    (
        Rule(Kind.CODE, r"//(?<=[a-z]://)(?=\w)"),  # an address in markup
        *(_SHEBANG, _SLASHES, _BLOCK, _REGEX, Template("`", "`", r"\$\{"), _DOUBLE, _SINGLE),
    ),
    long_quotes=(b"`",),
)
_PYTHON = Syntax(
    (
        *(_SHEBANG, _directive(r"#[^\r\n]{0,20}?coding[:=] ?[\w-]+(?= -\*-|\s*[\r\n])"), _HASH),
        *(_long('"""'), _long("'''")),
        # Since Python 3.12, a hole may hold the string's own quotes.
        _string(r'"(?<=\bf")(?:[^"\\{\r\n]++|\\.|\{\{|\{[^{}\r\n]*+\})*+"'),
        _string(r"'(?<=\bf')(?:[^'\\{\r\n]++|\\.|\{\{|\{[^{}\r\n]*+\})*+'"),
        *(_DOUBLE, _SINGLE),
    ),
    has_docstrings=True,
)
_KOTLIN = Syntax(
    (
        *(_SHEBANG, _SLASHES, Nested(), _string(r'""".*?(?:"{3,}|\Z)')),
        *(Template('"', _END, r"\$\{"), _CHARACTER, Rule(Kind.CODE, r"`[^`\r\n]*+`")),
    )
)
_SCALA = Syntax((_SLASHES, Nested(), _string(r'""".*?(?:"{3,}|\Z)'), _DOUBLE, _CHARACTER))
_SWIFT = Syntax(
    (
        *(_SHEBANG, _SLASHES, Nested(), _string(r'#(?P<more>#*+)".*?(?:"#(?P=more)|\Z)')),
        *(_long('"""'), Template('"', _END, r"\\\(", r"\\[^(]")),
    )
)
_DART = Syntax(
    (
        *(_SHEBANG, _SLASHES, Nested(), _long('"""'), _long("'''")),
        *(_string(r'"(?<=\br")[^"\r\n]*+"'), _string(r"'(?<=\br')[^'\r\n]*+'")),
        *(Template('"', _END, r"\$\{"), Template("'", r"'|(?=[\r\n])", r"\$\{")),
    )
)
_GROOVY = Syntax(
    (
        *(_SHEBANG, _SLASHES, _BLOCK, _REGEX, _long('"""'), _long("'''")),
        *(Template('"', _END, r"\$\{"), _SINGLE),
    )
)
_PHP_LINE = r"(?:[^?\r\n]++|\?(?!>))*+"
_PHP = Syntax(
    (
        *(_comment("//" + _PHP_LINE), _comment(r"#(?!\[)" + _PHP_LINE), _BLOCK),
        *(_long('"'), _long("'"), Heredoc(r"""<<< *["']?(?P<word>\w+)["']?""")),
        _string(r"\?>.*?(?=<\?|\Z)"),
    ),
    preamble=r".*?(?=<\?|\Z)",
)
_RUBY = Syntax(
    (
        *(_SHEBANG, _directive(r"#[ *-]*(?:frozen_string_literal|(?:en)?coding):"), _HASH),
        _comment(r"=(?<![^\n]=)begin\b.*?(?:\n=end|\Z)"),
        _string(r"\n__END__\r?\n.*"),
        Rule(Kind.CODE, r"""\$["'`/]"""),
        Rule(Kind.CODE, r"""\?(?<![\w)\]?]\?)\\?["'`#/](?=[\s,)\]])"""),  # a character
        Heredoc(r"""<<(?:[~-]|(?=["'A-Z]))["']?(?P<word>\w+)["']?"""),
        *(Template('"', '"', r"#\{"), Template("`(?<![.:]`)", "`", r"#\{"), _long("'")),
        *(_percent(*pair) for pair in ("()", "[]", "{}", "<>")),
        _string(r"%(?<![\w)\]]%)[qQwWiIrx]?(?P<mark>[!|/])(?:\\.|.)*?(?P=mark)"),
        _string(r"/(?<=\w /)(?![\s=])(?:[^\\/\r\n]++|\\.)++/(?!\s*\d)"),  # an argument: `scan /a/`
        _REGEX,
    )
)
_SHELL = Syntax(
    (
        *(
            _SHEBANG,
            _comment(r"#(?<![^\s;]#)" + _REST),
            Rule(Kind.CODE, r"\\."),
            Rule(Kind.CODE, "<<<"),
        ),
        Heredoc(r"""<<-? *["'\\]?(?P<word>[A-Za-z_]\w*)["']?(?! *\)\))"""),
        *(Template('"', '"', r"\$\("), _string(r"'(?<=\$')(?:[^'\\]++|\\.)*+'")),
        _string("'[^']*+'?"),
    )
)
_LUA = Syntax(
    (
        _SHEBANG,
        _comment(r"--\[(?P<level>=*+)\[.*?(?:\](?P=level)\]|\Z)"),
        _comment("--" + _REST),
        _string(r"\[(?P<depth>=*+)\[.*?(?:\](?P=depth)\]|\Z)"),
        *(_DOUBLE, _SINGLE),
    )
)

C_FAMILY = (
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++"),
    *(".inl", ".ipp", ".tcc", ".ino", ".cu", ".cuh", ".mm", ".metal"),
)
JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
PYTHON = (".py", ".pyi", ".pyw", ".pyx")

SYNTAXES: dict[str, Syntax] = {
    **dict.fromkeys(C_FAMILY, _C),
    **dict.fromkeys((".java", ".jj", ".jjt", ".javacc", ".sol"), _JAVA),
    **dict.fromkeys(JAVASCRIPT, _JAVASCRIPT),
    **dict.fromkeys(PYTHON, _PYTHON),
    **dict.fromkeys((".kt", ".kts"), _KOTLIN),
    **dict.fromkeys((".rb", ".rake"), _RUBY),
    **dict.fromkeys((".sh", ".bash"), _SHELL),
    ".cs": _C_SHARP,
    ".dart": _DART,
    ".go": _GO,
    ".groovy": _GROOVY,
    ".lua": _LUA,
    ".php": _PHP,
    ".rs": _RUST,
    ".scala": _SCALA,
    ".swift": _SWIFT,
}
