"""Learns the weights from known inducing commits, and scores them on projects left out.

python -m labeling.tracing.training DB... --answers FILE --named FILE > weights.json
"""

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from labeling.facts import Facts
from labeling.selection import selection
from labeling.tracing.citations import Citations
from labeling.tracing.fix import Fix
from labeling.tracing.given import Row, by_project, find_fix, listed_commits, read_rows
from labeling.tracing.ranking import Weights, rank, strengths
from labeling.tracing.suspects import Lineup, Suspects

# How much an example of each set counts. `neto` was made by correcting blame.
_TRUST = {"fonte": 2.0, "neto": 0.7, "named": 1.0, "named, shown": 0.3, "said": 0.6}
# Few examples have these clues, so their weights are held back less.
_FREEDOM = {"named_commit": 8, "named_issue": 2, "after_listed": 3, "new_in_listed": 2}
_PENALTY = 3.0
_ISSUE_FREEDOM = 0.6  # of the difference that having an issue makes
_SAID_PER_PROJECT, _SAID_FILES = 30, 10
_COPYING = re.compile(r"revert|cherry|merge|backport|roll ?back", re.I)
_MENDING = re.compile(r"fix|bug|regress|introduc|caus|\bbr[eo]a?k|missed|missing", re.I)
_FOLDS = 10


class Example(NamedTuple):
    project: str
    source: str
    lineup: Lineup
    true: set[Hashable]


def examples(facts: Facts, rows: Sequence[Row], *, named: bool) -> Iterator[Example]:
    """In `named` rows the message gives the answer, so they are read with and without it."""
    suspects, key, known = Suspects(facts), facts.project.key, set()
    for row in rows:
        _, commits, issue = find_fix(row, facts)
        known.update(commits)
        fix, true = Fix(facts, commits, issue), listed_commits(row, facts, "inducingcommit")
        source = "named, shown" if named else row.cells.get("source", "")
        yield Example(key, source, suspects.of(fix, messages=True), true)
        if named:
            yield Example(key, "named", suspects.of(fix, messages=False), true)
    said = [(fix, cause) for fix, cause in _said(facts) if fix not in known]
    for commit, cause in sorted(Random(0).sample(said, min(len(said), _SAID_PER_PROJECT))):
        yield Example(key, "said", suspects.of(Fix(facts, [commit]), messages=False), {cause})


def _said(facts: Facts) -> Iterator[tuple[int, int]]:
    """Small fixes whose authors cite just one earlier commit, with that commit."""
    citations = Citations(facts.commits)
    for at, commit in enumerate(facts.commits):
        is_small = len(commit.parents) == 1 and 0 < len(facts.lines.changes(at)) <= _SAID_FILES
        is_copy = at in facts.sources or _COPYING.search(commit.message)
        if is_small and not is_copy and _MENDING.search(commit.message):
            cited = citations.within(commit.message, at, ())
            named = {c for one in cited if not one.key for c in one.commits}
            causes = [c for c in named - {at} if facts.graph.contains(at, c)]
            if len(causes) == 1 and facts.lines.changes(causes[0]):
                yield at, causes[0]


class Learner:
    """A conditional logit: the likelihood that each fix's suspects yield one of its true ones."""

    def __init__(self, found: Sequence[Example]) -> None:
        self._examples = [e for e in found if not e.true.isdisjoint(e.lineup.commits)]
        self._clues = sorted({clue for e in self._examples for clue in e.lineup.clues})
        self._tables = [self._table(example.lineup) for example in self._examples]
        every = np.vstack(self._tables)
        spread = np.where(every.max(axis=0) > 1.5, 2 * every.std(axis=0), 1)
        self._scale = np.array([_FREEDOM.get(clue, 1) for clue in self._clues]) / spread

    def weights(self, left_out: Sequence[str] = ()) -> Weights:
        pairs = zip(self._examples, self._tables, strict=True)
        used = [(e, table * self._scale) for e, table in pairs if e.project not in left_out]
        x = np.vstack([np.hstack([t, t * e.lineup.has_issue * _ISSUE_FREEDOM]) for e, t in used])
        true = np.array([commit in e.true for e, _ in used for commit in e.lineup.commits])
        case = np.repeat(range(len(used)), [len(table) for _, table in used])
        trust = np.array([_TRUST.get(example.source, 1.0) for example, _ in used])

        def loss(beta: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            odds = np.exp(np.clip(x @ beta, -300, 300))
            total, right = np.bincount(case, odds), np.bincount(case, odds * true)
            errors = trust[case] * odds * (1 / total[case] - true / right[case])
            penalty = _PENALTY * beta @ beta / 2
            return trust @ np.log(total / right) + penalty, errors @ x + _PENALTY * beta

        fitted = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
        alone, more = fitted.reshape(2, -1) * self._scale
        both = np.round([alone, alone + more * _ISSUE_FREEDOM], 3).T.tolist()
        return dict(zip(self._clues, both, strict=True))

    def _table(self, lineup: Lineup) -> NDArray[np.float64]:
        columns = (dict(strengths(lineup, clue)) for clue in self._clues)
        return np.array([[found.get(c, 0.0) for c in lineup.commits] for found in columns]).T


def left_out_scores(found: Sequence[Example], learner: Learner) -> Iterator[str]:
    """Over listed hashes. The projects of `--answers` are left out one by one, others in tenths."""
    alone = sorted({e.project for e in found if not e.source.startswith(("named", "said"))})
    others = sorted({example.project for example in found} - set(alone))
    counts = defaultdict(list)
    for fold in [[project] for project in alone] + [others[at::_FOLDS] for at in range(_FOLDS)]:
        weights = learner.weights(fold)
        for _, source, lineup, true in (e for e in found if e.project in fold):
            named = {candidate.commit for candidate in rank(lineup, weights) if candidate.is_named}
            counts[source].append((len(named & true), len(named), len(true)))
    for source, own in sorted(counts.items()):
        right, guessed, listed = np.sum(own, axis=0)
        yield (
            f"{source}: {len(own)} fixes, precision {right / guessed:.3f}, "
            f"recall {right / listed:.3f}, F {2 * right / (guessed + listed):.3f}"
        )


_FILE = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("databases", nargs=-1, required=True, type=_FILE)
@click.option("--answers", required=True, type=_FILE, help="fix_commit, inducing_commit, source.")
@click.option("--named", type=_FILE, help="The same, for fixes whose messages name the cause.")
def main(databases: Sequence[Path], answers: Path, named: Path | None) -> None:
    found: list[Example] = []
    columns = {"fixcommit", "inducingcommit"}
    for path in filter(None, (answers, named)):
        *_, rows = read_rows(path, columns.issubset, "fix_commit and inducing_commit")
        for db in databases:
            with selection(db, None) as selected:
                for facts, own in by_project(rows, selected)[0]:
                    found += examples(facts, own, named=path is named)
    learner = Learner(found)
    for line in left_out_scores(found, learner):
        click.echo(line, err=True)
    lines = (f"{json.dumps(clue)}: {both}" for clue, both in learner.weights().items())
    click.echo("{\n  " + ",\n  ".join(lines) + "\n}")


if __name__ == "__main__":
    main()
