"""The command that says which commits are fixes."""

from dataclasses import replace
from typing import Any

import click

import labeling
from labeling.cli.options import with_rules
from labeling.judging.rule import Part
from labeling.judging.rules import Rules
from miner.common.options import Sectioned, format_option, show


@click.command(cls=Sectioned)
@format_option
@with_rules(Part.FIXES, releases=False)
def fixes(form: str, rules: Rules, **options: Any) -> None:
    """Give each commit a model's probability that it is a fix.

    Here --fixes-by is predicted unless you give it, even with a tracker.

    Example: labeling fixes --format csv > fixes.csv
    """
    given = click.get_current_context().params
    if not given["fixes_by"] and not given["stored"]:
        rules = replace(rules, fixes_by="predicted")
    show(labeling.fixes(rules=rules, **options), form)
