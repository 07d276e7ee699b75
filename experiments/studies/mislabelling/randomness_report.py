"""The findings of `randomness`: the verdicts, Figure 3, the metrics' ranks and Table I."""

from functools import partial
from typing import Any

import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.reporting.tables import listing, span
from experiments.studies.mislabelling import figures
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER
from experiments.studies.mislabelling.ranks import explained, ranking
from experiments.studies.mislabelling.significance import bootstrap_t_test
from experiments.studies.statistics import LEVEL, benjamini_hochberg

_SUBJECT = ["project", "sought"]
_SOUGHT = {
    "bug": "false bugs",
    "non-bug": "missed bugs",
    "defective files": "missed files",
    "other files": "falsely marked files",
}
_PLAINLY = {
    "false bugs": "issues wrongly reported as bugs",
    "missed bugs": "bugs reported as something else",
    "missed files": "defective files that the noisy labels miss",
    "falsely marked files": "files wrongly labelled defective",
}
_LISTED = 5  # metrics per model in the table of ranks
_MEASURES = list(figures.MEASURES)


def report(results: Results) -> Findings:
    scores = results.parts["models"]
    verdicts = _with_sought(results.parts["verdicts"])
    verdicts["adjusted_p"] = benjamini_hochberg(verdicts["p"])
    verdicts["clear"] = verdicts["adjusted_p"].round(9) <= LEVEL
    keys = [*_SUBJECT, "subject", "among", "protocol"]
    measured, ranked, notes = [], [], []
    for values, rows in _with_sought(scores).groupby(keys, sort=False):
        tags: dict[str, Any] = dict(zip(keys, values, strict=True))
        real = rows[rows["model"] == "real"]
        measured += [tags | row for row in _performance(rows, results.settings.seed)]
        if len(ranks := ranking(real)):
            ranked.append(ranks.head(_LISTED).assign(**tags)[[*keys, *ranks.columns]])
        gaps = {**real[_MEASURES].isna().sum().to_dict(), "importance": (~explained(real)).sum()}
        if lacking := ", ".join(f"{name} in {count}" for name, count in gaps.items() if count):
            notes.append(
                f"{tags['project']}, {tags['sought']}, {tags['protocol']}: undefined, so not "
                f"averaged: {lacking} of {len(real)} bootstraps."
            )
    performance = pd.DataFrame(measured)
    summary = _summary(performance, verdicts)
    sections = [_verdicts(verdicts), _protocols(summary)]
    for name, of_files in (("figure-3", False), ("files", True)):
        if len(shown := performance[(performance["subject"] == "file") == of_files]):
            sections.append(_against_guessing(name, shown))
    if ranked:
        sections.append(_importance(pd.concat(ranked, ignore_index=True), verdicts))
    if results.facts["issues"]:
        sections.append(_table_1(pd.DataFrame(results.facts["issues"])))
    return Findings(summary, scores, sections, notes, _answer(verdicts))


def _with_sought(rows: pd.DataFrame) -> pd.DataFrame:
    """Name the mistakes that each row's model looks for."""
    kinds = rows["among"].where(rows["subject"] == "file", rows["subject"])
    return rows.assign(sought=kinds.map(_SOUGHT))


def _performance(rows: pd.DataFrame, seed: int) -> list[dict[str, Any]]:
    found = []
    for measure in _MEASURES:
        by_model = rows.pivot(index="bootstrap", columns="model", values=measure)
        row: dict[str, Any] = {"measure": measure}
        for model in ("real", "guess", "shuffled"):
            values = by_model[model]
            row[model] = values.mean()
            row[f"{model} low"], row[f"{model} high"] = values.quantile([0.025, 0.975])
        found.append(
            row | {"t-test p": bootstrap_t_test(by_model["real"] - by_model["guess"], seed)}
        )
    return found


def _summary(performance: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    indexed = performance.set_index([*_SUBJECT, "subject", "among", "protocol"])
    of = {measure: indexed[indexed["measure"] == measure] for measure in _MEASURES}
    columns = {measure: rows["real"] for measure, rows in of.items()}
    f1 = {"guess_f1": of["f1"]["guess"], "shuffled_f1": of["f1"]["shuffled"]}
    tests = verdicts[[*_SUBJECT, "p", "adjusted_p"]]
    summary = pd.DataFrame(columns | f1).reset_index().merge(tests, on=_SUBJECT)
    first = ["project", "subject", "protocol", *_MEASURES, "p", "among"]
    return summary[[*first, *f1, "adjusted_p", "sought"]]


def _named(rows: pd.DataFrame) -> str:
    projects = rows.groupby("sought", sort=False)["project"]
    return "; ".join(f"{_PLAINLY[str(kind)]} ({listing(names, 4)})" for kind, names in projects)


def _answer(verdicts: pd.DataFrame) -> str:
    clear, others = verdicts[verdicts["clear"]], verdicts[~verdicts["clear"]]
    if clear.empty:
        return f"No mistake can be told from random here. Tested: {_named(others)}."
    answer = f"No. A model can predict these mistakes clearly better than chance: {_named(clear)}."
    return answer + f" These cannot be told from random: {_named(others)}." * bool(len(others))


def _verdicts(verdicts: pd.DataFrame) -> Section:
    names = {"statistic": "AUC", "null_mean": "AUC, permuted", "adjusted_p": "adjusted p"}
    columns = ["rows", "mislabelled", "statistic", "null_mean", "p", "adjusted_p", "clear"]
    return Section(
        "verdicts",
        "The permutation test",
        f"{verdicts['clear'].sum()} of {len(verdicts)} tests find a clear pattern. The forests' "
        f"AUC is {span(verdicts['statistic'])}.",
        verdicts[[*_SUBJECT, *columns]].rename(columns=names),
        caption="Issues' mistakes are sought among those of the same reported type, missed files "
        "among the defective ones, and falsely marked files among the others. The labels are "
        "permuted (files' within their release), the tendencies recomputed and the forest grown "
        "again; each row is scored by the trees that did not see it. A large p is no proof of "
        "randomness.",
    )


def _protocols(summary: pd.DataFrame) -> Section:
    paper, unseen = (summary[summary["protocol"] == name] for name in (PAPER, OUT_OF_SAMPLE))
    names = {"f1": "F", "shuffled_f1": "F, shuffled", "guess_f1": "F, guessing"}
    return Section(
        "protocols",
        "What the paper's protocol adds",
        f"Tested as in the paper, the models reach an F of {span(paper['f1'])}, and models of "
        f"shuffled labels {span(paper['shuffled_f1'])}. On unseen rows they reach "
        f"{span(unseen['f1'])} and {span(unseen['shuffled_f1'])}.",
        summary[[*_SUBJECT, "protocol", "among", *names]].rename(columns=names),
        caption="Issues' labels are shuffled within their reported type.",
    )


def _against_guessing(name: str, performance: pd.DataFrame) -> Section:
    times = performance["real"] / performance["guess"].where(performance["guess"] > 0)
    of_f1 = times[performance["measure"] == "f1"].groupby(performance["protocol"])
    of_issues = name == "figure-3"
    table = performance.assign(times=times, measure=performance["measure"].map(figures.MEASURES))
    names = {"real": "model", "real low": "low", "real high": "high", "times": "times guessing"}
    table = table[[*_SUBJECT, "protocol", "measure", *names, *["t-test p"] * of_issues]]
    return Section(
        name,
        "Finding mislabelled issues" if of_issues else "Finding mislabelled files",
        f"F is {span(of_f1.get_group(OUT_OF_SAMPLE), '.1f')} times that of guessing on unseen "
        f"rows, and {span(of_f1.get_group(PAPER), '.1f')} times under the paper's protocol."
        + " The paper has 4 to 34 times."
        * of_issues,
        table.rename(columns=names),
        partial(figures.against_guessing, performance),
        "Means, with the middle 95% of the bootstraps. Guessing is a coin's toss."
        + " The t-test is the paper's. It treats bootstraps as independent, so it is no verdict."
        * of_issues,
        (7.0, 0.5 + 1.8 * len(figures.panel_rows(performance))),
        "The model beside guessing and shuffled labels. Bars are means, and lines the middle "
        "95% of the bootstraps.",
        "Figure 3" * of_issues,
    )


def _importance(ranks: pd.DataFrame, verdicts: pd.DataFrame) -> Section:
    top = ranks[(ranks["protocol"] == OUT_OF_SAMPLE) & (ranks["rank"] == 1)]
    top = top.merge(verdicts.loc[verdicts["clear"], _SUBJECT])
    firsts = [
        f"{listing(rows['metric'], 3)} for {sought} in {project}"
        for (project, sought), rows in top.groupby(_SUBJECT, sort=False)
    ]
    return Section(
        "importance",
        "Which metrics tell",
        f"On unseen rows, the top rank holds {'; '.join(firsts)}."
        if firsts
        else "No metric can be said to tell: no mislabelling was shown to be non-random.",
        ranks.drop(columns=["subject", "among"]),
        caption="Scott-Knott ranks of what shuffling a metric costs: the forest's AUC on unseen "
        "rows, or each tree's out-of-bag accuracy under the paper's protocol. First and kept: the "
        "shares of bootstraps in which the metric led, and was not redundant. Ranks mean nothing "
        "where the permutation test found nothing. In the paper, reporter tendency alone is "
        f"first. The {_LISTED} most important are listed; scores.csv has all.",
    )


def _table_1(issues: pd.DataFrame) -> Section:
    return Section(
        "table-1",
        "The issues",
        f"Of the linked issues, {span(issues['bugs mislabelled'], '.0%')} of reported bugs and "
        f"{span(issues['non-bugs mislabelled'], '.1%')} of reported non-bugs are mislabelled.",
        issues,
        caption="The paper has 24% and 2% for Jackrabbit, and 29% and 1% for Lucene.",
        paper="Table I",
    )
