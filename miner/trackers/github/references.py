"""The issues that a pull request's or a comment's text names."""

import re

_NOT_OWN_WORDS = re.compile(
    r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|<details>.*?(?:</details>|\Z)|^ *>[^\n]*", re.S | re.M
)
_MARKUP = re.compile(r"\[([^\[\]\n]{1,80})\]\([^()\s]{1,300}\)|[*\[\]<>]")
_REFERENCE = (
    r"(?:(?:https?://[\w.:-]+/)?([\w.-]+/[\w.-]+)(?:#|/issues/)|#|gh-|github[-#])(\d+)\b(?:#[\w-]+)?"
    r"|(?:https?://[\w.:/-]+/browse/)?((?-i:[A-Z][A-Z0-9_]*)-\d+)\b"
)
_LIST = rf"(?:(?:issue |bug )?(?:{_REFERENCE})(?:,? and |[,& ]+)?)+"
_VERB = r"\b(?<!not )(?<!n't )(?:close[sd]?|fix(?:e[sd]|ing)?|(?:re)?solv(?:e[sd]?|ing)):?\s+"
_OBJECT = r"(?:for |(?:the|an?) (?:issue|bug|problem) (?:reported|described) in )?"
_CLOSES = re.compile(_VERB + _OBJECT + _LIST, re.I)
_LEADS = re.compile(rf"\A{_LIST}", re.I)
_DUPLICATE = re.compile(rf"^(?:closing as (?:a )?|this is a )?duplicate of {_LIST}", re.I | re.M)


def closed_by(title: str, body: str, home: str) -> list[str]:
    """What a pull request closes: by GitHub's keywords, or by starting its title with the key."""
    return sorted(_keys(_CLOSES, f"{title}\n.\n{body}", home) | _keys(_LEADS, title, home))


def duplicated_in(comment: str, home: str) -> list[str]:
    """GitHub's convention is a comment that reads "Duplicate of #12"."""
    return sorted(_keys(_DUPLICATE, comment, home))


def _keys(phrase: re.Pattern[str], text: str, home: str) -> set[str]:
    """`home` is the text's own address, which tells its repository from others."""
    words = _MARKUP.sub(r"\1", _NOT_OWN_WORDS.sub("\n.\n", text))
    return {
        key or f"#{int(number)}"
        for found in phrase.finditer(words)
        for repository, number, key in re.findall(_REFERENCE, found[0], re.I)
        if not repository or f"/{repository}/".lower() in home.lower()
    }
