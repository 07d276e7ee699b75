"""The options that choose releases and label rules, which most `labeling` commands take."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

import click

import labeling
from labeling.judging.rule import Part, Rule
from labeling.judging.rules import PRESETS, RULES, Rules, kinds_named
from miner.common.options import db_option, option_under, project_option, release_option
from miner.common.progress import log

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

labels_option = click.option(
    "--labels",
    metavar="KIND,...",
    multiple=True,
    callback=lambda _context, _option, given: kinds_named(given),
    help="Any of heuristic, affected and traced.  [default: heuristic,affected, or "
    "heuristic,traced where no bug lists a version]",
)
_STARTING_POINTS = (
    option_under(
        "Label rules",
        "--preset",
        type=click.Choice(list(PRESETS)),
        help="Ours, or those that regenerate the published datasets.",
    ),
    option_under(
        "Label rules", "--labeling", "stored", metavar="NAME", help="Start from a stored labeling."
    ),
)


def with_rules(*parts: Part, releases: bool = True) -> Decorator:
    """Give a command `db`, `project`, `rules` and, unless told not to, `releases`.

    Its help shows the rules that affect these parts of labeling, or all if none is named. It
    accepts the others with a warning, so that a script can give every command the same rules.
    """
    shown = [rule for rule in RULES.values() if not parts or set(parts) & set(rule.affects)]
    in_order = sorted(RULES.values(), key=lambda rule: list(Part).index(rule.affects[0]))
    chosen = (
        (db_option, project_option, release_option) if releases else (db_option, project_option)
    )
    ruled = [_option(rule, parts, hidden=rule not in shown) for rule in in_order]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(preset: str | None, stored: str | None, **options: Any) -> None:
            given = {name: options.pop(name) for name in RULES}
            changes = {name: value for name, value in given.items() if value is not None}
            if idle := [RULES[name].option for name in changes if RULES[name] not in shown]:
                log.warning("These label rules do not bear on this command: %s.", ", ".join(idle))
            base = _starting_point(preset, stored, options)
            command(rules=replace(base, **changes), **options)

        decorated: Command = run
        for option in reversed([*chosen, *_STARTING_POINTS, *ruled]):
            decorated = option(decorated)
        return decorated

    return decorate


def _starting_point(preset: str | None, stored: str | None, options: dict[str, Any]) -> Rules:
    if preset and stored:
        raise click.UsageError("Give --preset or --labeling, not both.")
    if stored:
        return labeling.stored_rules(stored, options["db"], options["project"])
    return Rules.preset(preset or "default")


def _option(rule: Rule, parts: tuple[Part, ...], *, hidden: bool) -> Decorator:
    """An option that is left out is None, and leaves the preset's value as it is."""
    part = next((part for part in rule.affects if part in parts), rule.affects[0])
    name, default = rule.option, rule.default
    kind: Any = click.Choice(rule.choices) if rule.choices else str
    if isinstance(default, bool):
        name, kind, default = f"{name}/--no-{name[2:]}", bool, "yes" if default else "no"
    elif isinstance(default, int):
        kind = int
    elif isinstance(default, tuple):
        default = ", ".join(default)
    return option_under(
        f"Rules for {part.value}",
        name,
        type=kind,
        default=None,
        metavar=rule.metavar,
        help=rule.help if default == "" else f"{rule.help}  [default: {default}]",
        hidden=hidden,
    )
