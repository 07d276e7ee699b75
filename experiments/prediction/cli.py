"""The `experiments predict` command."""

from pathlib import Path
from typing import Any

import click

import experiments
from labeling.cli.options import with_rules
from labeling.judging.rule import Part
from miner.common.options import Sectioned, format_option, show


@click.command(cls=Sectioned)
@click.option("--at", metavar="REF", help="A mined commit, tag or release.  [default: the tip]")
@click.option("--per-line", is_flag=True, help="Rank by risk per line.")
@click.option("--changed-by", metavar="BRANCH", help="Keep to the files that this branch changes.")
@click.option("--top", type=click.IntRange(1), help="Print this many files of each project.")
@click.option("--record", is_flag=True, help="Print how it did at each earlier release instead.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a map of risk, with the record.",
)
@format_option
@with_rules(Part.FILES, Part.FIXES, Part.RELEASES, Part.AFFECTED)
def predict(top: int | None, record: bool, form: str, **options: Any) -> None:
    """Rank files by their risk of a defect.

    \b
    experiments predict --top 20 --html risk.html
    experiments predict --changed-by my-branch --format csv
    """
    if not record:
        files = experiments.predict(log_record=True, **options)
        show(files.groupby("project", sort=False).head(top) if top else files, form)
    elif any([top, *map(options.pop, ("per_line", "changed_by", "html"))]):
        raise click.UsageError("--record takes no --top, --per-line, --changed-by or --html.")
    else:
        show(experiments.prediction_record(**options), form)
