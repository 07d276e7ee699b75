"""The parts of a message that are not its author's word on this commit."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping

from miner.git.graph import Graph
from miner.links.subjects import bare_subject, is_release

# A frame of gdb, lldb, a sanitizer, PHP or Dart: "#2  0x7f30 in main ()", "#2 /a.php(9): f()".
_FRAME = re.compile(
    r"""\#\d+:?\s+ (?: (?:pc\ )? \[? (?:0x[0-9a-f]+ | [0-9a-f]{8,}) \b | /\S+\(\d+\) | \{main\}
    | <signal\ handler | \S+\ \(.*\)\ (?: at\ \S+:\d | from\ / ) | \S+\ \(\S+:\d+(?::\d+)?\) )""",
    re.X,
)
_LINE_START = re.compile(r"[\s>|*]*(?:\[[\d\s.]+\]\s*|frame )?")
# What stands before it in git's own words and in a kernel's report, and before a small count.
_COUNTED = re.compile(r"(?:\bcommit message |\b[0-9a-f]{4} \[|(?:Not tainted|Tainted:) .* )$")
_ORDINAL = re.compile(r"\b(?:step|attempt|try|take|part|round|phase|iteration|CPU) ?$", re.I)
_CONTEXT = 120

_NOTES = re.compile(
    r"""^ (?: \#{1,4}\ \[?v?\d+\.\d+ | (?: release\ notes | changelog )\ (?:for|of)\ v?\d
    | <summary> (?: release\ notes | changelog | commits ) )""",
    re.X | re.I | re.M,
)
_UPGRADE = re.compile(
    r"(?:\w+\([\w-]+\): |\w+: )?(?:bump|update|upgrade) \S+ from v?\d\S* to ", re.I
)
# Where each message begins that a squash lists: GitHub's bullets, or `git merge --squash`.
_LISTED = re.compile(r"^(?:[*-] |commit [0-9a-f]{7,}\n(?:\w+:.*\n)*\s*)(\S.*)", re.M)


def is_counter(message: str, at: int) -> bool:
    """Whether the "#2" there counts frames or steps, and so names no issue."""
    if message[at] != "#":
        return False
    before = message[max(at - _CONTEXT, 0) : at].rpartition("\n")[2]
    is_frame = _LINE_START.fullmatch(before) and _FRAME.match(message, at, at + 4 * _CONTEXT)
    is_ordinal = _ORDINAL.search(before) and not message[at + 2 : at + 3].isdigit()
    return bool(is_frame or is_ordinal or _COUNTED.search(before))


class Quotations:
    """Give it the messages that cite a key, parents first."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._said: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def quoted(self, commit: int, message: str, places: Mapping[int, str]) -> set[int]:
        """Those of the keys' places that lie in release notes, or in an ancestor's message."""
        subject = message.lstrip().partition("\n")[0]
        body = message.index(subject) + len(subject)
        if is_release(subject) or _UPGRADE.match(subject):
            return {at for at in places if at >= body}
        notes = _NOTES.search(message, body)
        listed = list(_LISTED.finditer(message, body))
        starts, found = [item.start() for item in listed], set()
        for at, key in places.items():
            item = bisect_right(starts, at)
            earlier = self._said[bare_subject(listed[item - 1][1] if item else subject), key]
            is_old = item and any(c != commit and self._graph.contains(commit, c) for c in earlier)
            if is_old or (notes and at > notes.start()):
                found.add(at)
            else:
                self._said[bare_subject(subject), key].append(commit)
                earlier.append(commit)
        return found
