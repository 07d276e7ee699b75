"""The columns that lizard can give, for languages other than Java."""

import re
from itertools import accumulate
from typing import Any

from lizard import FileInfoBuilder, get_extensions
from lizard_languages import get_reader_for

from miner.code.columns import (
    METHOD_COLUMNS,
    Method,
    UnparsedError,
    Values,
    average_lines,
    complexity,
)

_STEPS = get_extensions([])
_MAX_DEPTH = 1000  # lizard's time grows with the square of the depth
# Endings that lizard does not know, of languages that it does.
_READ_AS = {
    **dict.fromkeys((".c++", ".cu", ".cuh", ".hh", ".hxx", ".inl", ".ino", ".ipp"), ".cpp"),
    **dict.fromkeys((".pyi", ".pyw"), ".py"),
    **dict.fromkeys((".cts", ".mts"), ".ts"),
    ".rake": ".rb",
}


def measure(extension: str, source: bytes) -> tuple[Values, str]:
    lines = source.split(b"\n")[:-1]
    found: Values = {"CountLine": len(lines), "CountLineBlank": sum(not x.strip() for x in lines)}
    try:
        file = _read(extension, source)
    except UnparsedError as error:
        return found, str(error)
    functions = file.function_list
    found |= {
        "CountLineCode": file.nloc,
        "CountDeclFunction": len(functions),
        "AvgLine": average_lines([function.length for function in functions]),
        "AvgLineCode": average_lines([function.nloc for function in functions]),
    }
    # lizard counts && and ||, which makes its measure the strict one.
    return found | complexity("CyclomaticStrict", [f.cyclomatic_complexity for f in functions]), ""


def methods(extension: str, source: bytes) -> list[Method]:
    found = []
    for f in _read(extension, source).function_list:
        known = {
            "CountLine": f.length,
            "CountLineCode": f.nloc,
            "CyclomaticStrict": f.cyclomatic_complexity,
            "CountParameters": f.parameter_count,
        }
        signature = re.sub(r"\s+(?!\w)|(?<!\w)\s+", "", f.long_name)
        values = tuple(map(known.get, METHOD_COLUMNS))
        found.append(Method(f.name, signature, f.start_line, f.end_line, values))
    return found


def _read(extension: str, source: bytes) -> Any:
    name = f"file{_READ_AS.get(extension, extension)}"
    language = get_reader_for(name)
    if language is None:
        raise UnparsedError(f"no parser for {extension or 'files without an extension'}")
    steps = (1 if bracket in b"({" else -1 for bracket in re.findall(rb"[(){}]", source))
    if max(accumulate(steps), default=0) > _MAX_DEPTH:
        raise UnparsedError(f"brackets nested more than {_MAX_DEPTH:,} deep")
    builder = FileInfoBuilder(name)
    try:
        # lizard's own driver would print a failure and return the half that it had counted.
        reader = language(builder)
        tokens = reader.generate_tokens(source.decode(errors="replace"))
        for step in _STEPS:
            tokens = step(tokens, reader)
        for _ in reader(tokens, reader):
            pass
    except Exception as error:  # its readers have no error type of their own
        raise UnparsedError(f"lizard failed with {type(error).__name__}") from error
    return builder.fileinfo
