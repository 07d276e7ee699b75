"""`labeling sweep`: how the labels move when one rule at a time is changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.kinds import lists_versions, no_versions
from labeling.judging.rule import Part
from labeling.judging.rules import CHOICES, RULES, Rules
from labeling.selection import selection
from labeling.tracing.timeline import METHODS
from labeling.trust.comparison import compared_kinds, rates
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.progress import log, tracked
from miner.versions.releases import Release

_WINDOWS = (1, 3, 6, 9, 12, 18, 24)
_MOST_FILES = (10, 30, 100)
_ONLY_FOR = {Part.HEURISTIC: "heuristic", Part.AFFECTED: "affected", Part.TRACED: "traced"}
Files = set[tuple[str, str]]


def sweep(
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
    labels: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Show how the labels move when one rule at a time is changed.

    Args:
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every complete release.
        rules: The rules to start from.
        labels: The kinds of labels to count. The noise is that of the first against the last.

    Returns:
        A row for each `project`, `setting` and `value`, pooled over the releases. `baseline` marks
        the rules given. It counts the `files`, those defective by each kind (such as `heuristic`
        and `affected`), and the labels that `moved`. `noise_level`, `p_to_n` and `n_to_p` are those
        of `compare`. `incomplete` counts the releases whose window, under this value, outlasts the
        mined data.

    Example:
        >>> labeling.sweep("defects.db").query("setting == 'window'")
    """
    rows, kinds = [], compared_kinds(labels, rules or Rules(), db, project)
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            base = Judge(facts, rules or Rules())
            if "affected" in kinds and not lists_versions(facts, base.rules):
                raise InputError(no_versions(facts))
            complete = [r for r in chosen if releases or not base.is_incomplete(r, kinds)]
            log.info(
                "%s: pooling %d of %d releases.", facts.project.key, len(complete), len(chosen)
            )
            at_base = _defective(base, kinds, complete)
            variants = list(_variants(base, kinds)) if complete else []
            for setting, value, varied in tracked("Varying the rules", variants):
                judge = Judge(facts, varied)
                found = at_base | _defective(judge, _may_move(kinds, base.rules, varied), complete)
                noisy, clean = found[kinds[0]], found[kinds[-1]]
                files = sum(len(judge.files(release)) for release in complete)
                measures = rates(files, len(noisy & clean), len(noisy - clean), len(clean - noisy))
                rows.append(
                    {
                        "project": facts.project.key,
                        "setting": setting,
                        "value": value,
                        "baseline": varied == base.rules,
                        "files": files,
                        **{kind: len(found[kind]) for kind in kinds},
                        "moved": sum(len(found[kind] ^ at_base[kind]) for kind in kinds),
                        **{name: measures[name] for name in ("noise_level", "p_to_n", "n_to_p")},
                        "incomplete": sum(map(judge.is_incomplete, complete)),
                    }
                )
    if not rows:
        raise InputError("No release is complete. Fetch newer data, or name one with --release.")
    return pd.DataFrame(rows)


def _defective(judge: Judge, kinds: Sequence[str], releases: Sequence[Release]) -> dict[str, Files]:
    return {
        kind: {(r.name, seen.path) for r in releases for seen in judge.evidence(kind, r)}
        for kind in kinds
    }


def _may_move(kinds: Sequence[str], rules: Rules, varied: Rules) -> list[str]:
    """The labelings that the varied rules bear on."""
    changed = (
        rule for name, rule in RULES.items() if getattr(rules, name) != getattr(varied, name)
    )
    reached = {_ONLY_FOR.get(part) for rule in changed for part in rule.affects}
    return [kind for kind in kinds if kind in reached or None in reached]


def _variants(base: Judge, kinds: Sequence[str]) -> Iterator[tuple[str, str, Rules]]:
    rules = base.rules
    for months in sorted({*_WINDOWS, rules.window}):
        yield "window", str(months), replace(rules, window=months)

    published = Rules.preset("yatish")
    keywords = {
        "fix only": replace(rules, keywords=Rules().keywords[:4]),
        "as set": rules,
        "+ error, crash...": replace(
            rules, keywords=(*rules.keywords, "error", "crash", "fail", "failure", "patch", "npe")
        ),
        "no key needed": replace(rules, require_key=False),
        "substrings, no key": replace(
            rules, keywords=published.keywords, match="substring", require_key=False
        ),
    }
    yield from (("keywords", value, varied) for value, varied in keywords.items())

    if "affected" in kinds:
        yield from _version_variants(base)

    for by in CHOICES["fixes_by"] if "traced" in kinds else ():
        if by != "issues" or base.facts.has_tracker:
            yield "fixes_by", by, replace(rules, fixes_by=by)

    for most in (*sorted({*_MOST_FILES, rules.max_files} - {0}), 0):
        yield "max_files", str(most or "any"), replace(rules, max_files=most)

    for keep in (False, True):
        yield "tests", "kept" if keep else "left out", replace(rules, keep_tests=keep)


def _version_variants(base: Judge) -> Iterator[tuple[str, str, Rules]]:
    rules = base.rules
    for rule in CHOICES["affected"]:
        yield "affected", rule, replace(rules, affected=rule)

    for method in ("none", *METHODS):
        if method != "szz" or base.facts.has_lines:
            yield "estimate", method, replace(rules, estimate=method)
