"""Quick counts of a file's code, from how its lines begin. They need no parser, in any language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from miner.code.edits import Hunk

_IMPORTING = rb"(?:import|from|using|use|require|#[ \t]*include)\b"
_IMPORT = re.compile(rb"\n" + _IMPORTING)
_CODE = re.compile(rb"\n(?!" + _IMPORTING + rb"|package )[ \t]*+([^\s*/#][^\n]*)")
_BRANCH = re.compile(rb"\n[ \t}]*+(?:els(?:e )?|el)?(?:if|for|while|case|when|catch|except)\b")
_SPACE = b" \t\r"


class Shape(NamedTuple):
    lines: int
    code: int  # lines that are no comment, import or blank
    branches: int
    imports: int


def shape(content: bytes) -> Shape:
    lines = content.count(b"\n") + (content[-1:] not in (b"", b"\n"))
    content = b"\n" + content
    return Shape(lines, *(len(pattern.findall(content)) for pattern in (_CODE, _BRANCH, _IMPORT)))


def edited_code(hunks: Iterable[Hunk]) -> tuple[int, int]:
    """The distinct lines of code added and deleted, but for those only moved or spaced anew."""
    added, deleted = [b""], [b""]
    for hunk in hunks:
        added += hunk.added
        deleted += hunk.deleted
    new, old = _code(added), _code(deleted)
    return len(new - old), len(old - new)


def _code(lines: list[bytes]) -> set[bytes]:
    return set(b"\n".join(_CODE.findall(b"\n".join(lines))).translate(None, _SPACE).split())
