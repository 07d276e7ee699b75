"""Whether a change is to comments, layout, line ends or the order of imports alone."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from miner.code.edits import Hunk
from miner.code.tokens import FREE_FORM, INDENTED, LINE_ENDED, Source, Tokens, tokens

_LARGEST = 50_000  # lines; a longer file's changes all count
_REWRAPPING = b",()\\"  # marks that may come and go when lines are wrapped anew
_IMPORTS = (b"import", b"from", b"using", b"use", b"require")
_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}")
_GO_ON = {*_OPENING, *b", . ; : ? = + - * / % < > & | && ||".split()}
_CARRY_ON = {*_CLOSING, *b"{ , . : ? && || else catch finally".split()}

Statement = tuple[int, list[bytes]]  # how deep it is indented, and its tokens


def is_cosmetic(
    before: Sequence[bytes], after: Sequence[bytes], hunks: Sequence[Hunk], ending: str
) -> bool:
    def has_own_token(
        lines: Sequence[bytes], spans: list[range], others: list[list[bytes]]
    ) -> bool:
        theirs = b"\n".join([_REWRAPPING, *chain(*others)])
        own = (token for span in spans for line in tokens(lines, ending, span) for token in line)
        return any(token.strip() not in theirs for token in own)

    # Most changes show themselves in their first line, which spares reading the whole file.
    if has_own_token(after, [h.new for h in hunks], [h.deleted for h in hunks]):
        return False
    if has_own_token(before, [h.old for h in hunks], [h.added for h in hunks]):
        return False
    if max(len(before), len(after)) > _LARGEST:
        return False
    return _meaning(before, ending) == _meaning(after, ending)


def _meaning(lines: Sequence[bytes], ending: str) -> list[object]:
    """The tokens, with line ends and indentation where the language heeds them."""
    lines = b"\n".join(lines).splitlines()  # git parts no lines at a lone CR
    found = Source(lines, ending).tokens()
    statements = list(_imports_sorted(_statements(lines, found, ending)))
    if ending in FREE_FORM:
        macros = [line.split()[:2] for line in lines if line.startswith(b"#define")]
        statements += [(0, [b"(" if b"(" in name[-1] else b""]) for name in macros]
        return [token for _, statement in statements for token in statement]
    if ending not in LINE_ENDED:
        return list(statements)
    joined: list[object] = [b";"]
    for _, statement in statements:
        goes_on = joined[-1] in _GO_ON or (statement[0] in _CARRY_ON and joined[-1] != b"return")
        joined += statement if goes_on else [b"\n", *statement]
    return joined


def _statements(lines: Sequence[bytes], found: Tokens, ending: str) -> Iterator[Statement]:
    """Each line of code. It runs on in a string, or in a bracket of Python's or an import's."""
    widths, brackets, depth = [0], 0, 0
    statement: list[bytes] = []
    for line, own in zip(lines, found, strict=True):
        if own and not statement:
            width = len(spaced := line.expandtabs()) - len(spaced.lstrip())
            widths = [*(outer for outer in widths if outer < width), width]
            depth = len(widths)
        statement += own
        if statement and (ending.startswith(".py") or statement[0] in _IMPORTS):
            brackets += sum(map(own.count, _OPENING)) - sum(map(own.count, _CLOSING))
            if brackets > 0 and ending == ".go" and own:
                statement.append(b",")  # its imports are parted by line ends
        if ending in INDENTED and own[-1:] == [b"\\"]:
            statement.pop()
        elif statement and brackets <= 0 and not statement[-1].endswith(b"\n"):
            yield depth, statement
            statement, brackets = [], 0
    if statement:
        yield depth, statement


def _imports_sorted(statements: Iterator[Statement]) -> Iterator[Statement]:
    """Only neighbours trade places: an import that moves past other code may be a fix."""

    def run(statement: Statement) -> int:
        depth, words = statement
        is_import = words[0] in _IMPORTS and (words[0] != b"from" or b"import" in words)
        return depth if is_import and words[:2] != [b"using", b"("] else 0

    for depth, neighbours in groupby(statements, run):
        if depth:
            yield from sorted((depth, _names_sorted(words)) for _, words in neighbours)
        else:
            yield from neighbours


def _names_sorted(words: list[bytes]) -> list[bytes]:
    """`from a import (c, b,)` is `from a import b, c`."""
    if b"," not in words:
        return words
    opened = [at for at, word in enumerate(words) if word in (b"import", *_OPENING)]
    start = opened[-1] + 1 if opened else 1
    end = next((at for at in range(start, len(words)) if words[at] in _CLOSING), len(words))
    names = sorted(
        filter(None, b" ".join(words[start:end]).replace(b" ,", b",").split(b",")), key=bytes.strip
    )
    around = [word for word in words[:start] + words[end:] if word not in (b"(", b")")]
    return [*around, *(name.strip() for name in names)]
