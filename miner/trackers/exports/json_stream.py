"""The values of a JSON file of any size, one at a time.

ijson would refuse an export for one pasted control character or half of an emoji, and its time
grows with the square of a text's length. So the standard decoder is run over a moving window.
"""

import json
import re
from collections.abc import Generator, Iterator
from typing import Any, TextIO

from miner.common.errors import InputError
from miner.trackers.exports.found import MAX_RECORD, too_long

_WINDOW = 2**20
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)  # people paste control characters into issues
_LONGEST_TOKEN = 12  # a fault this near the end of what is held may be only a cut token


class Values:
    """Arrays are opened, so their items come one by one, as do those under `member` of a large
    object. Values may follow each other, as in JSON Lines."""

    def __init__(self, text: TextIO, member: str) -> None:
        self._text, self._member = text, member
        self._held, self._at = "", 0
        self._lines = self._passed = 0  # before what is held
        self._ended = False

    def __iter__(self) -> Iterator[Any]:
        while self._next():
            if not self._took(","):
                yield from self._items()

    def _items(self) -> Iterator[Any]:
        if self._took("["):
            for _ in self._until("]"):
                yield from self._items()
        elif self._next() != "{":
            yield self._value()
        else:
            try:
                value, self._at = _DECODER.raw_decode(self._held, self._at)
            except ValueError:
                value = yield from self._members()
            yield value

    def _members(self) -> Generator[Any, None, dict[str, Any]]:
        self._took("{")
        others: dict[str, Any] = {}
        size = 0
        for _ in self._until("}"):
            start, name = self._passed + self._at, self._value()
            if not (isinstance(name, str) and self._took(":")):
                raise self._invalid("Expecting a name and ':'", self._at)
            if name == self._member and self._next() == "[":
                yield from self._items()
                others[name] = []
            else:
                others[name] = self._value()
                if (size := size + self._passed + self._at - start) > MAX_RECORD:
                    raise too_long(self._line(self._at))
        return others

    def _until(self, closer: str) -> Iterator[None]:
        """Stops before each item of an array or an object."""
        while not self._took(closer):
            yield
            if not self._took(",") and self._next() != closer:
                raise self._invalid(f"Expecting ',' or {closer!r}", self._at)

    def _value(self) -> Any:
        self._next()
        while True:
            try:
                value, self._at = _DECODER.raw_decode(self._held, self._at)
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or len(self._held) - error.pos < _LONGEST_TOKEN
                if self._ended or not is_cut:
                    raise self._invalid(error.msg, error.pos) from error
            except ValueError as error:
                raise self._invalid("A number is too long", self._at) from error
            else:
                return value
            if (size := len(self._held) - self._at) > MAX_RECORD:
                raise too_long(self._line(self._at))
            self._read(min(size, MAX_RECORD + 1 - size))

    def _next(self) -> str:
        """The next character that is not a space, with a window of text held after it."""
        while True:
            self._at = _SPACE.match(self._held, self._at).end()  # type: ignore[union-attr]
            if self._ended or len(self._held) - self._at >= _WINDOW:
                return self._held[self._at : self._at + 1]
            self._read(2 * _WINDOW)

    def _took(self, character: str) -> bool:
        found = self._next() == character
        self._at += found
        return found

    def _read(self, size: int) -> None:
        more = self._text.read(size)
        self._lines, self._passed = self._line(self._at) - 1, self._passed + self._at
        self._held, self._at, self._ended = self._held[self._at :] + more, 0, len(more) < size

    def _line(self, at: int) -> int:
        return self._lines + self._held.count("\n", 0, at) + 1

    def _invalid(self, fault: str, at: int) -> InputError:
        return InputError(
            f"line {self._line(at)} is not valid JSON ({fault}, at character "
            f"{self._passed + at + 1:,}). If the file was cut off, save it again."
        )
