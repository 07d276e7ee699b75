"""Trains the shipped model from a database's oracles and a table of project, title and is_bug.

python -m labeling.classification.training defects.db issue-titles.csv > types.json
"""

from pathlib import Path

import click

from labeling.classification.features import title_features
from labeling.classification.model import Example, trained
from labeling.classification.prediction import examples
from labeling.facts import Facts
from miner.common.cells import Cells
from miner.common.tables import read_table
from miner.store.connection import connect
from miner.store.projects import projects

_COLUMNS = ["project", "title", "isbug"]


def public_examples(db: Path, titles: Path) -> list[Example]:
    with connect(db) as store:
        found = [example for p in projects(store) for example in examples(Facts(store, p))]
    return found + [
        Example(project, title_features(title, None), is_bug)
        for project, title, is_bug in read_titles(titles)
    ]


def read_titles(path: Path) -> list[tuple[str, str, bool]]:
    table = read_table(path, lambda names: names == _COLUMNS, "project, title and is_bug")
    answers = zip(table.rows, Cells(path, table).labels(2), strict=True)
    return [(project, title, bool(is_bug)) for (project, title, _), is_bug in answers]


@click.command(help=__doc__)
@click.argument("db", type=click.Path(exists=True, path_type=Path))
@click.argument("titles", type=click.Path(exists=True, path_type=Path))
def main(db: Path, titles: Path) -> None:
    click.echo(trained(public_examples(db, titles)).to_json())


if __name__ == "__main__":
    main()
