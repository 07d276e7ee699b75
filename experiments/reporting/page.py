"""report.html: the answers first, then each study's evidence."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

from experiments.engine.storage import Record
from experiments.engine.study import Findings, Study
from experiments.reporting import tables
from experiments.reporting.terms import PAPERS, named_methods, terms_in
from labeling.trust.wording import MEANINGS
from miner.common.pages import render_page

_MINED = {"noisy": "heuristic", "clean": "affected"}


def _labelings(run: Mapping[str, Any]) -> Mapping[str, str]:
    """The labelings that are a run's noisy and clean labels. Empty if they came in files."""
    is_mined = run.get("rules") or run.get("preset")  # format 1 has only the latter
    return run.get("labels") or (_MINED if is_mined else {})


def _labels_of(run: Mapping[str, Any]) -> str:
    """Which labels a run's datasets carry."""
    names, rules = _labelings(run), run.get("rules") or run.get("preset")
    if not names:
        return "The noisy and the clean labels are those in the data files."
    under = f" Label rules: {rules}." if rules else ""
    return f"Noisy labels: {names['noisy']}. Clean labels: {names['clean']}.{under}"


def _embedded(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def render_report(
    latest: Mapping[str, Any],
    records: Sequence[Record],
    studies: Mapping[str, Study],
    findings: Mapping[str, Findings],
    images: Mapping[str, bytes],
    files: Mapping[str, bytes],
) -> str:
    """`images` holds each figure as SVG, under STUDY/NAME, and `files` the folder's other files."""
    labels = {r.name: studies[r.name].labels.replace("{run}", _labels_of(r.run)) for r in records}
    words = [labels[name] for name in findings]
    for found in findings.values():
        words.append(found.answer)
        for section in found.sections:
            words += [section.title, section.sentence, section.caption, section.legend]
            if section.table is not None:
                names = section.table.select_dtypes(exclude="number").to_numpy().flat
                words += map(str, {*section.table, *names})
    return render_page(
        "experiments.reporting",
        "report",
        run=latest,
        records=records,
        studies=studies,
        findings=findings,
        labels=labels,
        labelings=_labelings(latest),
        meanings=MEANINGS,
        images=images,
        files=files,
        tables=tables,
        embedded=_embedded,
        named_methods=named_methods,
        papers=PAPERS,
        terms=terms_in("\n".join(words)),
    )
