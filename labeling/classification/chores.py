"""Subjects that say "fix" of something other than the product: lint, tests, documents, pins."""

import re

_TOOLS = r"""clippy | [a-z]*lint(?:s|er|ers|ing)? | pep.?8 | flake8 | pyflakes | mypy | pyright
    | checkstyle | checkpatch | rustfmt | gofmt | go.?vet | prettier | rubocop | pmd | codespell"""
_OBJECTS = r"""typos? | spelling(?:\ \w+)? | misspellings? | grammar | wording | comments?
    | doc(?:s|strings?|umentation)? | (?:java|rust|go|js|kernel-)docs? | readme | changelog
    | (?:unit\ |doc|e2e\ )?tests?(?:\ (?:cases?|failures?|suite))? | ci | examples? | benchmarks?
    | (?:code|coding)\ ?style | style | formatting | indentation | whitespace
    | (?: compiler? | compilation | build | gcc | clang | sparse | deprecation | unused[\ -]\w+
        | dead.code ) \ warnings?
    | warnings | unused\ (?:imports?|variables?) | (?:type\ )?(?:hints|annotations) | typing"""
_FILLER = r"""(?: an? | the | some | more | few | two | several | various | all | new | other | up
    | minor | small | broken | failing | flaky | remaining | couple | of )\ """
# "Fix the tests on Windows" is one, and "fix comment parsing" is not.
_END = r"""(?= \ * (?: $ | [.,;:(!"']
    | \ (?: in | on | for | from | of | with | when | after | under | that | and\ (?:typos?|docs) )
    \b ))"""
_CHORE = re.compile(
    rf"""(?: ^ | :\ | \]\ ) (?: (?:fix(?:e[sd]|ing)?|correct(?:ed)?|silence|address|resolve)\  )?
        (?:{_FILLER})* (?:
            (?:{_OBJECTS}) {_END}
            | (?:`[\w:]+`\ )? (?:{_TOOLS})
                (?: (?:\ \w+)? \ (?:warnings?|errors?|lints?) | \ (?:issues?|complaints?) )? {_END}
        )
    | (?: ^ | :\ ) (?:{_FILLER})* (?:{_TOOLS}|{_OBJECTS})\ fix(?:es|ups?)? \b
    | \b (?: appease | satisfy | placate ) \ (?:the\ )? (?:{_TOOLS}) \b | \b flaky\ (?:\S+\ )?tests?
    | \b (?: typos? | spelling | words? ) \ in\ (?:an?\ |the\ )? (?: comments? | doc\w* ) \b
    | \ in\ (?:the\ )? (?: docs | documentation | readme | javadocs? ) \.? $
    | (?: ^ | :\ ) (?: bump | upgrade | update | downgrade | (?:un)?pin ) \  (?:
        (?:\S+\ ){{0,3}} (?: deps | dependenc(?:y|ies) ) \b | \S+\ (?:from\ \S+\ )? to\ v?\d+\.\d
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_HARM = re.compile(r"\b(?:caus(?:ed|es|ing)|leading to|crash|panic|segfault)", re.I)
_LONGEST_SUBJECT = 200


def is_chore(subject: str) -> bool:
    """Whether the subject plainly says so. The model weighs the less plain ones, such as a typo
    that crashes the product."""
    return bool(_CHORE.search(subject[:_LONGEST_SUBJECT])) and not _HARM.search(subject)
