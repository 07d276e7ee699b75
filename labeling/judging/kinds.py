"""Which labelings a project can have, and which two are compared unless others are named."""

from collections.abc import Sequence

from labeling.facts import Facts
from labeling.judging.rules import Rules, kinds_named
from labeling.selection import selection
from miner.common.errors import InputError
from miner.common.locations import Projects, StrPath
from miner.common.progress import counted, log

WITH_VERSIONS = ("heuristic", "affected")  # the papers' two
WITHOUT_VERSIONS = ("heuristic", "traced")


def lists_versions(facts: Facts, rules: Rules) -> bool:
    """Whether affected-version labels can call any file defective."""
    whole = facts.whole
    return whole.has_tracker and (rules.estimate != "none" or any(whole.listed.values()))


def usable_kinds(facts: Facts, rules: Rules, asked: str | Sequence[str] = ()) -> tuple[str, ...]:
    """Those that were asked for, or else the default pair, but none that could only be zeros."""
    kinds = kinds_named(asked)
    if lists_versions(facts, rules):
        return kinds or WITH_VERSIONS
    if not kinds:
        return WITHOUT_VERSIONS if facts.has_lines else WITHOUT_VERSIONS[:1]
    if "affected" in kinds:
        if len(kinds) == 1 or not facts.has_tracker:
            raise InputError(no_versions(facts))
        facts.warn(f"{no_versions(facts)} They are left out.")
    return tuple(kind for kind in kinds if kind != "affected")


def no_versions(facts: Facts) -> str:
    """Why the project has no affected-version labels, and what to do."""
    key = facts.project.key
    if not facts.has_tracker:
        return (
            f"Affected-version labels need issues, and {key} was mined without. "
            "Use --labels heuristic,traced, or fetch it with its issues."
        )
    return (
        f"No bug of {key} lists a version of the product, so affected-version labels would call "
        "no file defective. Use --labels heuristic,traced, or --estimate."
    )


def default_pair(db: StrPath, project: Projects, rules: Rules) -> tuple[str, str]:
    """One pair for all of these projects, so that their figures can be compared."""
    with selection(db, project) as selected:
        lacking = [facts.project.key for facts, _ in selected if not lists_versions(facts, rules)]
    if not lacking:
        return WITH_VERSIONS
    log.info(
        "The clean labels are the traced ones. With no affected versions: %s.", counted(lacking)
    )
    return WITHOUT_VERSIONS
