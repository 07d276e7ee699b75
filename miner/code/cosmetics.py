"""Whether an edit can change what the product does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, groupby, pairwise, takewhile

from miner.code import methods
from miner.code.edits import Hunk
from miner.code.imports import is_import
from miner.code.inline_tests import without_tests
from miner.code.syntaxes import C_FAMILY, JAVASCRIPT, PYTHON
from miner.code.tokens import FREE_FORM, INDENTED, LINE_ENDED, Source, read

_LARGEST = 50_000  # lines; a longer file's changes all count
_FORMATTERS_MARKS = b",;()\\\"'"  # they may come and go
_FORMATTED = {*JAVASCRIPT, ".py", ".pyi", ".pyw", ".go", ".rs"}
_PREPROCESSED = {*C_FAMILY, ".cs"}
_DEFINED_BEFORE_USE = {*C_FAMILY, *PYTHON}
_ANY_ORDER_OF_METHODS = {*_DEFINED_BEFORE_USE, ".java", ".cs", ".go", ".rs"}
_OPENING, _CLOSING = (b"(", b"[", b"{"), (b")", b"]", b"}")
_GO_ON = {*_OPENING, *b", . ; : ? = + - * / % < > & | && ||".split()}
_CARRY_ON = {*_CLOSING, *b"{ , . : ? && || else catch finally".split()}
_FUNCTION_MACRO = re.compile(rb"\s*#\s*define\s+\w+\(")
# Most lines that start no method are ruled out, since finding methods is slow.
_MAY_DEFINE = re.compile(
    rb"^(?![\s}]*(?:if|else|for|while|catch|return|throw)\b)[^=(]*[\w>\]] [\w:*&<>]+ ?\(|^\w|\bfn "
)
_RUN_FOR_EFFECT = re.compile(rb"""#|require|include|import ["']""")

Statement = tuple[int, list[bytes]]  # how deep it is indented, and its tokens


class Effect(StrEnum):
    """What an edit changes."""

    COSMETIC = "cosmetic"  # comments, formatting, or the order of imports or methods
    TESTS = "tests"  # besides those, only tests that are written in the file
    PRODUCT = "product"


def effect(
    before: Sequence[bytes], after: Sequence[bytes], hunks: Sequence[Hunk], ending: str
) -> Effect:
    if is_cosmetic(before, after, hunks, ending):
        return Effect.COSMETIC
    old, new = without_tests(before, ending), without_tests(after, ending)
    has_tests = old is not before or new is not after
    return Effect.TESTS if has_tests and is_cosmetic(old, new, hunks, ending) else Effect.PRODUCT


def is_cosmetic(
    before: Sequence[bytes], after: Sequence[bytes], hunks: Sequence[Hunk], ending: str
) -> bool:
    deleted = [line for hunk in hunks for line in hunk.deleted]
    added = [line for hunk in hunks for line in hunk.added]
    # Most changes show themselves in their first line, which spares reading the whole file.
    if _has_own_token(read(after, ending), [hunk.new for hunk in hunks], deleted):
        return False
    if _has_own_token(read(before, ending), [hunk.old for hunk in hunks], added):
        return False
    if max(len(before), len(after)) > _LARGEST:
        return False

    before, after = _split_at_lone_returns(before), _split_at_lone_returns(after)
    # Between tags, space is text.
    has_markup = ending in JAVASCRIPT and any(b"</" in line for line in deleted + added)
    was, now = read(before, ending), read(after, ending)
    old_code, new_code = was.uncommented(), now.uncommented()
    if _size(old_code) != _size(new_code):
        return False
    if (
        not has_markup
        and _has_same_lines(old_code, new_code, ending)
        and was.strings() == now.strings()
    ):
        return True

    old_part, new_part = _differing_parts(was, now)
    old, new = _meaning(was, old_part), _meaning(now, new_part)
    if old == new and not has_markup:
        return True
    if ending in _FORMATTED and _unformatted(old, ending) == _unformatted(new, ending):
        from miner.code.formatting import have_same_tree

        is_same = have_same_tree(before, after, ending)
        return old == new if is_same is None else is_same
    may_move_method = ending in _ANY_ORDER_OF_METHODS and any(map(_MAY_DEFINE.search, deleted))
    if may_move_method and sorted(old) == sorted(new):
        return _methods_sorted(before, ending) == _methods_sorted(after, ending)
    return False


def is_same_code(before: list[bytes], after: list[bytes], ending: str) -> bool:
    """Whether two whole pieces of code, such as methods, differ at most cosmetically."""
    whole = Hunk(range(1, len(before) + 1), range(1, len(after) + 1), before, after)
    return before == after or is_cosmetic(before, after, [whole], ending)


def _has_own_token(source: Source, spans: Iterable[range], others: list[bytes]) -> bool:
    theirs = b"\n".join(others).translate(None, _FORMATTERS_MARKS)
    own = (token for span in spans for line in source.tokens(span) for token in line)
    return any(token.translate(None, _FORMATTERS_MARKS).strip() not in theirs for token in own)


def _split_at_lone_returns(lines: Sequence[bytes]) -> Sequence[bytes]:
    text = b"\n".join(lines)
    return text.splitlines() if b"\r" in text else lines


def _size(code: list[bytes]) -> int:
    """The characters that no cosmetic change adds or takes away."""
    return len(b"".join(code).translate(None, _FORMATTERS_MARKS + b" \t\r\f\v"))


def _has_same_lines(before: list[bytes], after: list[bytes], ending: str) -> bool:
    """Most cosmetic changes are to comments, blank lines or spacing, which needs no tokens."""
    old, new = (
        [line for above, line in pairwise([b"", *code]) if line or above[-1:] == b"\\"]
        for code in (before, after)
    )
    if old == new or not (ending in FREE_FORM or ending in LINE_ENDED):
        return old == new
    return len(old) == len(new) and all(
        one == other or one.split() == other.split() for one, other in zip(old, new, strict=True)
    )


def _differing_parts(was: Source, now: Source) -> tuple[range, range]:
    """The lines of each, less a top and a bottom that are the same and so need no reading.

    Where layout is free, a text can be cut at a line that has only a closing brace.
    """
    old, new = range(1, len(was.lines) + 1), range(1, len(now.lines) + 1)
    if was.ending not in FREE_FORM:
        return old, new

    def shared(one: Sequence[int], other: Sequence[int]) -> int:
        """How many of these lines come before the last such brace that both have."""
        same = (was.lines[a - 1] == now.lines[b - 1] for a, b in zip(one, other, strict=False))
        for count in reversed(range(sum(takewhile(bool, same)))):
            if _is_brace(was, one[count]) and _is_brace(now, other[count]):
                return count
        return 0

    top = shared(old, new)
    bottom = shared(old[top:][::-1], new[top:][::-1])
    return old[top : len(old) - bottom], new[top : len(new) - bottom]


def _is_brace(source: Source, number: int) -> bool:
    is_alone = source.lines[number - 1].strip() == b"}"
    return is_alone and source.tokens(range(number, number + 1)) == [[b"}"]]


def _unformatted(meaning: list[bytes], ending: str) -> list[bytes]:
    """Without any of the marks that a formatter may change. In Rust, `;` drops a value."""
    marks = _FORMATTERS_MARKS.replace(b";", b"") if ending == ".rs" else _FORMATTERS_MARKS
    bare = (token.translate(None, marks) for token in meaning)
    return [token for token in bare if token.strip()]


def _methods_sorted(lines: Sequence[bytes], ending: str) -> list[object]:
    """The meaning of what lies outside methods, and of each method by its signature.

    Where a method must be defined before it is used, it may trade places only with its neighbours,
    and not with one that a decorator may register.
    """
    rest: list[bytes] = []
    found, last, code_above = {}, 0, 0
    source = Source(lines, ending)
    for method in methods(f"file{ending}", b"\n".join(lines)):
        own = lines[method.first - 1 : method.last]
        if method.first <= last or (ending in PYTHON and own[0].lstrip().startswith(b"@")):
            continue
        rest += lines[last : method.first - 1]
        if ending in _DEFINED_BEFORE_USE:
            code_above += sum(map(bool, source.uncommented(range(last + 1, method.first))))
        found[method.signature], last = (code_above, _meaning(Source(own, ending))), method.last
    return [_meaning(Source([*rest, *lines[last:]], ending)), found]


def _meaning(source: Source, numbers: range | None = None) -> list[bytes]:
    """The tokens, with line ends and indentation where the language heeds them."""
    ending = source.ending
    statements = _imports_sorted(_statements(source, numbers), ending)
    if ending in FREE_FORM:
        return _without_last_commas(chain.from_iterable(words for _, words in statements))
    if ending not in LINE_ENDED:
        return [token for depth, words in statements for token in (b"\n" * depth, *words)]
    joined = [b";"]
    for _, words in statements:
        goes_on = joined[-1] in _GO_ON or (words[0] in _CARRY_ON and joined[-1] != b"return")
        joined += words if goes_on else [b"\n", *words]
    return _without_last_commas(joined)


def _without_last_commas(words: Iterable[bytes]) -> list[bytes]:
    return [word for word, after in pairwise([*words, b""]) if (word, after) != (b",", b"}")]


def _statements(source: Source, numbers: range | None) -> Iterator[Statement]:
    """Each line of code. It runs on in a string, or in a bracket of Python's or an import's."""
    lines, ending = source.lines, source.ending
    lines = lines if numbers is None else lines[numbers.start - 1 : numbers.stop - 1]
    widths, brackets, depth = [0], 0, 0
    statement: list[bytes] = []
    heeds_brackets = is_directive = False
    for line, own in zip(lines, source.tokens(numbers), strict=True):
        if own and not statement:
            spaced = line.expandtabs()
            width = len(spaced) - len(spaced.lstrip())
            widths = [*(outer for outer in widths if outer < width), width]
            depth = len(widths)
            heeds_brackets = ending in PYTHON or is_import(line, ending)
            is_directive = own[0] == b"#" and ending in _PREPROCESSED
            if is_directive and _FUNCTION_MACRO.match(line):
                own[2] += b"("  # `#define A(x)` is not `#define A (x)`
        statement += own
        if statement and heeds_brackets:
            brackets += sum(map(own.count, _OPENING)) - sum(map(own.count, _CLOSING))
            if brackets > 0 and ending == ".go" and own:
                statement.append(b",")  # its imports are parted by line ends
        if (ending in INDENTED or is_directive) and own[-1:] == [b"\\"]:
            statement.pop()
        elif statement and brackets <= 0 and not statement[-1].endswith(b"\n"):
            yield depth, [*statement, b"\n"] if is_directive else statement
            statement, brackets = [], 0
    if statement:
        yield depth, statement


def _imports_sorted(statements: Iterator[Statement], ending: str) -> Iterator[Statement]:
    """Only neighbours trade places: an import that moves past other code may be a fix. So may one
    that is run for its effect, as an `#include` is."""

    def run(statement: Statement) -> int:
        depth, words = statement
        code = b" ".join(words)
        may_move = is_import(code, ending) and (ending == ".go" or not _RUN_FOR_EFFECT.match(code))
        return depth if may_move else 0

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
