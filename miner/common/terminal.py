"""Keeping other people's text from steering the terminal, whoever prints it."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

# Every control character but tabs and line ends. Bold, yellow and plain are our own styles.
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f](?<!\r(?=\n))(?<!\x1b(?=\[(?:0|1|33)m))")


def inert(text: str) -> str:
    return _CONTROL.sub(" ", text)


class _Guarded:
    """A text stream with no `buffer`, so that nothing is written around the guard."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(inert(text))

    def __getattr__(self, name: str) -> Any:
        if name == "buffer":
            raise AttributeError(name)
        return getattr(self._stream, name)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Standard output and error, on which any text can be printed safely."""
    streams = {name: getattr(sys, name) for name in ("stdout", "stderr")}
    for name, stream in streams.items():
        if isinstance(stream, io.TextIOWrapper):
            # Redirected, Windows would write its code page, which lacks most letters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
        setattr(sys, name, _Guarded(stream))
    try:
        yield
    finally:
        for name, stream in streams.items():
            if isinstance(getattr(sys, name), _Guarded):  # click silences a broken pipe
                setattr(sys, name, stream)
