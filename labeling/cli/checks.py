"""The commands that show how far a dataset can be trusted."""

from pathlib import Path
from typing import Any

import click

import labeling
from labeling.cli.options import labels_option, with_rules
from labeling.judging.rule import Part
from miner.common.options import Sectioned, format_option, show
from miner.common.progress import log


@click.command(cls=Sectioned)
@labels_option
@click.option(
    "--figure",
    type=click.Path(dir_okay=False, path_type=Path),
    default="sweep.pdf",
    show_default=True,
    help="A .pdf, .svg or .png file.",
)
@format_option
@with_rules()
def sweep(figure: Path, form: str, **options: Any) -> None:
    """Show how the labels move when each rule is changed.

    \b
    labeling sweep --project LUCENE --figure sweep.png
    """
    from labeling.trust.sweep_figure import check_figure

    check_figure(figure)
    table = labeling.sweep(**options)
    labeling.draw_sweep(table, figure)
    show(table, form)
    log.info("Drew %s", figure)


@click.command(cls=Sectioned)
@click.argument(
    "files", metavar="FILE...", type=click.Path(path_type=Path), nargs=-1, required=True
)
@format_option
@with_rules(Part.FILES, Part.FIXES, Part.RELEASES, Part.HEURISTIC, Part.AFFECTED)
def audit(form: str, **options: Any) -> None:
    """Check anyone's dataset for faults, and its labels against ours.

    \b
    labeling audit lucene-2.3.0.csv
    """
    show(findings := labeling.audit(**options), form)
    if findings.empty:
        log.info("Nothing was found.")
