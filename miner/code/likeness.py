"""How alike two lines of code are: the same but for style, type hints or a name, or only similar.

Blame asks this, to look through changes that keep behaviour. Whether a whole edit is cosmetic is a
stricter question, which `cosmetics` answers.
"""

import re
from collections.abc import Iterable, Sequence, Set
from itertools import takewhile
from operator import eq

Line = Sequence[bytes]  # its tokens

_LETTERS, _OPERATORS = rb"\w\x80-\xff", rb"<>!=&|+*/%^~?-"
_WORD = re.compile(rb"[%b]+|[%b]+" % (_LETTERS, _OPERATORS))
# Tables that turn every other character into a space, which finds words far faster than a pattern.
_ONLY_LETTERS = re.sub(rb"[^%b]" % _LETTERS, b" ", bytes(range(256)))
_ONLY_OPERATORS = re.sub(rb"[^%b]" % _OPERATORS, b" ", bytes(range(256)))
_NAME = re.compile(rb"[A-Za-z_$][\w$]*")
_HINTED = {".py", ".pyi", ".pyw", ".pyx", ".ts", ".tsx", ".mts", ".cts"}
_QUOTES, _SPACE = bytes.maketrans(b'"', b"'"), b" \t\r\x0b\x0c"
_OPENING, _CLOSING = {b"(", b"[", b"{"}, {b")", b"]", b"}"}
_DEFINING = {b"def", b"function", b"func", b"fn", b"fun", b"lambda"}
_NO_TYPES = {b"return", b"new", b"throw", b"raise", b"in", b"not", b"and", b"or", b"if", b"else"}


def words(code: bytes) -> frozenset[bytes]:
    """The names, numbers and operators of a line without comments, and the words in its strings."""
    names, operators = code.translate(_ONLY_LETTERS), code.translate(_ONLY_OPERATORS)
    return frozenset(names.split() + operators.split())


def likeness(one: Set[bytes], other: Set[bytes]) -> float:
    """From 0 to 1, for two lines' words. A line that grew or was split is like what it was."""
    shared = len(one & other)
    if not shared:
        return 0.0
    overall = shared / (len(one) + len(other) - shared)
    if shared < 2:
        return overall
    return (overall + shared / min(len(one), len(other))) / 2


def words_at_edit(old: bytes, added: Sequence[bytes]) -> list[bytes]:
    """The words of a line on each side of where the likest of the `added` lines departs from it."""
    own = words(old)
    new = max(added, key=lambda line: likeness(own, words(line)), default=b"")
    before, after = _WORD.findall(old), _WORD.findall(new)
    same = sum(takewhile(bool, map(eq, before, after)))
    return before[max(same - 1, 0) : same + 1] if new and before != after else []


def unstyled(code: bytes) -> bytes:
    """A line without what formatters and linters choose: spaces, the kind of quotes, closing
    marks, and whether a variable is declared constant."""
    if code.lstrip().startswith((b"var ", b"let ")):
        code = b"const" + code.lstrip()[3:]
    return code.replace(b"final ", b"").translate(_QUOTES, _SPACE).rstrip(b";,")


def differs_by_hints(old: Line, new: Line, ending: str) -> bool:
    """Whether `new` is `old` with type hints added, or is a function's head with other hints."""
    if ending not in _HINTED or not new or (b":" not in new and b">" not in new):
        return False
    before = _without_hints(old) if _DEFINING.intersection(new[:3]) else old
    return unstyled(b" ".join(before)) == unstyled(b" ".join(_without_hints(new)))


def substitutions(old: Line, new: Line) -> dict[bytes, bytes] | None:
    """The names that were put for others, or None if the lines differ in more than names."""
    if len(old) != len(new):
        return None
    found: dict[bytes, bytes] = {}
    for was, now in zip(old, new, strict=True):
        if was == now:
            continue
        if not (_NAME.fullmatch(was) and _NAME.fullmatch(now)) or found.setdefault(was, now) != now:
            return None
    return found


def declares(lines: Iterable[Line], name: bytes) -> bool:
    """Whether any of the lines assigns to the name, or gives it a type or a definition."""
    for line in lines:
        for at, token in enumerate(line):
            if token == name and _is_declared(line, at):
                return True
    return False


def _is_declared(line: Line, at: int) -> bool:
    before, after = line[at - 1] if at else b"", b"".join(line[at + 1 : at + 3])
    if before in (b".", b">") and line[max(at - 2, 0)] in (b"-", b".", before):
        return False
    if after.startswith(b":=") or (after.startswith(b"=") and not after.startswith(b"==")):
        return before != b"."
    is_head = _DEFINING.intersection(line[:at]) or b"=>" in b"".join(line[at:])
    if is_head and before in (b"(", b","):
        return True
    is_typed = bool(_NAME.fullmatch(before)) or (before in (b"*", b">") and after[:1] in b";,)")
    return is_typed and before not in _NO_TYPES


def _without_hints(line: Line) -> list[bytes]:
    kept: list[bytes] = []
    brackets: list[bytes] = []
    hint_depth: int | None = None  # how deep in brackets the hint that is being skipped began
    for at, token in enumerate(line):
        is_last = at == len(line) - 1
        if hint_depth == len(brackets) and (token in (b",", b"=", b")", b";", b"{") or is_last):
            hint_depth = None
            if is_last and token not in (b",", b")", b";", b"{", b":"):
                break
        is_arrow = token == b"->" or (token == b"-" and list(line[at + 1 : at + 2]) == [b">"])
        starts_hint = is_arrow or (token == b":" and not is_last and brackets[-1:] in ([], [b"("]))
        if hint_depth is None and starts_hint:
            hint_depth = len(brackets)
        if token in _OPENING:
            brackets.append(token)
        elif token in _CLOSING and brackets:
            brackets.pop()
        if hint_depth is None:
            kept.append(token)
    return kept
