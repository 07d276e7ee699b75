"""`labeling sweep`: how the labels move when one rule at a time is changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from labeling.judging.judge import Judge
from labeling.judging.rules import CHOICES, KINDS, Rules
from labeling.selection import selection
from labeling.tracing.timeline import METHODS, Timeline
from labeling.trust.comparison import rates
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log
from miner.versions.releases import Release

_WINDOWS = (1, 3, 6, 9, 12, 18, 24)
Files = set[tuple[str, str]]


def sweep(
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
    rules: Rules | None = None,
) -> pd.DataFrame:
    """A row for each project and variant of the rules, pooled over the complete releases.

    `moved` counts the labels that differ from those under `rules`; `incomplete` counts the
    releases whose window, under the variant, outlasts the mined data.
    """
    rows = []
    with selection(db, project, releases) as selected:
        for facts, chosen in selected:
            base = Judge(facts, rules or Rules())
            complete = [r for r in chosen if releases or not base.is_incomplete(r)]
            log.info(
                "%s: pooling %d of %d releases.", facts.project.key, len(complete), len(chosen)
            )
            at_base = _defective(base, complete)
            for setting, value, varied in _variants(base) if complete else ():
                judge = Judge(facts, varied)
                noisy, clean = at_base if varied == base.rules else _defective(judge, complete)
                files = sum(len(judge.files(release)) for release in complete)
                measures = rates(files, len(noisy & clean), len(noisy - clean), len(clean - noisy))
                rows.append(
                    {
                        "project": facts.project.key,
                        "setting": setting,
                        "value": value,
                        "baseline": varied == base.rules,
                        "files": files,
                        "heuristic": len(noisy),
                        "affected": len(clean),
                        "moved": len(noisy ^ at_base[0]) + len(clean ^ at_base[1]),
                        **{name: measures[name] for name in ("noise_level", "p_to_n", "n_to_p")},
                        "incomplete": sum(map(judge.is_incomplete, complete)),
                    }
                )
    if not rows:
        raise InputError("No release is complete. Fetch newer data, or name one with --release.")
    return pd.DataFrame(rows)


def _defective(judge: Judge, releases: Sequence[Release]) -> list[Files]:
    return [
        {(r.name, seen.path) for r in releases for seen in judge.evidence(kind, r)}
        for kind in KINDS
    ]


def _variants(base: Judge) -> Iterator[tuple[str, str, Rules]]:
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

    for rule in CHOICES["affected"]:
        yield "affected", rule, replace(rules, affected=rule)

    timeline, lacking = Timeline(base.facts), base.unversioned_bugs()
    traced = all(c in timeline.origins for key in lacking for c in timeline.blamed_commits(key))
    if not traced:
        log.info("SZZ is left out until `labeling estimate --method szz` has run.")
    for method in ("none", *METHODS):
        if method != "szz" or traced:
            yield "estimate", method, replace(rules, estimate=method)

    for keep in (False, True):
        yield "tests", "kept" if keep else "left out", replace(rules, keep_tests=keep)
