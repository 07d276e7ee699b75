"""What a project itself calls a commit, by the prefix of its subject: `fix:`, `[ENH]`, an emoji."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_FIX_WORDS = "fix fixes fixed bug bugs bugfix hotfix quickfix regr regression bf"
_OTHER_WORDS = """
    feat feature features enh enhancement improvement nf refactor refactoring rf
    chore chores maint mnt cleanup clean cln nit wip typo typos comment comments
    sty clippy checkstyle findbugs spotbugs pmd
    doc docs documentation javadoc javadocs readme changelog example examples
    test tests tst testing bench benchmark benchmarks ci bld
    dep deps dependency dependencies release rel
"""
# These name a kind of change in one project, and a part of the product in another.
_AMBIGUOUS_WORDS = "perf performance style format formatting fmt lint build workflow ref"
_FIXES, _PART_OR_KIND = set(_FIX_WORDS.split()), set(_AMBIGUOUS_WORDS.split())
_OTHERS = set(_OTHER_WORDS.split()) | _PART_OR_KIND
# `fix(docs):` is no fix of the product, but `fix(build):` may well be.
_CHORE_SCOPES = _OTHERS - _PART_OR_KIND | {"lint"}
_EMOJI = {
    **dict.fromkeys(("🐛", "🚑", "🩹", ":bug:", ":ambulance:", ":adhesive_bandage:"), "fix"),
    **dict.fromkeys(("✨", "♻", "📝", "🎨", "✅", "⬆", "📌", "🚨", "💚", "👷", "🔖", "✏"), "chore"),
    **dict.fromkeys(
        (":sparkles:", ":recycle:", ":memo:", ":art:", ":white_check_mark:", ":arrow_up:"), "chore"
    ),
}
# A ticket or a branch may stand first: "[3.x] fix: ...", "SHOP-1 feat: ...".
_LEAD = re.compile(r"(?:\[[^\]]*\d[^\]]*\]:?\s*|[A-Z][A-Z0-9]+-\d+:?\s+|[^\w\[:]+)*")
_PREFIX = re.compile(
    r"(?P<type>[A-Za-z]+)(?:[/+][A-Za-z]+)* ?(?:\((?P<scope>[^()]*)\))?!? ?:(?!:)\s*"
    r"|\[(?P<tag>[A-Za-z]+)\]:?\s*"
)


class Prefix(NamedTuple):
    is_fix: bool | None  # None if the subject does not say
    rest: str  # the subject without the word that says it


def read_prefix(subject: str, paths: Sequence[str] = ()) -> Prefix:
    """`paths` are the changed files of the product.

    A word that names one of them is a part of the product, as `perf` is in `tools/perf/top.c`.
    """
    lead = _LEAD.match(subject)
    match = _PREFIX.match(subject, lead.end() if lead else 0)
    word = (match["type"] or match["tag"]).lower() if match else ""
    if not match or word not in _FIXES | _OTHERS:
        emoji = next((emoji for emoji in _EMOJI if subject.startswith(emoji)), None)
        return Prefix(_EMOJI[emoji] == "fix" if emoji else None, subject.removeprefix(emoji or ""))
    scope, rest = (match["scope"] or "").lower(), subject[match.end() :]
    if word in _FIXES:
        chore = scope.removesuffix("-dev")
        is_fix = chore not in _CHORE_SCOPES or _names_a_part(chore, paths)
        return Prefix(is_fix, f"{scope}: {rest}" if scope else rest)
    if word in _PART_OR_KIND and not scope and _names_a_part(word, paths):
        return Prefix(None, subject)
    return Prefix(False, f"{scope}: {rest}" if scope else rest)


def _names_a_part(word: str, paths: Sequence[str]) -> bool:
    return word != "deps" and any(word in re.split(r"[/._-]", path.lower()) for path in paths)
