"""The `experiments` command."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import experiments
from experiments.settings import CHOICES, DEFAULT_OUT, Settings
from experiments.studies.registry import STUDIES
from miner.common.options import (
    Program,
    db_option,
    format_option,
    preset_option,
    project_option,
    release_option,
)

if TYPE_CHECKING:
    import pandas as pd

_out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_OUT,
    show_default=True,
    help="The folder for the report and the stored work.",
)
_AREA_HELP = "How to measure the area under the precision-recall curve."


def _setting(name: str, text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.Choice(CHOICES[name]) if name in CHOICES else int
    default = getattr(Settings, name)
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=text)


@click.group(cls=Program)
@click.version_option(package_name="defectlab")
def main() -> None:
    """Study what label noise does to defect models."""


@main.command(epilog=f"\b\nStudies: {' '.join(STUDIES)}")
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)), metavar="[STUDY]...")
@db_option
@project_option
@release_option
@preset_option
@click.option(
    "--data",
    metavar="FILE|DIR|yatish",
    multiple=True,
    help="CSV datasets to study in place of mined releases. Repeatable.",
)
@click.option("--noisy-column", metavar="NAME", help="The noisy labels in --data files.")
@click.option("--clean-column", metavar="NAME", help="The clean labels in --data files.")
@click.option("--ignore-column", metavar="NAME", multiple=True, help="Not a metric. Repeatable.")
@_out_option
@click.option("--paper", is_flag=True, help="Every release, and the papers' counts.")
@click.option("--repeats", type=int, help="Five-fold runs.  [default: 1; 5 with --paper]")
@click.option("--bootstraps", type=int, help="Samples.  [default: 100; 1000 with --paper]")
@_setting("permutations", "Shuffles in the test of randomness.")
@_setting("seed", "One seed gives one result.")
@_setting("validation", "Test within each release, or on the release after.")
@_setting("area", _AREA_HELP)
@_setting("balancing", "Self-balancing filters replace the balancer, or it runs before them.")
@click.option(
    "--backend",
    type=click.Choice(CHOICES["backend"]),
    help="Whose random forest.  [default: sklearnex where installed]",
)
@click.option("--jobs", type=int, help="Worker processes.  [default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@format_option
def run(
    noisy_column: str | None,
    clean_column: str | None,
    ignore_column: tuple[str, ...],
    form: str,
    **options: Any,
) -> None:
    """Run studies and write their report.

    \b
    experiments run noise-impact filters --data yatish
    """
    columns = experiments.Columns(noisy_column, clean_column, ignore_column)
    _show(experiments.run(columns=columns, **options), form)


@main.command()
@_out_option
@click.option(
    "--area", type=click.Choice(CHOICES["area"]), help=_AREA_HELP + "  [default: the run's]"
)
@format_option
def report(out: Path, area: str | None, form: str) -> None:
    """Redraw a report without computing anything again.

    \b
    experiments report --out results
    """
    _show(experiments.report(out, area=area), form)


def _show(summaries: "pd.DataFrame", form: str) -> None:
    from miner.common.output import show

    if form != "table":
        show(summaries, form)
        return
    for study, columns in summaries.attrs.get("columns", {}).items():
        click.echo(f"\n{study}")
        show(summaries.loc[summaries["study"] == study, columns])
