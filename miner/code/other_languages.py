"""The metrics of languages other than Java: by tree-sitter where it can, or else by lizard."""

import re
from itertools import accumulate
from typing import Any

from miner.code import trees
from miner.code.columns import (
    METHOD_COLUMNS,
    Method,
    UnparsedError,
    Values,
    average_lines,
    complexity,
)
from miner.code.grammars import GRAMMARS
from miner.code.tokens import Source

_MAX_DEPTH = 1000  # both parsers' times grow with the square of the depth
_READ_AS = {".rake": ".rb"}  # endings that lizard does not know, of languages that it does


def measure(extension: str, content: bytes) -> tuple[Values, str]:
    lines = content.split(b"\n")[:-1]
    found: Values = {"CountLine": len(lines), "CountLineBlank": sum(not x.strip() for x in lines)}
    try:
        functions, code_lines = _read(extension, content)
    except UnparsedError as error:
        return found, str(error)

    def column(name: str) -> list[int]:
        return [function.values[METHOD_COLUMNS.index(name)] or 0 for function in functions]

    found |= {
        "CountLineCode": code_lines,
        "CountDeclFunction": len(functions),
        "AvgLine": average_lines(column("CountLine")),
        "AvgLineCode": average_lines(column("CountLineCode")),
    }
    return found | complexity("CyclomaticStrict", column("CyclomaticStrict")), ""


def methods(extension: str, content: bytes) -> list[Method]:
    return _read(extension, content)[0]


def _read(extension: str, content: bytes) -> tuple[list[Method], int]:
    """The methods, and how many lines are code."""
    steps = (1 if bracket in b"({" else -1 for bracket in re.findall(rb"[(){}]", content))
    if max(accumulate(steps), default=0) > _MAX_DEPTH:
        raise UnparsedError(f"brackets nested more than {_MAX_DEPTH:,} deep")
    if extension in GRAMMARS:
        source = Source(content.split(b"\n"), extension)
        return trees.methods(source), sum(map(bool, source.uncommented()))
    file = _lizard(extension, content)
    return list(map(_lizards_method, file.function_list)), file.nloc


def _lizards_method(function: Any) -> Method:
    known = {
        "CountLine": function.length,
        "CountLineCode": function.nloc,
        "CyclomaticStrict": function.cyclomatic_complexity,  # lizard counts && and ||
        "CountParameters": function.parameter_count,
    }
    signature = re.sub(r"\s+(?!\w)|(?<!\w)\s+", "", function.long_name)
    values = tuple(map(known.get, METHOD_COLUMNS))
    return Method(function.name, signature, function.start_line, function.end_line, values)


def _lizard(extension: str, content: bytes) -> Any:
    from lizard import FileInfoBuilder, get_extensions
    from lizard_languages import get_reader_for

    name = f"file{_READ_AS.get(extension, extension)}"
    language = get_reader_for(name)
    if language is None:
        raise UnparsedError(f"no parser for {extension or 'files without an extension'}")
    builder = FileInfoBuilder(name)
    try:
        # lizard's own driver would print a failure and return the half that it had counted.
        reader = language(builder)
        tokens = reader.generate_tokens(content.decode(errors="replace"))
        for step in get_extensions([]):
            tokens = step(tokens, reader)
        for _ in reader(tokens, reader):
            pass
    except Exception as error:  # its readers have no error type of their own
        raise UnparsedError(f"lizard failed with {type(error).__name__}") from error
    return builder.fileinfo
