"""Taking people out of what they wrote.

Labels, models and datasets read messages only after this, and `miner share` stores the same text.
So a shared copy cannot give other results than the database that it was made from.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from sqlite_utils import Database

from miner.common.fixes import KEYWORDS
from miner.store.cache import cache_of, digest, digest_of_texts

SOMEONE = "someone"

# No top-level domain is a number, which spares `vite@4.0.0` and Subversion's `trunk@1234`.
ADDRESS = re.compile(r"(?<![\w.%+-])[\w.%+-]+(?:'[\w.%+-]+|\[bot\])?@(?:[\w-]+\.)+[^\W\d_]{2,}")
_NAME_BEFORE_ADDRESS = re.compile(rf"(?:\b[A-ZÀ-Þ][\w.'’-]{{0,30}} ){{2,4}}(?=[<(]{SOMEONE}[>)])")
_ROLES = (
    "signed.off|co.?authored|co.?developed|authored|reviewed|acked|nacked|tested|reported|suggested|"
    "requested|submitted|contributed|approved|assisted|helped|spotted|noticed|found|debugged|"
    "diagnosed|analy[sz]ed|bisected|inspired|proposed|pointed.out|verified|written|patch|fixed"
)
# Only below the subject, and only these roles: "cc: fix a warning" and "Caused-by: 1a2b3c4" stay.
_TRAILER = re.compile(
    rf"(\n[ \t]*(?:(?:[a-z]+-){{0,3}}(?:{_ROLES})[- ]by|cc|authors?|reviewers?|committer|credits?"
    r"|thanks(?:[- ]to)?):[ \t]*)\S[^\r\n]*",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"\b((?i:thanks(?: to)?|(?:patch|contributed|submitted|provided|reported) (?:by|from)):?\s+)"
    rf"[A-ZÀ-Þ][a-zß-ž]+ (?:[A-Z]\.? )?(?!(?i:{'|'.join(KEYWORDS)})\b)[A-ZÀ-Þ][a-zß-ž]\w*"
)
_CREDITING_WORDS = frozenset(["thanks", "by", "from"])
_PULL_REQUEST = re.compile(r"\A(Merge pull request #\d+ from )[\w-]+")
_MENTION = re.compile(r"@([\w-]+)")
_PUNCTUATION = string.punctuation + "‘’“”«»–—，。、：；（）"
_AS_SPACES = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))
_UNSPACED_NAME = re.compile("[\u3040-\u9fff\uac00-\ud7af]{2,}")  # Chinese, Japanese or Korean


def without_people(text: str) -> str:
    """Text without addresses, and without the people whom its trailers and thanks name."""
    return Anonymiser()(text)


class Anonymiser:
    """Does what `without_people` does, and also finds these people wherever they are named."""

    def __init__(self, names: Iterable[str] = (), addresses: Iterable[str] = ()) -> None:
        names, addresses = set(names), set(addresses)
        self._by_last_word: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
        for name in names:
            for words in _spellings(name):
                self._by_last_word[words[-1].lower()].add(words)
        self._last_words = frozenset(self._by_last_word)
        self._unspaced = _longest_first(filter(_UNSPACED_NAME.fullmatch, names))
        # Such as ann@laptop, which only its being an author's shows to be an address.
        self._odd_addresses = _longest_first(
            a for a in addresses if "@" in a.strip("@") and not ADDRESS.fullmatch(a)
        )
        logins = (a.partition("@")[0].rpartition("+")[2] for a in addresses if "github" in a)
        self._logins = {login.lower() for login in (*names, *logins)}

    def __call__(self, text: str) -> str:
        if "\n" in text:
            text = _TRAILER.sub(rf"\1{SOMEONE}", text)
        if "@" in text:
            text = self._without_addresses(text)
        words = set(_words(text.lower()))
        if not words.isdisjoint(self._last_words):
            text = self._without_names(text, words)
        if not text.isascii():
            for name in self._unspaced:
                text = text.replace(name, SOMEONE)
        if not words.isdisjoint(_CREDITING_WORDS):
            text = _PULL_REQUEST.sub(rf"\1{SOMEONE}", _CREDIT.sub(rf"\1{SOMEONE}", text))
        return text

    def _without_addresses(self, text: str) -> str:
        for address in self._odd_addresses:
            text = text.replace(address, SOMEONE)
        text, found = ADDRESS.subn(SOMEONE, text)
        if found:
            text = _NAME_BEFORE_ADDRESS.sub("", text)
        return _MENTION.sub(lambda m: SOMEONE if m[1].lower() in self._logins else m[0], text)

    def _without_names(self, text: str, words: set[str]) -> str:
        named = [
            name
            for last in words & self._last_words
            for name in self._by_last_word[last]
            if name[0].lower() in words
        ]
        for name in sorted(named, key=lambda name: (-len(name), name)):
            text = _pattern(name).sub(SOMEONE, text)
        return text


def is_shared(db: Database, project: str) -> bool:
    """Whether the project is in a copy that `miner share` made."""
    return bool(db.execute("select 1 from shared where project = ?", [project]).fetchall())


def stored_anonymiser(db: Database, project: str) -> Callable[[str], str]:
    """One that knows the project's authors, and who reported or discussed its issues."""
    if is_shared(db, project):
        return str  # a second pass might take more out
    return Anonymiser(*_stored_people(db, project))


def anonymised(db: Database, project: str, kind: str, texts: Sequence[str]) -> list[str]:
    """All of a project's texts of one kind, through `stored_anonymiser` or from the cache."""

    def changed() -> list[tuple[int, str]]:
        anonymiser = stored_anonymiser(db, project)
        found = enumerate(map(anonymiser, texts))
        return [(at, text) for at, text in found if text != texts[at]]

    people = [sorted(found) for found in _stored_people(db, project)]
    key, result = digest(is_shared(db, project), people, digest_of_texts(texts)), list(texts)
    for at, text in cache_of(db, project).recall_latest(f"anonymised {kind}", key, changed):
        result[at] = text
    return result


def _stored_people(db: Database, project: str) -> tuple[set[str], set[str]]:
    """Their names, and their addresses."""
    people = db.execute("select name, email, person from people where project = ?", [project])
    names, addresses = set(), set()
    for name, address, person in people:
        mapped_name, _, mapped_address = person.removesuffix(">").rpartition(" <")
        names |= {name, mapped_name}
        addresses |= {address, mapped_address}
    query = """select reporter from issues where project = ?1
        union select author from comments where project = ?1"""
    # An account such as `build-failure` may be ordinary words, so it takes a space to be a name.
    names |= {name for (name,) in db.execute(query, [project]) if name and " " in name}
    return names, addresses


def _words(text: str) -> list[str]:
    return text.translate(_AS_SPACES).split()


def _spellings(name: str) -> set[tuple[str, ...]]:
    """A full name with and without its accents and middle names. One word is no full name."""
    unbracketed = re.sub(r"\(.*?\)|\[.*?\]", " ", name)
    family, _, rest = unbracketed.partition(", ")
    found = set()
    for written in (name, unbracketed, f"{rest} {family}"):
        letters = unicodedata.normalize("NFD", written)
        bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
        for spelling in (written, letters, unicodedata.normalize("NFC", written), bare):
            words = _words(spelling)
            if len(words) > 1:
                found.add(tuple(words))
            if len(words) > 2 and min(len(words[0]), len(words[-1])) > 1:
                found.add((words[0], words[-1]))
    return found | {(*given, f"{last}s") for *given, last in found}  # as in "Ann Lees patch"


@cache
def _pattern(name: tuple[str, ...]) -> re.Pattern[str]:
    between = rf"[\s{re.escape(_PUNCTUATION)}]+"
    return re.compile(rf"(?<![^\W_]){between.join(map(re.escape, name))}(?![^\W_])", re.IGNORECASE)


def _longest_first(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=lambda text: (-len(text), text))
