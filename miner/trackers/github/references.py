"""The issues that a pull request's or a comment's text names."""

import re

# Whichever starts first hides the others' marks, so `<!--` in inline code opens no comment.
_NOT_OWN_WORDS = re.compile(
    r"""<!--.*?(?:-->|\Z) | <details\b.*?(?:</details>|\Z) | ^\ *>[^\n]*
    | ```.*?(?:```|\Z) | ^\ *~~~.*?(?:~~~|\Z) | ``[^\n]{1,300}?`` | `[^`\n]{1,300}`""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_MARKUP = re.compile(r"\[([^\[\]\n]{1,80})\]\([^()\s]{1,300}\)|[*\[\]<>]")
_REFERENCE = (
    r"(?:(?:https?://[\w.:-]+/)?([\w.-]+/[\w.-]+)(?:#|/issues/)|#|gh-|github[-#])(\d+)\b(?:#[\w-]+)?"
    r"|(?:https?://[\w.:/-]+/browse/)?((?-i:[A-Z][A-Z0-9_]*)-\d+)\b"
)
_LIST = rf"(?:(?:issue |bug )?(?:{_REFERENCE})(?:,? and |[,& ]+)?)+"
_DENIAL = r"(?:not|n['’ʼ´]t|\b(?:does|do|wo|did)nt|\bnever|\bwithout) +(?:(?:yet|\w+ly) +)?"
_VERB = r"\b(?:close[sd]?|fix(?:e[sd]|ing)?|(?:re)?solv(?:e[sd]?|ing)):?\s+"
_OBJECT = r"(?:for |(?:the|an?) (?:issue|bug|problem) (?:reported|described) in )?"
_CLOSES = re.compile(rf"(?P<denied>{_DENIAL})?{_VERB}{_OBJECT}{_LIST}", re.I)
_LEADS = re.compile(rf"\A{_LIST}", re.I)
_DUPLICATE = re.compile(rf"^(?:closing as (?:a )?|this is a )?duplicate of {_LIST}", re.I | re.M)


def closed_by(title: str, body: str, home: str) -> list[str]:
    """What a pull request closes: by GitHub's keywords, or by starting its title with the key."""
    return sorted(_keys(_CLOSES, f"{title}\n.\n{body}", home) | _keys(_LEADS, title, home))


def duplicated_in(comment: str, home: str) -> list[str]:
    """GitHub's convention is a comment that reads "Duplicate of #12"."""
    return sorted(_keys(_DUPLICATE, comment, home))


def repository_of(address: str) -> str:
    """The `owner/name` in the address of an issue or a pull request, in lower case, or ""."""
    found = re.search(r"/([\w.-]+/[\w.-]+)/(?:issues|pulls?)/\d+$", address)
    return found[1].lower() if found else ""


def _keys(phrase: re.Pattern[str], text: str, home: str) -> set[str]:
    """`home` is the text's own address, which tells its repository from others."""
    words = _MARKUP.sub(r"\1", _NOT_OWN_WORDS.sub("\n.\n", text))
    return {
        key or f"#{int(number)}"
        for found in phrase.finditer(words)
        if not found.groupdict().get("denied")
        for repository, number, key in re.findall(_REFERENCE, found[0], re.I)
        if repository.lower() in ("", repository_of(home))
    }
