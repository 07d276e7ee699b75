"""Learns the tracer's weights, and scores them with each source left out.

python -m benchmarks.tracing_weights FOLDER [--write]

The histories are mined into FOLDER, from DEFECTLAB_REPOS; the answers are in DEFECTLAB_DATA.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd

import labeling.tracing
from benchmarks.known_causes import Known, answers, known_fixes, mined
from labeling.tracing.ranking import Weights, rank
from labeling.tracing.training import learn
from labeling.trust.validation.scores import correlation

_FOLDER = click.Path(file_okay=False, path_type=Path)
_APART = "jackrabbit"  # Wen's one project whose issues are at hand


def learnt(known: Sequence[Known]) -> Weights:
    return learn([example for one in known for example in one.examples()])


def left_out_scores(known: Sequence[Known]) -> Iterator[dict[str, object]]:
    for source in sorted({one.source for one in known}):
        own = [one for one in known if one.source == source]
        weights = learnt([one for one in known if one.source != source])
        yield {"source": source, **scores(own, weights)}
        apart = [one for one in own if one.project == _APART]
        if apart:
            yield {"source": f"{source}: {_APART}", **scores(apart, weights)}


def scores(known: Sequence[Known], weights: Weights) -> dict[str, object]:
    """With the fixes' messages hidden. Releases are scored as pairs of a fix and a release."""
    firsts, pairs = [], []
    for one in known:
        ranked = rank(one.hidden, weights)
        if one.causes is not None:
            is_first = bool(ranked) and ranked[0].commit in one.causes
            is_suspect = not one.causes.isdisjoint(one.hidden.commits)
            is_named = bool(ranked) and ranked[0].is_named
            firsts.append((is_first, one.newest_blamed in one.causes, is_suspect, is_named))
        total = sum(candidate.probability for candidate in ranked) or 1
        blamed = 0 if one.newest_blamed is None else one.holders[one.newest_blamed]
        for bit in (1 << at for at in range(one.judged.bit_length()) if one.judged >> at & 1):
            held = sum(c.probability for c in ranked if one.holders[c.commit] & bit)
            pairs.append((bool(one.affected & bit), held / total, bool(blamed & bit)))

    true, chance, newest = np.array(pairs).T
    true, guessed = true > 0, chance >= 0.5
    first, first_blamed, suspect, named = np.mean(firsts, axis=0) if firsts else [np.nan] * 4
    return {
        "fixes": len(known),
        "first": first,
        "newest_blamed": first_blamed,
        "is_suspect": suspect,
        "named": named,
        "mcc": _mcc(true, guessed),
        "mcc_newest_blamed": _mcc(true, newest > 0),
        "precision": true[guessed].mean(),
        "recall": guessed[true].mean(),
        "calibration_error": _calibration_error(chance, true),
    }


def _calibration_error(chance: np.ndarray, true: np.ndarray) -> float:
    """The mean gap between a probability and the share that is true, over ten equal bins."""
    bins = np.minimum(chance * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, chance - true)).sum() / len(chance))


def _mcc(true: np.ndarray, guessed: np.ndarray) -> float:
    return float(correlation((true & guessed).sum(), guessed.sum(), true.sum(), len(true)))


@click.command(help=__doc__)
@click.argument("folder", type=_FOLDER)
@click.option("--data", envvar="DEFECTLAB_DATA", required=True, type=_FOLDER)
@click.option("--repos", envvar="DEFECTLAB_REPOS", required=True, type=_FOLDER)
@click.option("--write", is_flag=True, help="Replace the shipped weights.")
def main(folder: Path, data: Path, repos: Path, write: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    known = []
    for repository, rows in sorted(answers(data).items()):
        known += known_fixes(mined(repository, data, repos, folder), rows)
    click.echo(pd.DataFrame(left_out_scores(known)).round(3).to_string(index=False))
    if write:
        shipped = Path(labeling.tracing.__file__).with_name("weights.json")
        shipped.write_text(json.dumps(learnt(known), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
