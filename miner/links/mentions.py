"""Telling the keys that a commit is for from those that its message only mentions."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise


class Claim(IntEnum):
    """How a message speaks of a key. From POINTER up, the commit is taken to be for it."""

    MENTION = 0  # "caused by P-1", or "see P-1" in a commit for P-2
    PASSING = 1  # with no word about it, in a commit for another issue
    DOUBTFUL = 2  # "workaround for P-1", in a commit that names no other issue
    POINTER = 3  # "see P-1" there, which is how some teams link
    PLAIN = 4  # in a sentence
    NOTED = 5  # "Round totals (P-1)"
    FIRM = 6  # "P-1: ...", "fixes P-1"


Span = tuple[int, int]

_FILLER = r"(?:\W+(?:the|an?|also|issues?|bugs?|jira|tickets?|pr|fix|changes?|commit|for|of|in))*"
_JOINT = re.compile(
    r"(?:[ \t,;/&+()\[\]#]|\band\b|\bas well as\b|https?://\S+|[A-Z]{2,}-\d+)*+", re.I
)
_CAUSE = re.compile(
    r"\b(?:(?:caused?|introduced|broken|regressed|exposed|triggered|uncovered|revealed|blocked"
    r"|added|removed|lost)\W+(?:by|in|with|from|since|via|through|on)"
    r"|(?:regression|fallout|breakage|side.effect)s?\W+(?:from|of|by|via|since|after|due to)"
    r"|until|unlike|unrelated to|todo|fixme"
    rf"|(?:not|n't|never)\W+(?:yet |fully |really )?(?:fix|re?solve|solve|close|address))"
    rf"{_FILLER}\W*$",
    re.I,
)
_ASIDE = re.compile(
    r"\b(?:(?P<pointer>see|cf|relate[sd](?:\W+(?:to|with))?|(?:discussed|described) in"
    r"|follow(?:s|ing)?.?(?:up|on)(?: to| on| from)?)"
    r"|compare|similar(?:ly)? to|like|same as|work(?:s|ed|ing)?.?arounds?|due to|because|after"
    r"|(?<!@)since|before|prep\w*(?: \w+)? for|depends on|blocks|supersedes|needed (?:for|by)"
    r"|(?:found|seen|noticed|tracked|left|spotted) (?:in|by|for|as|while \w+(?: on)?)"
    rf"|(?:will|would|before|needed to|yet to|can|later)\W+(?:fix|resolve|address)\w*)"
    rf"{_FILLER}\W*$",
    re.I,
)
_FIXES = re.compile(
    r"(?<!the )(?<!new )(?<!old )(?<!modify )(?<!original )(?<!previous )(?<!earlier )"
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|(?:re)?solv(?:e[sd]?|ing)|resolution|clos(?:e[sd]?|ing)"
    r"|address(?:e[sd]|ing)?|implement(?:s|ed)?|patch(?:es)?|(?:back.?)?port(?:s|ed|ing)?"
    r"|merg(?:e[sd]?|ing)|covers)(?:\W+(?:for|to|of|also|issues?|bugs?|jira))*[\s:(\[#-]*$",
    re.I,
)
_UNFINISHED = re.compile(r"\b(?:still|remains?|remaining|yet|later|broken)\b", re.I)
_OPENING = re.compile(
    r"(?:\A|(?<!\bin)(?<!\bby)(?<!\bof)(?<!for)(?<!\bto)(?<!with)(?<!from)(?<!the)(?<!\bas)\n)"
    r"\W*(?:(?:[\w.]*\d[\w.]*|issues?|jira|bugs?|feat|chore)\W+)?(?:[A-Z]{2,}-\d+[,/& ]+)*\Z",
    re.I,
)
_HEADING = re.compile(r"[\])]?(?::| +- )")
_FIXED_TOO = re.compile(
    r"\W*(?:is|are|gets?) (?:also |now )?(?:fixed|resolved) (?:too|as well|by this|here)"
)
_SPOKEN_OF = re.compile(
    r"'s| (?:is|was|were|are|has|had|will|can|should|did|does|still|remains|stays|needs|tracks"
    r"|covers|introduced|caused|broke|made|left|changed|added|removed|regression|work.?around)\b"
)
_FOREIGN = re.compile(r"\W*(?!UTF|ISO|SHA|RFC|JSR|JDK|CVE|NO)[A-Z]{2,}\d?-\d+\b(?![.-]\d)")
_QUOTED = re.compile(r'^.*?((?:(?:Revert|Reapply) ")+)(.*)', re.M)
_CONTEXT = 60
_LONGEST_ADDRESS = 200


def claims(message: str, spans: Sequence[Span]) -> list[Claim]:
    """The claim of each key in a message. `spans` says where they stand, in order."""
    runs = list(_runs(message, spans))
    said = [_said(message, start, end, first=not at) for at, (start, end, _) in enumerate(runs)]
    subject = len(message) - len(message.lstrip().partition("\n")[2])
    is_foreign = bool(_FOREIGN.match(message) and runs and _FOREIGN.match(message, 0, runs[0][0]))
    is_headed = is_foreign or Claim.FIRM in said
    is_taken = is_foreign or max(said, default=0) > Claim.POINTER
    is_titled = any(c >= Claim.PLAIN and r[0] < subject for r, c in zip(runs, said, strict=True))
    found = []
    for (start, _, keys), claim in zip(runs, said, strict=True):
        is_body = start >= subject and is_titled
        if (claim in (Claim.PLAIN, Claim.NOTED) and is_headed) or (
            claim is Claim.PLAIN and is_body
        ):
            claim = Claim.PASSING
        elif claim in (Claim.DOUBTFUL, Claim.POINTER) and is_taken:
            claim = Claim.MENTION
        found += [claim] * keys
    return found


def _runs(message: str, spans: Sequence[Span]) -> Iterator[tuple[int, int, int]]:
    """Keys that are listed together, as in "P-1, P-2 and P-3": the start, the end and the count."""
    breaks = [
        at
        for at, (one, other) in enumerate(pairwise(spans), start=1)
        if one[1] < other[0] and not _JOINT.fullmatch(message, one[1], other[0])
    ]
    for first, after in pairwise([0, *breaks, len(spans)] if spans else []):
        start = spans[first][0]
        word = re.split(r"[\s(<\[|]", message[max(start - _LONGEST_ADDRESS, 0) : start])[-1]
        yield start - len(word) * ("://" in word), spans[after - 1][1], after - first


def _said(message: str, start: int, end: int, *, first: bool) -> Claim:
    """What the words around a run of keys say, whatever else the message holds."""
    if start < 2:
        return Claim.FIRM
    line = message.rfind("\n", 0, start) + 1
    quoted = _QUOTED.match(message, line)
    if quoted and quoted.end(1) <= start < line + quoted[0].rfind('"'):
        if quoted[1].count("Revert") % 2:
            return Claim.MENTION
        return _said(quoted[2], start - quoted.end(1), end - quoted.end(1), first=first)
    before = re.sub(r"[ \t]+\n", "\n", message[max(start - _CONTEXT, 0) : start])
    clause = re.split(r"[.;!?]\s|\n\s*\n|\n\s*[*-] ", before)[-1]
    if _FIXED_TOO.match(message, end):
        return Claim.FIRM
    is_heading = _HEADING.match(message, end)
    if is_heading and not message[line:start].strip(" \t*-[("):
        return Claim.FIRM
    if _CAUSE.search(clause):
        return Claim.MENTION
    if aside := _ASIDE.search(clause):
        points = aside["pointer"] and not _UNFINISHED.search(clause)
        return Claim.POINTER if points else Claim.DOUBTFUL
    if not first and _SPOKEN_OF.match(message, end):
        return Claim.DOUBTFUL
    opens = _OPENING.search(before if start <= _CONTEXT else f"x x{before}")
    is_firm = opens or _FIXES.search(clause) or (is_heading and not clause.strip(" [("))
    return Claim.FIRM if is_firm else Claim.NOTED if message[start - 1] in "([" else Claim.PLAIN
