"""The commands that import true issue types, predict them, or make them by review."""

from pathlib import Path

import click

from miner.common.locations import Projects
from miner.common.options import db_option, format_option, project_option, show
from miner.common.progress import log

_column_option = click.option("--column", metavar="NAME", help="The column of true types.")


@click.command()
@click.argument("source", metavar="[FILE|herzig]", required=False)
@_column_option
@click.option("--replace", is_flag=True, help="Drop the types that earlier files gave.")
@db_option
@project_option
@format_option
def oracle(
    source: str | None, column: str | None, replace: bool, db: Path, project: Projects, form: str
) -> None:
    """Import true issue types, and count the mislabelled issues.

    Example: labeling oracle herzig
    """
    from labeling.classification.truth import import_oracle, oracle_status

    if source is not None:
        show(import_oracle(source, db, project, column=column, replace=replace), form)
    elif column or replace:
        raise click.UsageError("--column and --replace need a FILE to import.")
    else:
        show(oracle_status(db, project), form)


@click.command()
@db_option
@project_option
@format_option
def types(db: Path, project: Projects, form: str) -> None:
    """Give each reported bug a model's probability that it is a true one.

    Example: labeling types --project LUCENE
    """
    from labeling.commands.types import types

    show(types(db, project), form)


@click.group()
def review() -> None:
    """Make an oracle by having a team classify a sample of issues.

    Example: labeling review export --size 200 > sheet.csv
    """


@review.command("export")
@click.option("--size", type=click.IntRange(min=2), default=200, show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option(
    "--doubtful", is_flag=True, help="No sample, but the bugs that a model doubts most, in order."
)
@db_option
@project_option
def export_sheet(size: int, seed: int, doubtful: bool, db: Path, project: Projects) -> None:
    """Print a stratified sample as a CSV sheet that hides the reported types.

    Example: labeling review export --size 200 > sheet.csv
    """
    from labeling.classification.review import review_sheet

    show(review_sheet(db, project, size=size, seed=seed, doubtful=doubtful), "csv")
    log.info("Each rater fills in `verdict` with bug, non-bug or a type such as improvement.")


@review.command("import")
@click.argument("sheet", type=click.Path(path_type=Path))
@click.option("--rater", metavar="NAME", help="Whose verdicts these are; consensus settles.")
@_column_option
@db_option
@project_option
def import_sheet(
    sheet: Path, rater: str | None, column: str | None, db: Path, project: Projects
) -> None:
    """Store a rater's filled-in sheet.

    Example: labeling review import ana.csv --rater ana
    """
    from labeling.classification.review import import_verdicts

    stored = import_verdicts(sheet, db, project, rater=rater, column=column)
    counts = stored.groupby(["project", "rater"])["is_bug"].agg(verdicts="size", bugs="sum")
    show(counts.reset_index(), "table")


@review.command()
@db_option
@project_option
@format_option
def status(db: Path, project: Projects, form: str) -> None:
    """Estimate the mislabelling rate, with its 95% interval.

    Example: labeling review status
    """
    from labeling.classification.review import review_status

    show(review_status(db, project), form)


@review.command()
@db_option
@project_option
@format_option
def agreement(db: Path, project: Projects, form: str) -> None:
    """Show Cohen's kappa for each pair of raters.

    Example: labeling review agreement
    """
    from labeling.classification.review import review_agreement

    pairs = review_agreement(db, project)
    if pairs.empty:
        log.info("No two raters have rated the same issue yet.")
    show(pairs, form)


@review.command()
@db_option
@project_option
@format_option
def disagreements(db: Path, project: Projects, form: str) -> None:
    """List the issues on which raters differ, as a sheet for settling them.

    Example: labeling review disagreements --format csv > settle.csv
    """
    from labeling.classification.review import review_disagreements

    show(review_disagreements(db, project), form)
