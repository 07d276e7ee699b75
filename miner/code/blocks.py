"""The blocks around a place in a file, as indentation shows them in any language.

It needs no parser, and reads only the lines nearby. For a file's exact methods, ask `methods`.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_CONTROL = re.compile(
    rb"\W*(?:if|else|elif|for|foreach|while|do|loop|switch|match|select|case|default|catch|except"
    rb"|try|finally|with|synchronized|return|unless|when)\b"
)
_CONDITIONS = (
    re.compile(rb"\b(?:if|unless|guard|assert)\b(.*?)(?:\b(?:return|throw|raise|else)\b|[{;]|$)"),
    re.compile(rb"\b(?:require|check|assert|ensure)\w*!?\((.*)"),
    re.compile(rb"^(?:.*(?:\breturn | = ))?(.*?) \? "),  # a ? b : c
)
_LONGEST_CONDITION = 300  # characters; a longer line is minified or data
_NAME = re.compile(rb"[A-Za-z_]\w*")
_PLAIN = {b"null", b"NULL", b"nullptr", b"nil", b"None", b"undefined", b"is", b"not", b"and", b"or"}
_DEFINITION = re.compile(rb"\(|\bdef\b")
_STATEMENT = re.compile(rb"(\s*+)(?!#|\w+:$)\W*\w")  # no directive, label or lone bracket


class Blocks(NamedTuple):
    openers: list[int]  # the lines that open them, innermost first, up to the function's head
    function: range  # empty if the place is in none


def depth(code: bytes) -> int | None:
    """How far a line without comments is indented. None if that says nothing of its block."""
    statement = _STATEMENT.match(code)
    return len(statement[1].expandtabs()) if statement else None


def guarded_names(lines: Iterable[bytes]) -> set[bytes]:
    """The names that these lines' conditions look at, however the conditions are worded."""
    names: set[bytes] = set()
    for line in lines:
        for pattern in _CONDITIONS if len(line) <= _LONGEST_CONDITION else ():
            names.update(_NAME.findall(b" ".join(pattern.findall(line))))
    return names - _PLAIN


def blocks_around(code: Mapping[int, bytes], place: int, indented: int) -> Blocks:
    """`code` holds the lines near the place by their numbers, in order and without comments."""
    openers: list[int] = []
    for number in range(place - 1, next(iter(code), place) - 1, -1):
        own = depth(code.get(number, b""))
        if own is None or own >= indented:
            continue
        indented = own
        if _DEFINITION.search(code[number]) and not _CONTROL.match(code[number]):
            is_call = code[number].endswith((b",", b"(")) and own > 4 and not openers
            if not is_call:
                return Blocks(openers, range(number, _end(code, place, own)))
        openers.append(number)
    return Blocks(openers, range(0))


def _end(code: Mapping[int, bytes], number: int, indented: int) -> int:
    while number in code:
        own = depth(code[number])
        if own is not None and own <= indented:
            break
        number += 1
    return number
