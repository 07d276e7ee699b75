"""The method level: each method's code metrics, changes and bug counts."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from labeling.datasets.fixed import faulty_methods, fixed_by, numbers, unnumbered
from labeling.datasets.past import Past, evening
from labeling.facts import Facts
from labeling.judging.judge import Evidence
from labeling.judging.rules import ALL_KINDS
from labeling.workers import work_ahead
from miner.code import METHOD_COLUMNS, Method
from miner.common.progress import counted, log, tracked
from miner.history.snapshots import File
from miner.lines.methods import methods_at
from miner.lines.spans import Spans, Touch
from miner.lines.texts import Text
from miner.versions.releases import Release

_PLACE = ("project", "release", "path", "method", "signature", "first_line", "last_line")
_CHANGES = ("commits", "churn", "distinct_developers", "age", "past_changes", "past_churn")
METHOD_LEVEL_COLUMNS = (
    *(*_PLACE, *METHOD_COLUMNS, *_CHANGES),
    *(f"{kind}_bugs" for kind in ALL_KINDS),
    *("incomplete", "bugs_shown"),
)
_VERSIONS_KEPT = 50_000


class MethodLevel:
    """A file that releases share is parsed, and followed back, once."""

    def __init__(self, past: Past) -> None:
        self._past, self._judge, self._facts = past, past.judge, past.facts
        self._spans = Spans(past.facts.lines, [len(own) > 1 for own in past.facts.graph.parents])
        self._last: dict[File, tuple[list[Method], list[list[Touch]]]] = {}
        self._fixed_methods = lru_cache(_VERSIONS_KEPT)(self._changed_by)

    def rows(self, release: Release, kinds: Sequence[str]) -> pd.DataFrame:
        judge, facts = self._judge, self._facts
        commit, files = facts.graph.position[release.commit], judge.files(release)
        labels = [judge.labels(kind, release) for kind in kinds]
        measured, rows = {}, []
        unread = [(commit, file.path, file.blob) for file in files if file not in self._last]
        work_ahead(facts, f"Parsing the files of {release.name}", unread, _parser(facts), _parser)
        for file in tracked(f"Reading the methods of {release.name}", files):
            measured[file] = methods, touches = self._last.get(file) or self._read(commit, file)
            bugs = [self._bugs(commit, file, methods, own.get(file.path, ())) for own in labels]
            for m, changes in zip(methods, self._changes(release, touches), strict=True):
                place = file.path, m.name, m.signature, m.first, m.last
                rows.append((*place, *m.values, *changes, *(n[m.signature] for n in bugs)))
        self._last = measured
        if bare := [file.path for file in files if not measured[file][0]]:
            log.info("Files of %s with no method, or unparsed: %s.", release.name, counted(bare))
        columns = [*_PLACE[2:], *METHOD_COLUMNS, *_CHANGES, *(f"{kind}_bugs" for kind in kinds)]
        table = pd.DataFrame(rows, columns=columns)
        table = table.astype({name: float for name in METHOD_COLUMNS if table[name].hasnans})
        return table.assign(project=facts.project.key, release=release.name)

    def _read(self, commit: int, file: File) -> tuple[list[Method], list[list[Touch]]]:
        methods = methods_at(self._facts.lines, commit, file.path, file.blob)
        methods = [m for m in methods if self._judge.rules.keep_tests or not m.is_test]
        spans = [range(method.first, method.last + 1) for method in methods]
        held = self._past.behind(commit)
        return methods, self._spans.touches(file.file_id, file.blob, spans, held.__getitem__)

    def _changes(self, release: Release, touches: list[list[Touch]]) -> Iterator[tuple[float, ...]]:
        past, moment = self._past, evening(release)
        earlier = past.behind_previous(release)
        for own in touches:
            during = [touch for touch in own if not earlier[touch.commit]]
            yield (
                len(during),
                sum(touch.lines for touch in during),
                len({past.developers[touch.commit] for touch in own} - {None}),
                round(max(moment - past.times[own[-1].commit], 0), 6) if own else np.nan,
                len(own),
                sum(touch.lines for touch in own),
            )

    def _bugs(
        self, commit: int, file: File, methods: Sequence[Method], reasons: Sequence[Evidence]
    ) -> Counter[str]:
        """A fixed method is the release's of that signature, or else the one with its lines. Where
        several share a signature, the lines come first."""
        if not reasons:
            return Counter()
        known = numbers(self._facts.lines.at(commit, file.path, file.blob))
        signatures, found = {method.signature for method in methods}, set()
        for seen in reasons:
            for signature, ids in self._fixed_methods(seen._replace(path="", key=None)):
                if signature not in signatures or f"{unnumbered(signature)}#2" in signatures:
                    holder = _holder(methods, [known[line] for line in ids if line in known])
                    signature = holder or signature
                found.add((signature, self._judge.bug(seen)))
        return Counter(signature for signature, _ in found)

    def _changed_by(self, seen: Evidence) -> list[tuple[str, Sequence[int]]]:
        """The signatures and lines of the methods that a fix changes, as they were before it."""
        return [
            (method.signature, _ids(fix.before, method))
            for fix in fixed_by(self._facts, seen, tests=self._judge.rules.keep_tests)
            for method in faulty_methods(self._facts, fix)
        ]


def _parser(facts: Facts) -> Callable[[tuple[int, str, str]], object]:
    return lambda version: methods_at(facts.lines, *version)


def _ids(text: Text, method: Method) -> Sequence[int]:
    return text.ids[method.first - 1 : method.last]


def _holder(methods: Sequence[Method], lines: Sequence[int]) -> str:
    """The signature of the method of which these lines are the largest part, if over a half."""

    def share(method: Method) -> float:
        held = sum(method.first <= line <= method.last for line in lines)
        return held / (method.last - method.first + 1)

    best = max(methods, key=share, default=None)
    return best.signature if best and share(best) > 0.5 else ""
