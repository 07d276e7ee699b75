"""The findings of `randomness`: the verdicts, Figure 3, the metrics' ranks and Table I."""

from functools import partial
from typing import Any

import pandas as pd

from experiments.engine.study import Findings, Results, Section
from experiments.studies.mislabelling import figures
from experiments.studies.mislabelling.bootstrap import OUT_OF_SAMPLE, PAPER
from experiments.studies.mislabelling.ranks import explained, ranking
from experiments.studies.mislabelling.significance import LEVEL, bootstrap_t_test

_SUBJECT = ["project", "subject", "among"]
_LISTED = 10  # metrics per model in the table of ranks
_MEASURES = ["precision", "recall", "f1", "auc"]


def report(results: Results) -> Findings:
    scores, verdicts = results.parts["models"], results.parts["verdicts"]
    keys = [*_SUBJECT, "protocol"]
    measured, ranked, notes = [], [], []
    for values, rows in scores.groupby(keys, sort=False):
        tags: dict[str, Any] = dict(zip(keys, values, strict=True))
        real = rows[rows["model"] == "real"]
        measured += [tags | row for row in _performance(rows, results.settings.seed)]
        if len(ranks := ranking(real)):
            ranked.append(ranks.head(_LISTED).assign(**tags)[[*keys, *ranks.columns]])
        gaps = {**real[_MEASURES].isna().sum().to_dict(), "importance": (~explained(real)).sum()}
        if lacking := ", ".join(f"{name} in {count}" for name, count in gaps.items() if count):
            notes.append(
                f"{tags['project']}, {tags['among']}, {tags['protocol']}: undefined, so not "
                f"averaged: {lacking} of {len(real)} bootstraps."
            )
    performance = pd.DataFrame(measured)
    summary = _summary(performance, verdicts)
    sections = [_verdicts(verdicts, summary), _protocols(summary)]
    for name, of_files in (("figure-3", False), ("files", True)):
        if len(shown := performance[(performance["subject"] == "file") == of_files]):
            sections.append(_against_guessing(name, shown))
    if ranked:
        sections.append(_importance(pd.concat(ranked, ignore_index=True), verdicts))
    if results.facts["issues"]:
        sections.append(_table_1(pd.DataFrame(results.facts["issues"])))
    return Findings(summary, scores, sections, notes)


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
    indexed = performance.set_index([*_SUBJECT, "protocol"])
    of = {measure: indexed[indexed["measure"] == measure] for measure in _MEASURES}
    columns = {measure: rows["real"] for measure, rows in of.items()}
    f1 = {"guess_f1": of["f1"]["guess"], "shuffled_f1": of["f1"]["shuffled"]}
    summary = pd.DataFrame(columns | f1).reset_index().merge(verdicts, on=_SUBJECT)
    return summary[["project", "subject", "protocol", *_MEASURES, "p", "among", *f1]]


def _named(rows: pd.DataFrame) -> str:
    return ", ".join(rows["project"] + "'s " + rows["among"])


def _span(values: "pd.Series[float]", form: str = ".2f") -> str:
    if values.isna().all():
        return "undefined"
    return "–".join(dict.fromkeys(format(value, form) for value in (values.min(), values.max())))


def _verdicts(verdicts: pd.DataFrame, summary: pd.DataFrame) -> Section:
    found = verdicts["p"] <= LEVEL
    sentences = [
        text.format(_named(rows))
        for text, rows in (
            ("Mislabelling is not random among {}.", verdicts[found]),
            ("It cannot be told from random among {}.", verdicts[~found]),
        )
        if len(rows)
    ]
    if not found.any():
        sentences[0] = sentences[0].replace("It", "Mislabelling", 1)
    unseen = summary[summary["protocol"] == OUT_OF_SAMPLE]
    sentences.append(f"On unseen rows, the models' AUC is {_span(unseen['auc'])}.")
    table = verdicts.rename(columns={"statistic": "out-of-bag AUC", "null_mean": "when permuted"})
    columns = ["rows", "mislabelled", "out-of-bag AUC", "when permuted", "permutations", "p"]
    return Section(
        "verdicts",
        "The permutation test",
        " ".join(sentences),
        table[["project", "among", *columns]],
        caption=f"Each row is its own test, at the level {LEVEL}. The labels are permuted, the "
        "tendencies recomputed and the forest grown again. A test stops once it can no longer "
        "become significant. A file is mislabelled where its noisy and clean labels differ; its "
        "labels are permuted within its release. A large p is no proof of randomness.",
    )


def _protocols(summary: pd.DataFrame) -> Section:
    paper, unseen = (summary[summary["protocol"] == name] for name in (PAPER, OUT_OF_SAMPLE))
    return Section(
        "protocols",
        "What the paper's protocol adds",
        f"Tested as in the paper, the models reach F = {_span(paper['f1'])}, and models of "
        f"shuffled labels {_span(paper['shuffled_f1'])}. On unseen rows they reach "
        f"{_span(unseen['f1'])} and {_span(unseen['shuffled_f1'])}.",
        summary[["project", "among", "protocol", *_MEASURES, "shuffled_f1", "guess_f1"]],
        caption="The paper tests on all the original rows, about 63% of which the model has seen. "
        "The out-of-sample protocol tests on the others only.",
    )


def _against_guessing(name: str, performance: pd.DataFrame) -> Section:
    f1 = performance[performance["measure"] == "f1"]
    times = (f1["real"] / f1["guess"].where(f1["guess"] > 0)).groupby(f1["protocol"])
    of_issues = name == "figure-3"
    return Section(
        name,
        "Finding mislabelled issues (Figure 3)" if of_issues else "Finding mislabelled files",
        f"F is {_span(times.get_group(OUT_OF_SAMPLE), '.1f')} times a coin's on unseen rows, and "
        f"{_span(times.get_group(PAPER), '.1f')} times under the paper's protocol.",
        performance.drop(columns=["subject", "shuffled", "shuffled low", "shuffled high"]),
        partial(figures.against_guessing, performance),
        "Means, with the middle 95% of the bootstraps. The t-test is the paper's bootstrap t-test "
        "of the model against the coin. It treats bootstraps as independent, so it is no verdict."
        + " On Jackrabbit and Lucene the paper has F = 0.38–0.73, 4–34 times guessing."
        * of_issues,
        (7.0, 0.5 + 1.8 * len(figures.panel_rows(performance))),
    )


def _importance(ranks: pd.DataFrame, verdicts: pd.DataFrame) -> Section:
    top = ranks[(ranks["protocol"] == OUT_OF_SAMPLE) & (ranks["rank"] == 1)]
    top = top.merge(verdicts.loc[verdicts["p"] <= LEVEL, _SUBJECT])
    firsts = [
        f"{' and '.join(rows['metric']) if len(rows) < 4 else 'several metrics'} for "
        f"{project}'s {among}"
        for (project, among), rows in top.groupby(["project", "among"], sort=False)
    ]
    return Section(
        "importance",
        "Which metrics tell",
        f"On unseen rows, the top rank holds {'; '.join(firsts)}."
        if firsts
        else "No metric can be said to tell: no mislabelling was shown to be non-random.",
        ranks.drop(columns="subject"),
        caption="Scott-Knott ranks of permutation importance: the forest's loss of AUC on unseen "
        "rows, or each tree's loss of out-of-bag accuracy under the paper's protocol. First and "
        "kept: the shares of bootstraps in which the metric led, and was not redundant. Ranks "
        "mean nothing where the permutation test found nothing. In the paper, reporter tendency "
        f"alone is first. The {_LISTED} most important are listed; scores.csv has all.",
    )


def _table_1(issues: pd.DataFrame) -> Section:
    return Section(
        "table-1",
        "The issues (Table I)",
        f"Of the linked issues, {_span(issues['bugs mislabelled'], '.0%')} of reported bugs and "
        f"{_span(issues['non-bugs mislabelled'], '.1%')} of reported non-bugs are mislabelled.",
        issues,
        caption="The paper has 24% and 2% for Jackrabbit, and 29% and 1% for Lucene.",
    )
