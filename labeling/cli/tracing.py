"""The commands that trace bugs to their start, and score that against known answers."""

from pathlib import Path
from typing import Any

import click

import labeling
from labeling.cli.options import with_rules
from labeling.judging.rule import Part
from labeling.judging.rules import CHOICES
from miner.common.options import Sectioned, db_option, format_option, project_option, show


@click.command(cls=Sectioned)
@click.option(
    "--fixes",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A table with a column fix_commit.  [default: every fix, by the rules]",
)
@click.option("--releases", is_flag=True, help="Print the releases that hold each bug.")
@click.option("--lines", is_flag=True, help="Print the deleted lines that are each fix.")
@click.option("--candidates", is_flag=True, help="Print the likeliest commits, and why.")
@click.option("--hide-messages", is_flag=True, help="Do not read what a fix and its issue say.")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="csv")
@with_rules(Part.FIXES, Part.TRACED, Part.RELEASES, releases=False)
def trace(
    releases: bool, lines: bool, candidates: bool, hide_messages: bool, form: str, **options: Any
) -> None:
    """Name the commit that brought each bug.

    \b
    labeling trace > inducing.csv
    labeling trace --fixes fixes.csv --releases
    labeling trace --fixes fixes.csv --candidates --format table
    """
    if releases + lines + candidates > 1:
        raise click.UsageError("Give only one of --releases, --lines and --candidates.")
    if releases:
        show(labeling.trace_releases(messages=not hide_messages, **options), form)
    elif lines:
        show(labeling.trace_lines(**options), form)
    else:
        call = labeling.trace_candidates if candidates else labeling.trace
        show(call(messages=not hide_messages, **options), form)


@click.command(cls=Sectioned)
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--pydriller/--no-pydriller", default=True, help="Run PyDriller's SZZ too. It is slow."
)
@click.option("--unscored", is_flag=True, help="List the rows that cannot be scored, and why.")
@format_option
@with_rules(releases=False)
def validate(pydriller: bool, unscored: bool, form: str, **options: Any) -> None:
    """Score tracing and labels against known answers, beside the baselines.

    \b
    labeling validate inducing-commits.csv fix-lines.csv
    labeling validate release-files.csv --known-by 2018-09-01
    """
    if unscored:
        show(labeling.unscored_answers(**options), form)
        return
    scores = labeling.validate(pydriller=pydriller, **options)
    if form == "table":
        for name in [name.removesuffix("_low") for name in scores.filter(like="_low").columns]:
            ends = zip(
                scores[name], scores.pop(f"{name}_low"), scores.pop(f"{name}_high"), strict=True
            )
            cells = ("{:.2f} [{:.2f}, {:.2f}]".format(*end).replace("nan", "–") for end in ends)
            scores[name] = [cell.replace("– [–, –]", "") for cell in cells]
            if not scores[name].str.len().any():
                del scores[name]
    show(scores, form)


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
