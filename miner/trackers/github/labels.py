"""What GitHub's labels mean, in the styles that teams write them."""

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from miner.common.tables import plain

_BUG = re.compile(r"bugs?|bugfix|defects?")
_INSECTS = re.compile("\N{BUG}|\N{LADY BEETLE}|:bug:|:(?:lady_)?beetle:")
_EMOJI_NAME = re.compile(r"(?<!\w):[a-z0-9_+-]+:(?!\w)")
# The group that a label belongs to, as in `C-bug`, `type/bug`, `[Type] Bug` and `0.kind: bug`.
_GROUP = re.compile(
    r"[a-z]|p?\d+|type|kind|cat|category|class|classification|is|issue|pr|tag|label|status|state"
    r"|resolution|resolved|closed|triage|priority|prio|severity"
)
_QUALIFIER = re.compile(
    "confirmed|verified|accepted|triaged|reproduced|report|fix|minor|major|critical|blocker|severe"
    "|low|medium|high|normal|crash|regression|functional"
)
_DOUBT = re.compile(
    "not?|non|unconfirmed|unverified|possible|potential|maybe|needs?|cannot|invalid|duplicate"
    "|upstream|external|docs?|documentation|tests?|ci|bounty|bash|tracker|reporter"
)
# Before 2022 an issue could not be closed as "not planned", so these labels said it.
_REFUSALS = {
    "duplicate": "Duplicate",
    "invalid": "Invalid",
    "wontfix": "Won't Fix",
    "notabug": "Not a Bug",
}


def marks_bug(label: str, bug_labels: Iterable[str]) -> bool:
    """Whether it is one of `bug_labels`, in which plain `bug` stands for that word in any style."""
    wanted = {name.casefold() for name in bug_labels}
    return label.casefold() in wanted or ("bug" in wanted and _says_bug(label))


def speaks_of_bugs(label: str) -> bool:
    """Whether a team might mean a bug by it."""
    return any(_BUG.fullmatch(word) or word in ("regression", "crash") for word in _words(label))


def refusal(label: str) -> str | None:
    """The resolution that a label such as `status: wontfix` stands for."""
    return _REFUSALS.get(plain("".join(_without_group(label))))


@lru_cache(maxsize=4096)
def _says_bug(label: str) -> bool:
    words = _without_group(label)
    if not words:
        return bool(_INSECTS.search(label))
    if "?" in label or any(map(_DOUBT.fullmatch, words)):
        return False
    if _BUG.fullmatch(words[0]) and re.search(rf"(?i){words[0]}(?: *[:/(]| - )", label):
        return True  # a kind of bug, as in `bug: layout`
    others = [word for word in words if not _BUG.fullmatch(word)]
    is_plain = all(_QUALIFIER.fullmatch(word) or _GROUP.fullmatch(word) for word in others)
    return is_plain and len(others) < len(words)


def _words(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", _EMOJI_NAME.sub(" ", normalize("NFKC", label).casefold()))


def _without_group(label: str) -> list[str]:
    words = _words(label)
    while words and _GROUP.fullmatch(words[0]):
        del words[0]
    return words
