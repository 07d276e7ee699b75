"""The columns that lizard can give, for languages other than Java."""

import re
from itertools import accumulate

from lizard import FileInfoBuilder, get_extensions
from lizard_languages import get_reader_for

from miner.code.columns import Values, average_lines, complexity

_STEPS = get_extensions([])
_MAX_DEPTH = 1000  # lizard's time grows with the square of the depth


def measure(extension: str, source: bytes) -> tuple[Values, str]:
    lines = source.split(b"\n")[:-1]
    found: Values = {"CountLine": len(lines), "CountLineBlank": sum(not x.strip() for x in lines)}
    name = f"file{extension}"
    language = get_reader_for(name)
    if language is None:
        return found, f"no parser for {extension or 'files without an extension'}"
    steps = (1 if bracket in b"({" else -1 for bracket in re.findall(rb"[(){}]", source))
    if max(accumulate(steps), default=0) > _MAX_DEPTH:
        return found, f"brackets nested more than {_MAX_DEPTH:,} deep"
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
        return found, f"lizard failed with {type(error).__name__}"
    functions = builder.fileinfo.function_list
    found |= {
        "CountLineCode": builder.fileinfo.nloc,
        "CountDeclFunction": len(functions),
        "AvgLine": average_lines([function.length for function in functions]),
        "AvgLineCode": average_lines([function.nloc for function in functions]),
    }
    # lizard counts && and ||, which makes its measure the strict one.
    return found | complexity("CyclomaticStrict", [f.cyclomatic_complexity for f in functions]), ""
