"""What the model of fixes sees of a commit: its subject, its body, a few cues, and its size."""

import re
from math import log1p
from typing import NamedTuple

from labeling.classification.words import terms

_BODY_WEIGHT = 0.7
_LONGEST_BODY = 2000  # characters
_TRAILER = re.compile(r"^[ \t]*(?:[A-Za-z]+(?:-[A-Za-z]+)+|Cc|Link|Fixes):[ \t].*$", re.M)
_CREDIT = re.compile(r"\b(?:contributed|submitted|reviewed) by\b.*|\([^()]* via [^()]*\)", re.I)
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
    | examples? )\b""",
    re.X,
)
_CUES = {
    "names the commit that it fixes": re.compile(r"^fixes: [0-9a-f]{7}", re.M),
    "closes an issue": re.compile(r"\b(?:fix(?:e[sd])?|resolve[sd]?):? (?:#\d|gh-\d|https?:)"),
    "was reported": re.compile(r"^\s*(?:reported-(?:and-\w+-)?by|reported-at|bug): ", re.M),
}


class Size(NamedTuple):
    """Of a commit's changes to the product."""

    files: int
    added: int
    deleted: int
    new_files: int
    has_tests: bool


def split(message: str) -> tuple[str, str]:
    """The subject, and the body. A squashed pull request's list of review steps is left out."""
    subject, _, body = message.strip().partition("\n")
    if _PULL.search(subject.strip()):
        body = _REVIEW_STEP.sub("", body)
    return subject.strip(), body


def commit_features(subject: str, body: str, size: Size | None) -> dict[str, float]:
    """`size` is None where only the message is known. That counts as a commit of usual size."""
    lowered = f"{subject}\n{body}".lower()
    seen = {f"cue:{name}": 1.0 for name, cue in _CUES.items() if cue.search(lowered)}
    subject = _CREDIT.sub("", subject)
    body = _CREDIT.sub("", _TRAILER.sub("", body)).strip()[:_LONGEST_BODY]
    if not terms("subject", subject, 1):  # only a key or an address
        subject, _, body = body.partition("\n")
    seen |= terms("subject", subject, 1.0) | terms("body", body, _BODY_WEIGHT)
    for place, text in (("subject", subject.lower()), ("body", body.lower())):
        for name, words in (("fix", _FIX), ("symptom", _SYMPTOM), ("chore", _CHORE)):
            if words.search(text):
                seen[f"cue:{name} word in the {place}"] = 1.0
    if {"cue:fix word in the subject", "cue:chore word in the subject"} <= seen.keys():
        seen["cue:fix of a chore"] = 1.0
    return seen | (_size_features(size) if size else {})


def _size_features(size: Size) -> dict[str, float]:
    """Each is about zero for a commit of usual size."""
    return {
        "size:files": log1p(size.files) - 1.1,
        "size:lines added": (log1p(size.added) - 2.8) / 2,
        "size:lines deleted": (log1p(size.deleted) - 2.1) / 2,
        "size:only deletes": (not size.added) - 0.05,
        "size:adds a file": bool(size.new_files) - 0.1,
        "size:comes with tests": size.has_tests - 0.3,
    }
