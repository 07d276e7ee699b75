"""Quick counts of a file's code. They need no parser, in any language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from miner.code.imports import import_lines
from miner.code.inline_tests import without_tests
from miner.code.tokens import Source

_BRANCH = re.compile(rb"[ \t}]*+(?:els(?:e )?|el)?(?:if|for|while|case|when|catch|except)\b")


class Shape(NamedTuple):
    lines: int
    code: int  # lines that are no comment, import, blank or inline test
    branches: int
    imports: int


def shape(content: bytes, ending: str) -> Shape:
    source = Source(without_tests(content.splitlines(), ending), ending)
    code = list(filter(None, source.uncommented(strings=False)))
    imports = len(import_lines(source))
    return Shape(len(source.lines), len(code) - imports, count_branches(code), imports)


def count_branches(code: Iterable[bytes]) -> int:
    """The lines that start a condition or a loop."""
    return len(list(filter(_BRANCH.match, code)))
