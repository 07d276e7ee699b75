"""Text as the features of a linear model: stems, and pairs of neighbouring stems."""

import re
from functools import lru_cache
from math import sqrt

PLACES = ("title", "message", "subject", "verb", "body")  # where words can stand

_KEY_OR_ADDRESS = re.compile(r"https?://\S+|\b[A-Z][A-Z0-9]{1,30}-\d+\b")
_WORD = re.compile(r"[A-Za-z][A-Za-z'’]*")
_STEM = 6  # letters


def terms(place: str, text: str, weight: float) -> dict[str, float]:
    """Words and pairs of words. However many there are, together they weigh the same."""
    words = list(map(_stem, _WORD.findall(_KEY_OR_ADDRESS.sub(" ", text))))
    found = sorted({*words, *map(" ".join, zip(["^", *words], words, strict=False))})
    value = weight / sqrt(len(found) or 1)
    return {f"{place}:{term}": value for term in found}


def is_term(feature: str) -> bool:
    return feature.partition(":")[0] in PLACES


@lru_cache(maxsize=50_000)
def _stem(written: str) -> str:
    if re.search("[a-z][A-Z]", written):  # a name in code, which tells only its kind
        parts: list[str] = [part.lower() for part in re.findall("[A-Z]?[a-z]+", written)]
        if parts[-1] in ("exception", "error", "test"):
            return parts[-1][:_STEM]
        return "test" if parts[0] == "test" else "<name>"
    word = written.lower()
    if word.endswith(("n't", "n’t")) or word == "cannot":
        return "not"
    return re.sub("(ing|ed|es|s|e)$", "", word)[:_STEM] if len(word) > 3 else word
