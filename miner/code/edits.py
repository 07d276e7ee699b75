"""The unit in which two versions of a file differ."""

from typing import NamedTuple


class Hunk(NamedTuple):
    """Lines are numbered from 1. An empty range starts at the line after the gap."""

    old: range
    new: range
    deleted: list[bytes]
    added: list[bytes]
