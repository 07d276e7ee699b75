"""The commands that make labels and write them out."""

from pathlib import Path
from typing import Any

import click

import labeling
from labeling.cli.options import with_rules
from labeling.judging.rules import CHOICES, Rules
from miner.common.options import db_option, format_option, project_option, show
from miner.common.progress import log


@click.command()
@with_rules
@click.option("--name", help="What to store these rules as.")
@format_option
def build(form: str, **options: Any) -> None:
    """Build both labelings and store them with their rules.

    \b
    labeling build --window 12 --name year
    """
    built = labeling.build(**options)
    show(built, form)
    if options["rules"] != Rules():
        log.info("Other commands use these labels when given --labeling %s", built["labeling"][0])


@click.command()
@with_rules
@click.option(
    "--layout",
    type=click.Choice(["default", "yatish"]),
    default="default",
    help="The column names.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a CSV file for each release here.",
)
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="csv")
def export(out: Path | None, form: str, **options: Any) -> None:
    """Print each file's metrics and bug counts.

    \b
    labeling export --release 2.3 > lucene-2.3.csv
    """
    from labeling.datasets.spreadsheets import as_saved, write_datasets

    rows = labeling.export(**options)
    if out:
        write_datasets(rows, out)
    else:
        show(as_saved(rows) if form == "csv" else rows, form)


@click.command()
@click.option(
    "--method",
    "methods",
    type=click.Choice(CHOICES["estimate"][1:]),
    multiple=True,
    help="[default: newest; with --score, all]",
)
@click.option("--score", is_flag=True, help="Score the methods on the bugs that list versions.")
@click.option("--sample", type=click.IntRange(1), help="Score on this many bugs, drawn at random.")
@click.option("--seed", default=0, show_default=True, help="For --sample.")
@db_option
@project_option
@format_option
def estimate(
    methods: tuple[str, ...], score: bool, sample: int | None, seed: int, form: str, **options: Any
) -> None:
    """Estimate the releases of bugs that list no affected version.

    \b
    labeling estimate --score --sample 300
    labeling estimate --method proportion
    """
    if score:
        methods = methods or CHOICES["estimate"][1:]
        show(labeling.score_estimates(methods=methods, sample=sample, seed=seed, **options), form)
    elif sample or len(methods) > 1:
        raise click.UsageError("--sample and a second --method need --score.")
    else:
        show(labeling.estimate(method=(*methods, "newest")[0], **options), form)
