"""The options that choose releases and label rules, which most `labeling` commands take."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import wraps
from typing import Any

import click

import labeling
from labeling.judging.rules import CHOICES, Rules, kinds_named
from miner.common.options import db_option, preset_option, project_option, release_option

Command = Callable[..., None]


def _choice(name: str, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name.replace('_', '-')}", type=click.Choice(CHOICES[name]), help=text)


def _switch(name: str, text: str) -> Callable[[Command], Command]:
    return click.option(f"--{name}/--no-{name}", default=None, help=text)


labels_option = click.option(
    "--labels",
    metavar="KIND,...",
    multiple=True,
    callback=lambda _context, _option, given: kinds_named(given),
    help="Any of heuristic, affected and traced.  [default: heuristic,affected]",
)

_OPTIONS = (
    db_option,
    project_option,
    release_option,
    preset_option,
    click.option("--labeling", "stored", metavar="NAME", help="Start from a stored labeling."),
    click.option("--keywords", metavar="WORD,...", help="Heuristic: what marks a fix."),
    _choice("match", "Heuristic: whole words in any case, or exact substrings."),
    _switch("require-key", "Heuristic: a fix must also cite a key."),
    click.option("--window", type=int, metavar="MONTHS", help="Heuristic: the window's length."),
    _choice("window_start", "Heuristic: from the release date, or the tag's last commit."),
    _choice("affected", "Which releases a bug's affected versions stand for."),
    _choice("types", "Issue types as reported, from the oracle, or from a model."),
    _switch("count-done", "Count a bug that is done but has no resolution."),
    _switch("follow-subtasks", "Take a sub-task's commits for its bug's."),
    _switch("follow-duplicates", "Take a duplicate's versions and commits for its bug's."),
    _switch("follow-pulls", "Take a pull request's commits for the bug that it closes."),
    _switch("count-mentions", "Count a commit that only mentions the bug."),
    _choice("fixes_by", "Traced: the tracker's bugs, or commits with a keyword."),
    click.option(
        "--confidence", type=int, metavar="PERCENT", help="Traced: that the bug had come."
    ),
    _switch("count-minor", "Traced: count the minor parts of a fix of many files."),
    _choice("estimate", "Estimate the releases of bugs that list no version."),
    _choice("commits", "Where fixes are searched for."),
    _switch("count-contained", "Count fixes that the release already contains."),
    _switch("count-redone", "Count a fix that the release has in another branch's version."),
    _switch("count-reverted", "Take no notice of reverts."),
    _switch("follow-renames", "Follow a fix back to the release's path."),
    _switch("count-moves", "Count a change of name or mode alone."),
    _switch("count-cosmetic", "Count a change of comments, layout or imports alone."),
    click.option("--max-files", type=int, metavar="N", help="A larger fix is sweeping; 0: none."),
    _switch("keep-tests", "Label tests too."),
    _switch("keep-excluded", "Label the project's excluded paths too."),
    _switch("keep-auxiliary", "Label generated, vendored and sample code too."),
    _switch("every-language", "Label scripts and less common languages too."),
    click.option("--known-by", metavar="YYYY-MM-DD", help="Use only what was fixed before then."),
)


def with_rules(command: Command) -> Command:
    """Give a command `db`, `project`, `releases` and `rules`."""

    @wraps(command)
    def run(preset: str | None, stored: str | None, **options: Any) -> None:
        if preset and stored:
            raise click.UsageError("Give --preset or --labeling, not both.")
        given = {field.name: options.pop(field.name) for field in fields(Rules)}
        if given["keywords"] is not None:
            given["keywords"] = tuple(word.strip() for word in given["keywords"].split(","))
        if stored:
            base = labeling.stored_rules(stored, options["db"], options["project"])
        else:
            base = Rules.preset(preset or "default")
        changes = {name: value for name, value in given.items() if value is not None}
        command(rules=replace(base, **changes), **options)

    decorated: Command = run
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
