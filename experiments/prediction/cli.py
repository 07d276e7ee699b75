"""The `experiments predict` command."""

from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import experiments
from labeling.cli.options import with_rules
from labeling.judging.rule import Part
from miner.common.options import Sectioned, show
from miner.common.progress import log

if TYPE_CHECKING:
    import pandas as pd


@click.command(cls=Sectioned)
@click.option(
    "--level",
    type=click.Choice(["file", "commit"]),
    default="file",
    show_default=True,
    help="Rank files, or rate changes.",
)
@click.option("--at", metavar="REF", help="A mined commit, tag or release.  [default: the tip]")
@click.option("--per-line", is_flag=True, help="Rank files by risk per line.")
@click.option(
    "--changed-by",
    metavar="BRANCH",
    help="Keep to the files that this branch changes, or rate it as one change.",
)
@click.option(
    "--fail-above",
    metavar="PERCENTILE",
    type=click.FloatRange(0, 100),
    help="Exit with 1 if the rated branch ranks higher.",
)
@click.option("--top", type=click.IntRange(1), help="Print this many rows of each project.")
@click.option("--record", is_flag=True, help="Print how it did on the project's past instead.")
@click.option(
    "--with-record",
    is_flag=True,
    help="Sum that up beside a rated branch. It traces every bug, so the first run is slow.",
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a map of the files' risk, with the record.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json", "markdown"]),
    default="table",
    show_default=True,
)
@with_rules(Part.FILES, Part.FIXES, Part.RELEASES, Part.AFFECTED)
def predict(
    top: int | None,
    record: bool,
    with_record: bool,
    fail_above: float | None,
    form: str,
    **options: Any,
) -> None:
    """Rank files by their risk of a defect, or rate changes.

    \b
    experiments predict --top 20 --html risk.html
    experiments predict --changed-by my-branch --format csv
    experiments predict --level commit --changed-by my-branch --fail-above 95
    """
    branch = options["changed_by"] if options["level"] == "commit" else None
    if fail_above is not None and branch is None:
        raise click.UsageError("--fail-above needs --level commit and --changed-by.")
    if fail_above is not None and isnan(fail_above):
        raise click.UsageError("--fail-above takes a number from 0 to 100.")
    if record:
        if any([top, *[options.pop(name) for name in ("per_line", "changed_by", "html")]]):
            raise click.UsageError(
                "--record takes no --top, --per-line, --changed-by or --html. Beside a rated "
                "branch, use --with-record."
            )
        _print(experiments.prediction_record(**options), form)
        return

    rows = experiments.predict(log_record=with_record or branch is None, **options)
    _print(rows.groupby("project", sort=False).head(top) if top else rows, form, branch)
    if branch is not None and not with_record:
        log.info("--with-record says how such ratings did on this project, beside lines added.")
    if fail_above is not None and (highest := rows["percentile"].max()) > fail_above:
        log.warning("%s is at percentile %g, which is above %g.", branch, highest, fail_above)
        raise click.exceptions.Exit(1)


def _print(rows: "pd.DataFrame", form: str, branch: str | None = None) -> None:
    if form != "markdown":
        show(rows, form)
        return
    from experiments.prediction import markdown

    records = rows.attrs.get("records", {})
    if branch is None:
        click.echo(markdown.table(rows, records), nl=False)
    else:
        click.echo(markdown.branch_summary(rows, branch, records), nl=False)
