"""The `experiments` command."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import experiments
from experiments.engine.workers import dismiss, warm_up
from experiments.prediction.cli import predict
from experiments.settings import CHOICES, DEFAULT_OUT, Settings
from experiments.studies.registry import STUDIES
from labeling.cli.options import with_rules
from miner.common.options import Program, Sectioned, format_option, option_under
from miner.common.processes import cores

if TYPE_CHECKING:
    import pandas as pd

_out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=DEFAULT_OUT,
    show_default=True,
    help="The folder for the report and the stored work.",
)
_COLUMNS = "Columns of --data files"
_DESIGN = "Design of the studies"
_AREA_HELP = "How to measure the area under the precision-recall curve."


def _setting(name: str, text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.Choice(CHOICES[name]) if name in CHOICES else int
    default = getattr(Settings, name)
    option = f"--{name.replace('_', '-')}"
    return option_under(_DESIGN, option, type=kind, default=default, show_default=True, help=text)


def _own(role: str, text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    text += " Also MODULE:OBJECT. Repeatable."
    metavar = "[NAME=]FILE.py:OBJECT"
    return click.option(f"--{role}", f"{role}s", metavar=metavar, multiple=True, help=text)


@click.group(cls=Program)
@click.version_option(package_name="defectlab")
def main() -> None:
    """Study what label noise does to defect models."""


@main.command(cls=Sectioned, epilog=f"\b\nStudies: {' '.join(STUDIES)}")
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)), metavar="[STUDY]...")
@_setting("noisy", "The labels of mined releases to train on.")
@option_under(
    _DESIGN,
    "--clean",
    type=click.Choice(CHOICES["clean"]),
    help="The labels to test on.  [default: affected, or traced where no bug lists a version]",
)
@click.option(
    "--data",
    metavar="FILE|DIR|yatish",
    multiple=True,
    help="Datasets to study in place of mined releases, or with --db beside them. Repeatable.",
)
@option_under(_COLUMNS, "--noisy-column", metavar="NAME", help="The noisy labels in --data files.")
@option_under(_COLUMNS, "--clean-column", metavar="NAME", help="The clean labels in --data files.")
@option_under(
    _COLUMNS, "--ignore-column", metavar="NAME", multiple=True, help="Not a metric. Repeatable."
)
@_own("model", "A scikit-learn classifier of your own.")
@_own("filter", "An imbalanced-learn sampler of your own.")
@click.option(
    "--baselines",
    metavar="NAME,...|none",
    help="The built-in classifiers and filters to run beside yours.  [default: all]",
)
@option_under(
    _DESIGN, "--balancers", metavar="NAME,...|none", help="Such as RUS,SMOTE.  [default: all]"
)
@click.option("--resume", is_flag=True, help="Reuse the last run's work on your unchanged models.")
@_out_option
@click.option("--predictions", is_flag=True, help="Also write each file's prediction.")
@option_under(
    _DESIGN,
    "--controls/--no-controls",
    default=None,
    help="Side experiments.  [default: those of filters; all with --paper]",
)
@click.option("--paper", is_flag=True, help="Every release, and the papers' counts.")
@option_under(_DESIGN, "--repeats", type=int, help="Five-fold runs.  [default: 1; 5 with --paper]")
@option_under(_DESIGN, "--bootstraps", type=int, help="Samples.  [default: 100; 1000 with --paper]")
@_setting("permutations", "Shuffles in the test of randomness.")
@_setting("seed", "One seed gives one result.")
@_setting("validation", "Train on the same release, the one before, or other projects.")
@_setting("training_files", "The most files that cross-project validation trains on.")
@_setting("area", _AREA_HELP)
@_setting("balancing", "Self-balancing filters replace the balancer, or it runs before them.")
@option_under(
    _DESIGN,
    "--backend",
    type=click.Choice(CHOICES["backend"]),
    help="Whose random forest.  [default: sklearnex where installed]",
)
@click.option("--jobs", type=int, help="Worker processes.  [default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@format_option
@with_rules()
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
    experiments run noise-impact --model mine=model.py:Model --baselines LR,RF
    """
    if click.get_current_context().get_parameter_source("db") is ParameterSource.DEFAULT:
        options["db"] = None
    click.get_current_context().call_on_close(dismiss)
    if not options["scheduler"]:
        warm_up(min(options["jobs"] or cores(), cores()))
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


main.add_command(predict)


def _show(summaries: "pd.DataFrame", form: str) -> None:
    from miner.common.output import show

    if form != "table":
        show(summaries, form)
        return
    for question, answer in summaries.attrs.get("answers", {}).items():
        click.echo(f"\n{click.style(question, bold=True)}\n{click.wrap_text(answer)}")
