"""The commands that make labels and write them out."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import labeling
from labeling.cli.options import with_rules
from labeling.judging.rules import CHOICES, Rules
from miner.common.options import db_option, format_option, project_option, show
from miner.common.progress import log

if TYPE_CHECKING:
    import pandas as pd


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
    from miner.common.output import to_csv

    files, published = labeling.export(**options), options["layout"] == "yatish"
    if not out:
        show(_as_published(files) if published and form == "csv" else files, form)
        return
    out.mkdir(parents=True, exist_ok=True)
    for (project, release), rows in files.groupby(["project", "release"], sort=False):
        path = out / re.sub(r"[^\w.-]", "_", f"{str(project).lower()}-{release}.csv")
        path.write_bytes(to_csv(_as_published(rows) if published else rows).encode())
        log.info("Wrote %s", path)


def _as_published(files: "pd.DataFrame") -> "pd.DataFrame":
    """Existing scripts take any other column for a metric, so ours go unless they say something."""
    spelt = {
        name: files[name].map({True: "TRUE", False: "FALSE"}) for name in ("HeuBug", "RealBug")
    }
    idle = [] if files["incomplete"].any() else ["incomplete"]
    if len(files[["project", "release"]].drop_duplicates()) == 1:
        idle += ["project", "release"]
    return files.assign(**spelt).drop(columns=idle)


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
