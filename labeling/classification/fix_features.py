"""What the model of fixes sees of a commit: its subject, its body, a few cues, and its size."""

import re
from collections.abc import Mapping, Sequence
from math import log1p
from typing import NamedTuple

from labeling.classification.words import terms

_BODY_WEIGHT, _VERB_WEIGHT = 0.7, 0.5
_LONGEST = 2000  # characters that are read of a subject, and of a body
_TRAILER = re.compile(r"^[ \t]*(?:[A-Za-z]+(?:-[A-Za-z]+)+|Cc|Link|Fixes):[ \t].*$", re.M)
_CREDIT = re.compile(r"\b(?:contributed|submitted|reviewed) by\b.*|\([^()]* via [^()]*\)", re.I)
_REVERTED = re.compile(r'(?<=^Revert )".*"')  # another commit's words
_REVIEW_STEP = re.compile(r"^\* .*$", re.M)
_PULL = re.compile(r"\(#\d+\)\.?$")

_FIX = re.compile(r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|defects?)\b")
_SYMPTOM = re.compile(
    r"""\b(?: crash\w* | segfault\w* | panic\w* | oops | hang(?:s|ing)? | freez\w+ | deadlock\w*
    | race | racy | leak\w* | overflow\w* | underflow\w* | overrun\w* | corrupt\w* | regress\w+
    | npes? | null.?pointer\w* | deref\w* | use.after.free | double.free | out.of.bounds
    | off.by.one | infinite | endless | uninitiali[sz]ed | incorrect\w* | wrong\w* | erroneous\w*
    | broken | broke | spurious\w* | mistakenly | accidentally | improper\w* | unexpected\w*
    | fail(?:s|ed|ing|ures?) | correctly | properly | bogus | stale | lost | stuck )\b""",
    re.X,
)
_CHORE = re.compile(
    r"""\b(?: typos? | spell\w* | misspel\w+ | grammar | wording | comments? | docs? | javadocs?
    | docstrings? | documentation | readme | changelog | licen[cs]e | copyright | whitespace
    | indent\w* | formatting | (?:code.?)?style | checkstyle | \w*lint\w* | clippy | pep.?8
    | flake8 | mypy | findbugs | spotbugs | pmd | sonar\w* | warnings? | tests? | flaky | ci
    | build | compil\w+ | unused | imports? | bump\w* | clean.?ups? | refactor\w* | renam\w+
    | examples? | not\ used | sparse | declar\w+ | redundant | unnecessary | unneeded
    | optimi[sz]\w+ | faster | annotations? | typing )\b""",
    re.X,
)
# "Fixes #1" closes a wish as well as a bug, so in a body it says no more than "Closes #1".
_CLOSING = re.compile(r"\b(?:fix(?:e[sd])?|(?:resolv|clos)e[sd]?):? (?=#\d|gh-\d|https?:)", re.I)
_CUES = {
    "names the commit that it fixes": re.compile(r"^fixes: [0-9a-f]{7}", re.M),
    "closes an issue": _CLOSING,
    "was reported": re.compile(r"^[ \t]*(?:reported-(?:and-\w+-)?by|reported-at|bug): ", re.M),
}
# What may stand before a subject's verb: "net: ", "[core] ", "SHOP-1 ".
_AREA = re.compile(r"(?:[\w./,()-]+: ?|\[[^\]]*\]:? ?|[A-Z]+-\d+[.:]? ?)*+")
_VERBS = {
    "adds or reshapes": re.compile(
        "add|implement|introduc|support|allow|new|expos|enabl|provid|includ|improv|optimi"
        "|simplif|renam|refactor|deprecat|chang|replac|mov|remov|drop|updat"
    ),
    "guards": re.compile(
        "prevent|avoid|handl|ensur|don'?t|do not|guard|protect|correct|check|make sure|restor"
        "|repair|respect|preserv|skip|ignor"
    ),
}
_TICKET = re.compile(r"\b(?!UTF-|ISO-|SHA-|RFC-)[A-Z][A-Z0-9]{1,30}-\d+\b")
_DOCUMENT = re.compile(r"\.(?:md|rst|adoc|apt)$|^docs?/", re.I)
_CHANGELOG = re.compile("change|news|history|release", re.I)


class Files(NamedTuple):
    """The paths that a commit changes."""

    product: Sequence[str]
    has_tests: bool
    has_documents: bool


class Size(NamedTuple):
    """Of a mined commit's changes to the product."""

    added: int
    deleted: int
    new_files: int


def is_document(path: str) -> bool:
    """A feature often comes with its manual. Every kind of change comes with a changelog."""
    return bool(_DOCUMENT.search(path)) and not _CHANGELOG.search(path)


def split(message: str) -> tuple[str, str]:
    """The subject, and the body. A squashed pull request's list of review steps is left out."""
    subject, _, body = message.strip().partition("\n")
    if _PULL.search(subject.strip()):
        body = _REVIEW_STEP.sub("", body)
    return subject.strip()[:_LONGEST], body


def commit_features(
    subject: str, body: str, files: Files | None = None, size: Size | None = None
) -> dict[str, float]:
    """Each feature of files and size is about zero for a usual commit, so they can be left out."""
    seen = _text_features(subject, body)
    if files:
        seen |= _file_features(files)
    if size:
        seen |= _size_features(size)
        # Fixes are rarer in a whole history than among commits for tickets, or in samples.
        seen["size:in a history, with no ticket"] = float(not _TICKET.search(f"{subject} {body}"))
    return seen


def names_its_cause(features: Mapping[str, float]) -> bool:
    """Whether a kernel-style `Fixes:` line calls it a fix, and the subject hints at no chore."""
    has_line = "cue:names the commit that it fixes" in features
    return has_line and "cue:chore word in the subject" not in features


def _text_features(subject: str, body: str) -> dict[str, float]:
    lowered = f"{subject}\n{body}".lower()
    seen = {f"cue:{name}": 1.0 for name, cue in _CUES.items() if cue.search(lowered)}
    subject = _CREDIT.sub("", _REVERTED.sub("", subject))
    body = _CREDIT.sub("", _CLOSING.sub("", _TRAILER.sub("", body))).strip()[:_LONGEST]
    if not terms("subject", subject, 1):  # only a key or an address
        subject, _, body = body.partition("\n")
    seen |= terms("subject", subject, 1.0) | terms("body", body, _BODY_WEIGHT)
    for place, text in (("subject", subject.lower()), ("body", body.lower())):
        for name, words in (("fix", _FIX), ("symptom", _SYMPTOM), ("chore", _CHORE)):
            if words.search(text):
                seen[f"cue:{name} word in the {place}"] = 1.0
    sentence = _AREA.sub("", subject, count=1).lower()
    seen |= {f"cue:its verb {name}": 1.0 for name, verb in _VERBS.items() if verb.match(sentence)}
    seen |= terms("verb", sentence.partition(" ")[0], _VERB_WEIGHT)
    if {"cue:fix word in the subject", "cue:chore word in the subject"} <= seen.keys():
        seen["cue:fix of a chore"] = 1.0
    return seen


def _file_features(files: Files) -> dict[str, float]:
    return {
        "size:files": log1p(len(files.product)) - 1.1,
        "size:comes with tests": files.has_tests - 0.3,
        "size:comes with documents": files.has_documents - 0.1,
    }


def _size_features(size: Size) -> dict[str, float]:
    return {
        "size:lines added": (log1p(size.added) - 2.8) / 2,
        "size:lines deleted": (log1p(size.deleted) - 2.1) / 2,
        "size:adds a file": bool(size.new_files) - 0.1,
    }
