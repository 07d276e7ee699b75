"""What a commit's subject says of its origin: its pull request, a backport, a release."""

import re

from miner.git.log import own_words

# How a subject names its own pull request: "Title (#1)", "Merge pull request #1", "Merge #1: ".
_OWN_PULL = re.compile(r"(?<=\()#\d+(?=\)(?: *\(#\d+\))*\.? *$)")
_MERGED_PULL = re.compile(r"Merged? (?:pull request |PR |[\w.-]+/[\w.-]+)?(#\d+)\b")

_PORT = r"(?:back.?port|cherry.?pick|port(?=(?:ed)? \#\d+ to ))(?:s|ed|ing)?"
_NUMBER = r"(?:[\w.-]+/[\w.-]+)?(?:\#|gh-|https?://\S{1,200}?/pull/)\d+"
_PORTED = re.compile(
    rf"\b{_PORT}(?:[ :(]+(?:of|from|for|the|fix|pr|pull request))*[ :(]*"
    rf"((?:{_NUMBER}(?:,? and |[,&+ ]+)?)+)",
    re.I,
)
_DECORATION = re.compile(
    rf"""[\[(] (?: [\w/ -]*\d\.[\w.]+ | v\d+ | {_PORT}[^\[\]()]* | stable | {_NUMBER} ) [\])] :?
    | \b {_PORT} (?: \ (?: of | pr ) )? (?: \ {_NUMBER} )? [,:]?""",
    re.I | re.X,
)
_DECORATIONS_HOLD = ("[", "(", "port", "pick")  # looking for these first spares most subjects

_VERSION = r"(?:[\w@/.-]+[@ ])?v?\d+(?:\.\d+)+[\w.+-]*"
_RELEASE = re.compile(
    rf"""(?: \[[\w -]+\]\ * )? (?:
        (?: chore | build | ci | release ) (?: \( [\w/ -]* \) )? :\ * )? (?:
            (?: (?: release[sd]? | releasing | publish | prepare(?:\ for)?(?:\ release)? | version
                | bump(?:ed)?(?:\ the)?\ version(?:\ from\ \S+)?(?:\ to)? )[:/ ]+ )*
            (?: v?\d+(?:\.\d+)+[\w.+-]* )
            | (?: release[sd]? | publish ) [:/ ]+ {_VERSION}
            | release | publish | version\ packages | new\ release
        ) (?: \ release )? \ * (?: $ | [(\[] )
    | (?: chore | build | ci ) \(release\) :
    | merge\ pull\ request\ \#\d+\ from\ [\w.-]+/ (?: dev | develop | development | staging
        | release (?: [/_-]v?\d\S* )? ) $
    | merge\ (?: branch\ )? '? (?: dev | develop | development | staging | release/v?\d[\w.]* ) '?
        (?: $ | \ (?: in )? to\ | \ \( )""",
    re.I | re.X,
)
_LONGEST = 300  # characters of a subject that are read


def subject_of(message: str) -> str:
    return own_words(message).strip().partition("\n")[0]


def own_pulls(message: str) -> list[str]:
    """A revert's subject quotes another commit's pull request, which is not its own."""
    subject = message.strip().partition("\n")[0]
    merged = _MERGED_PULL.match(subject)
    return [merged[1]] if merged else _OWN_PULL.findall(subject[-_LONGEST:])


def ported_pulls(message: str) -> list[str]:
    """The pull requests that a commit says it backports, as in "fix: backport #20, check paths"."""
    if "port" not in (lowered := message.lower()) and "pick" not in lowered:
        return []
    lists = _PORTED.findall(message)
    numbers = re.findall(r"(?i)(?:#|gh-|/pull/)(\d+)", " ".join(lists))
    return [f"#{number}" for number in numbers]


def bare_subject(subject: str) -> str:
    """Without what a backport adds to it: a branch, a pull request, the word "backport"."""
    bare = subject[:_LONGEST]
    if any(map(bare.lower().__contains__, _DECORATIONS_HOLD)):
        bare = _DECORATION.sub(" ", bare)
    return " ".join(bare.lower().split()).rstrip(".")


def is_release(subject: str) -> bool:
    """Whether the commit makes a release, or brings the development branch to the released one."""
    return bool(_RELEASE.match(subject[:_LONGEST].strip()))
