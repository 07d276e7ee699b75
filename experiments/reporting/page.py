"""report.html: the answers first, then each study's evidence."""

import base64
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import jinja2

from experiments.engine.storage import Record
from experiments.engine.study import Findings, Study
from experiments.reporting import tables
from experiments.reporting.terms import PAPERS, terms_in

_MINED = {"noisy": "heuristic", "clean": "affected"}


def _labels_of(run: Mapping[str, Any]) -> str:
    """Which labels a run's datasets carry."""
    rules = run.get("rules") or run.get("preset")  # format 1 has only the latter
    names = run.get("labels") or (_MINED if rules else None)
    if not names:
        return "The noisy and the clean labels are those in the data files."
    under = f" Label rules: {rules}." if rules else ""
    return f"Noisy labels: {names['noisy']}. Clean labels: {names['clean']}.{under}"


def render_page(
    latest: Mapping[str, Any],
    records: Sequence[Record],
    studies: Mapping[str, Study],
    findings: Mapping[str, Findings],
    images: Mapping[str, bytes],
    files: Collection[str],
) -> str:
    """`images` holds each figure as SVG, under STUDY/NAME."""
    labels = {r.name: studies[r.name].labels.replace("{run}", _labels_of(r.run)) for r in records}
    words = [labels[name] for name in findings]
    for found in findings.values():
        words.append(found.answer)
        for section in found.sections:
            words += [section.title, section.sentence, section.caption, section.legend]
            if section.table is not None:
                names = section.table.select_dtypes(exclude="number").to_numpy().flat
                words += map(str, {*section.table, *names})
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
    )
    return pages.get_template("page.html").render(
        run=latest,
        records=records,
        studies=studies,
        findings=findings,
        labels=labels,
        images={stem: base64.b64encode(svg).decode() for stem, svg in images.items()},
        files=files,
        tables=tables,
        papers=PAPERS,
        terms=terms_in("\n".join(words)),
    )
