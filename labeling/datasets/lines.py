"""The line level: the lines of a release that later fixes delete or rewrite."""

import pandas as pd

from labeling.datasets.fixed import faulty_lines, fixed_by, number_in, numbers
from labeling.judging.judge import Judge
from miner.common.progress import log
from miner.versions.releases import Release

LINE_COLUMNS = ("project", "release", "path", "line", "issue")


def line_rows(judge: Judge, release: Release, kind: str) -> pd.DataFrame:
    facts, labels = judge.facts, judge.labels(kind, release)
    commit, found = facts.graph.position[release.commit], set()
    for file in (file for file in judge.files(release) if file.path in labels):
        text = facts.lines.at(commit, file.path, file.blob)
        known = numbers(text)
        for seen in labels[file.path]:
            for fix in fixed_by(facts, seen, tests=judge.rules.keep_tests):
                faulty = faulty_lines(facts, fix)
                placed = filter(None, (number_in(facts, text, known, fix, at) for at in faulty))
                found |= {(file.path, number, judge.bug(seen)) for number in placed}
    if lineless := len(labels.keys() - {path for path, _, _ in found}):
        log.info(
            "%s %s: %d of %d defective files have no defective line, since their fixes only add "
            "or move code, or change lines that were written later.",
            *(facts.project.key, release.name, lineless, len(labels)),
        )
    rows = [(facts.project.key, release.name, *row) for row in sorted(found)]
    return pd.DataFrame(rows, columns=list(LINE_COLUMNS)).astype({"line": int})
