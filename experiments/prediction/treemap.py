"""Laying out a tree of paths as nested boxes, each with an area in proportion to its size."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

HEADING = 14  # the room for a folder's name
_LEAST_HEADED = (70, 50)


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Tile(NamedTuple):
    path: str
    name: str  # below the nearest folder that has a tile
    box: Box
    is_folder: bool


def tiles(sizes: Mapping[str, float], box: Box, folder: str = "", named: int = 0) -> Iterator[Tile]:
    """Each file, after the folders around it that have room for a name. Sizes are positive."""
    entries: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for path, size in sizes.items():
        entries[path[: path.find("/", len(folder)) + 1 or None]][path] = size
    totals = {entry: sum(files.values()) for entry, files in entries.items()}
    order = sorted(totals, key=lambda entry: (-totals[entry], entry))
    for entry, own in zip(order, _squarified([totals[e] for e in order], box), strict=True):
        if not entry.endswith("/"):
            yield Tile(entry, entry.rpartition("/")[2], own, False)
        elif _forks(entries[entry], entry) and all(map(float.__ge__, own[2:], _LEAST_HEADED)):
            yield Tile(entry, entry[named:-1], own, True)
            inner = Box(own.x + 2, own.y + HEADING, own.width - 4, own.height - HEADING - 2)
            yield from tiles(entries[entry], inner, entry, len(entry))
        else:
            yield from tiles(entries[entry], own, entry, named)


def _forks(paths: Mapping[str, float], folder: str) -> bool:
    """Whether a folder holds more than one other folder alone."""
    below = {path[len(folder) :].partition("/")[:2] for path in paths}
    return len(below) > 1 or not below.pop()[1]


def _squarified(sizes: Sequence[float], box: Box) -> Iterator[Box]:
    """Rows along the shorter side, each grown while its boxes become squarer. Largest first."""
    x, y, width, height = map(float, box)
    start, left = 0, sum(sizes)
    while start < len(sizes):
        side, length = sorted((width, height))
        stop, total, best = start, 0.0, float("inf")
        while stop < len(sizes):
            grown = total + sizes[stop]
            shape = length * grown / left / (side / grown)  # of a box of size 1
            if (worst := max(shape / sizes[stop], sizes[start] / shape)) > best:
                break
            stop, total, best = stop + 1, grown, worst
        depth, offset = length * total / left, 0.0
        for size in sizes[start:stop]:
            extent = side * size / total
            across = width >= height
            yield Box(x, y + offset, depth, extent) if across else Box(x + offset, y, extent, depth)
            offset += extent
        if width >= height:
            x, width = x + depth, width - depth
        else:
            y, height = y + depth, height - depth
        start, left = stop, left - total
