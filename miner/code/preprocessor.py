"""C, C++ and C# as one stream of code, since a parser cannot follow `#if` into a statement."""

import re
from collections.abc import Sequence
from itertools import pairwise

from miner.code.tokens import Source

_DIRECTIVE = re.compile(rb"\s*#\s*(\w*)\s*(.*)")


def without_directives(source: Source) -> list[bytes]:
    """The lines less comments and directives. Every branch of an `#if` stays, unless they open or
    close brackets for one another: then only the first does."""
    lines, masked = source.uncommented(), source.uncommented(strings=False)
    open_ifs: list[list[int]] = []  # where each of its branches starts
    goes_on = False
    for at, line in enumerate(masked):
        directive = None if goes_on or b"#" not in line else _DIRECTIVE.match(line)
        if not (goes_on or directive):
            continue
        goes_on = source.lines[at].rstrip().endswith(b"\\")
        lines[at] = masked[at] = b""
        word = directive[1] if directive else b""
        if word.startswith(b"if"):
            open_ifs.append([at])
        elif word.startswith(b"el") and open_ifs:
            open_ifs[-1].append(at)
        elif word == b"endif" and open_ifs:
            for dropped in _dropped(source.lines, masked, [*open_ifs.pop(), at]):
                lines[dropped] = masked[dropped] = b""
    return lines


def _dropped(written: Sequence[bytes], masked: list[bytes], bounds: list[int]) -> range:
    if re.match(rb"\s*#\s*if\s+(?:0|false)\s*(?:/|$)", written[bounds[0]]):
        return range(bounds[0], bounds[1])
    if len(bounds) == 2:
        return range(0)
    branches = [b"".join(masked[start:stop]) for start, stop in pairwise(bounds)]
    return range(0) if all(map(_is_whole, branches)) else range(bounds[1], bounds[-1])


def _is_whole(code: bytes) -> bool:
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_balanced and code[-1:] in b";}"
