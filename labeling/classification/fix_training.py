"""Makes the shipped model of fixes from the public data that docs/fixes.md names.

python -m labeling.classification.fix_training DATA REPOS WORK > fixes.json

DATA holds the published tables and issues, and REPOS the repositories. They are mined into WORK.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import pandas as pd

import miner
from labeling.classification.fix_features import commit_features, split
from labeling.classification.fix_prediction import changed, listed_files, product_changes
from labeling.classification.model import Example, Features, Model, trained
from labeling.classification.prefixes import read_prefix
from labeling.classification.training import read_titles
from labeling.classification.truth import import_oracle
from labeling.facts import Facts
from miner.git.log import own_words
from miner.history.anonymity import without_people
from miner.store.connection import connect
from miner.store.projects import projects

_MOST_COMMITS = 2000  # of a history whose labels no person gave
# Fixes get a set share of each source's weight, so that its words pass for no sign of a fix.
_FIX_SHARE = 0.41  # in samples, and among commits for tickets
_FIX_SHARE_OF_HISTORY = 0.16  # low, since a false fix labels many releases
_PEOPLE, _ORACLE, _PROJECT = 1.0, 0.25, 0.15  # the weight of a label, by who gave it
_C = 2


class Source(NamedTuple):
    """A history, and how its commits get their labels. Only those within the years are used."""

    repository: str
    label: Callable[[Facts, int], bool | None]
    years: range = range(2000, 2026)
    issues: str | None = None
    oracle: str | None = None


def _by_prefix(facts: Facts, commit: int) -> bool | None:
    paths = [change.path for change in product_changes(facts, commit)]
    return read_prefix(facts.subject(commit), paths).is_fix


def _by_oracle(facts: Facts, commit: int) -> bool | None:
    keys = facts.keys.get(commit, [])
    return facts.oracle.get(keys[0]) if len(keys) == 1 else None


def _by_reported_type(facts: Facts, commit: int) -> bool | None:
    """The export has all bugs of its years, so any other key is no bug's."""
    keys = facts.keys.get(commit, [])
    return keys[0] in facts.reported_bugs if len(keys) == 1 else None


def _by_backport(facts: Facts, commit: int) -> bool | None:
    """These projects carry their fixes, and little else, to their maintenance branches."""
    return commit in facts.shared(_backported) if facts.graph.on_default_branch(commit) else None


def _backported(facts: Facts) -> set[int]:
    return {source for sources in facts.sources.values() for source in sources}


SOURCES = {
    "JCR": Source("jackrabbit", _by_oracle, issues="JCR.jsonl", oracle="jackrabbit"),
    "LUCENE": Source("lucene", _by_oracle, issues="LUCENE.xml", oracle="lucene"),
    "AMQ": Source("activemq", _by_reported_type, range(2005, 2019), issues="AMQ.jsonl"),
    "OVS": Source("ovs", _by_backport, range(2018, 2026)),
    "RDMA": Source("rdma-core", _by_backport, range(2018, 2026)),
    "VUE": Source("vue", _by_prefix),
    "GORELEASER": Source("goreleaser", _by_prefix),
    "STARSHIP": Source("starship", _by_prefix),
    "GEOPANDAS": Source("geopandas", _by_prefix),
    "SPOON": Source("spoon", _by_prefix),
}


def public_examples(data: Path, repos: Path, work: Path) -> list[Example]:
    """An example's `project` is its source."""
    table = pd.read_csv(data / "truth/fix-commits.csv", keep_default_na=False)
    found: list[Example] = []
    for name, rows in table.groupby("source"):
        seen = map(_message_features, rows["message"], rows["files"])
        found += _weighted(str(name), zip(seen, rows["is_fix"], strict=True), _PEOPLE)
    # Many a commit's subject is its issue's title.
    titles = read_titles(data / "truth/issue-titles.csv")
    answers = [(_message_features(title), is_bug) for _, title, is_bug in titles]
    found += _weighted("titles", answers, _PROJECT)
    for key, source in SOURCES.items():
        with connect(mined(key, data, repos, work)) as store:
            [project] = projects(store)
            answers = list(_labelled(Facts(store, project), source))
        share = _FIX_SHARE if source.issues else _FIX_SHARE_OF_HISTORY
        found += _weighted(key, answers, _ORACLE if source.oracle else _PROJECT, share)
    return found


def fitted(examples: Sequence[Example], without: Sequence[str] = ()) -> Model:
    return trained([example for example in examples if example.project not in without], _C)


def mined(key: str, data: Path, repos: Path, work: Path) -> Path:
    """The database of a source, with its oracle."""
    source, db = SOURCES[key], work / f"{key}.db"
    issues = data / "issues" / source.issues if source.issues else "none"
    miner.fetch(key, db, repo=repos / f"{source.repository}.git", issues=issues, metrics="process")
    if source.oracle:
        import_oracle(data / f"oracle/{source.oracle}_classification_vs_type.csv", db, key)
    return db


def _message_features(message: str, files: str = "") -> Features:
    return commit_features(*split(without_people(own_words(message))), listed_files(files.split()))


def _labelled(facts: Facts, source: Source) -> Iterator[tuple[Features, bool]]:
    """The model never sees a prefix, which is the label of some. The hashes draw the sample."""
    answers = {}
    for at, commit in enumerate(facts.commits):
        is_wanted = int(commit.committed[:4]) in source.years and at not in facts.sources
        if is_wanted and product_changes(facts, at):
            answers[at] = source.label(facts, at)
    known = [at for at, is_fix in answers.items() if is_fix is not None]
    known.sort(key=lambda at: facts.commits[at].hash)
    for at in known if source.oracle else known[:_MOST_COMMITS]:
        subject, body = split(own_words(facts.commits[at].message))
        yield (
            commit_features(read_prefix(subject).rest, body, *changed(facts, at)),
            bool(answers[at]),
        )


def _weighted(
    name: str, answers: Iterable[tuple[Features, bool]], trust: float, share: float = _FIX_SHARE
) -> list[Example]:
    examples = [Example(name, features, bool(is_fix)) for features, is_fix in answers]
    found = sum(example.is_bug for example in examples) / len(examples)
    weights = {True: trust * share / found, False: trust * (1 - share) / (1 - found)}
    return [example._replace(weight=weights[example.is_bug]) for example in examples]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("repos", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path, repos: Path, work: Path) -> None:
    click.echo(fitted(public_examples(data, repos, work)).to_json())


if __name__ == "__main__":
    main()
