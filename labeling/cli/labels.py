"""The commands that make labels and write them out."""

from pathlib import Path
from typing import Any

import click

import labeling
from labeling.cli.options import labels_option, with_rules
from labeling.judging.rules import Rules
from miner.common.options import Sectioned, format_option, show
from miner.common.progress import log


@click.command(cls=Sectioned)
@labels_option
@click.option("--name", help="What to store these rules as.")
@format_option
@with_rules()
def build(form: str, **options: Any) -> None:
    """Build labelings and store them with their rules.

    \b
    labeling build --window 12 --name year
    """
    built = labeling.build(**options)
    show(built, form)
    if options["rules"] != Rules():
        log.info("Other commands use these labels when given --labeling %s", built["labeling"][0])


@click.command(cls=Sectioned)
@labels_option
@click.option(
    "--level",
    type=click.Choice(["file", "method", "line", "commit"]),
    default="file",
    show_default=True,
    help="What a row is.",
)
@click.option("--probability", is_flag=True, help="Add the chance that each file is defective.")
@click.option("--text", is_flag=True, help="Add the source, or a commit's message and diff.")
@click.option(
    "--follow-up", is_flag=True, help="Add the share of bugs that a row had time to show."
)
@click.option("--backports", is_flag=True, help="Commits: give backports rows of their own.")
@click.option(
    "--layout",
    type=click.Choice(["default", "yatish"]),
    default="default",
    help="The column names.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a file for each release here, and datapackage.json.",
)
@click.option(
    "--format", "form", type=click.Choice(["table", "csv", "json", "parquet"]), default="csv"
)
@with_rules()
def export(out: Path | None, form: str, **options: Any) -> None:
    """Print the metrics and bugs of files, methods, lines or commits.

    \b
    labeling export --release 2.3 > lucene-2.3.csv
    labeling export --level commit --text --format parquet --out datasets
    """
    if out:
        labeling.export_package(out, form="parquet" if form == "parquet" else "csv", **options)
        return
    if form == "parquet":
        raise click.UsageError("Parquet cannot be printed. Name a folder with --out.")
    from labeling.commands.export import export_lazily
    from labeling.datasets.spreadsheets import as_saved
    from miner.common.output import show_pieces

    rows, pieces = export_lazily(**options)
    show_pieces(pieces(as_saved(rows) if form == "csv" else rows), form)
