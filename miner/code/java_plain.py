"""Reducing Java's members to their shape, which is quicker to parse and which many of them share.

The plainest statements are taken out, to be counted from their text. Names and expressions that
count for nothing are cut short. Every line keeps its place.
"""

import re
from typing import NamedTuple

_VALUE = rb"""(?!\ *;)[\w .,()<>\[\]"+*/%!=~^-]++"""
_KEYWORD = rb"(?:return|else|throw|assert|do|yield|case|new)\b"
# A line that is one call, assignment or declaration with a value, and that follows a statement.
_PLAIN = re.compile(
    rb"""\n (?<=[;{}]\n) \n*+ (?P<plain> (?!%b) (?:
        [a-zA-Z_][\w.]*+ (?: \(\)(?:\.\w++\(\))*+ | \ ?[-+]?=%b )
        | (?P<type> (?:final\ )? [\w.]++ (?:<[\w<>,.\ \[\]]*>)? (?:\[\])*+ ) \ \w++\ ?=%b
    ) ;) (?=\n)"""
    % (_KEYWORD, _VALUE, _VALUE),
    re.VERBOSE,
)
_FLAT = rb'(?:[\w .,<>\[\]"+*/%!=~^-]++|\([\w .]*+\))++'
_SHORTENINGS = (
    (re.compile(rb"\nreturn %b;" % _FLAT), b"\nreturn;"),
    (re.compile(rb"\nif ?\(%b\)" % _FLAT), b"\nif(X)"),
    (
        re.compile(
            rb"\npublic (?!.*\b(?:static|record)\b)[\w<>,.\[\] ]++\(\)(?: throws [\w, .]++| )\{"
        ),
        b"\npublic X(){",
    ),
)


class Shape(NamedTuple):
    code: bytes
    statements: list[int]  # the lines that were taken out, counted from 0
    declarations: list[int]  # those of them that declare a variable


def shape(members: bytes) -> Shape:
    """A field can look like a statement, so it is good only if those all prove to be in methods."""
    code = b"\n".join([b"", *map(bytes.strip, members.split(b"\n"))])
    kept, statements, declarations = [], [], []
    at = counted = depth = 0
    line = -1
    for found in _PLAIN.finditer(code, max(code.find(b"{"), 0)):
        start, stop = found.span("plain")
        between, counted = code[counted:start], start
        line += between.count(b"\n")
        depth += between.count(b"(") - between.count(b")")
        if depth == 0:  # not in the header of a `for` or a `try`
            kept.append(code[at:start])
            at = stop
            statements.append(line)
            if found["type"]:
                declarations.append(line)
    code = b"".join([*kept, code[at:]])
    for pattern, short in _SHORTENINGS:
        code = pattern.sub(short, code)
    return Shape(code[1:], statements, declarations)
