"""The commands that say where and why labels differ, and how they word it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import labeling
from labeling.cli.options import labels_option, with_rules
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from labeling.trust.wording import told
from miner.common.destinations import HTML, check_file
from miner.common.options import Sectioned, format_option, show
from miner.common.progress import log

if TYPE_CHECKING:
    import pandas as pd

_LEGEND = """
noise_level  files labelled differently / all files
p_to_n       {clean}_only / {clean}: the share of defective files that {noisy} misses
n_to_p       {noisy}_only / (files - {clean}): the share of the others that it marks
ir, nir      not defective / defective, by {clean} (ir) and by {noisy} (nir)
incomplete   the mined issues or commits do not cover the release's window
"""
_NEAR_MISSES = 5
_TITLES = {
    "heuristic": "Heuristic label",
    "affected": "Affected-version label",
    "traced": "Traced label",
}


@click.command(cls=Sectioned)
@labels_option
@click.option("--files", is_flag=True, help="List the files that differ, each with its cause.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="diff.html",
    metavar="[FILE]",
    help="Also write a page.  [default: diff.html]",
)
@click.option(
    "--between",
    nargs=2,
    metavar="NOISY CLEAN",
    help="Any two labelings, each as [NAME:]KIND.",
)
@click.option("--oracle", is_flag=True, help="Compare labels from reported and from true types.")
@format_option
@with_rules()
def diff(
    files: bool,
    html: Path | None,
    between: tuple[str, str] | None,
    oracle: bool,
    form: str,
    rules: Rules,
    labels: tuple[str, ...],
    **where: Any,
) -> None:
    """Count where labelings differ, and why.

    \b
    labeling diff --project LUCENE --html
    labeling diff --labels affected,traced
    labeling diff --between yatish:affected default:affected
    """
    from labeling.trust import comparison, page

    if html:
        check_file(html, HTML)
    if between and (oracle or labels):
        raise click.UsageError("--between names both labelings. Leave out --oracle and --labels.")
    if oracle:
        reported, true = (replace(rules, types=types) for types in ("reported", "true"))
        kind = (labels or comparison.compared_kinds((), rules, where["db"], where["project"]))[-1]
        pairs = [(labeling.Labeling(kind, reported), labeling.Labeling(kind, true))]
    elif between:
        pairs = [(_labeling(between[0], rules, where), _labeling(between[1], rules, where))]
    else:
        pairs = comparison.pairs_of(labels, rules, where["db"], where["project"])
    compared = comparison.comparisons(pairs, **where, explained=bool(html))
    if html:
        page.write(html, [one for one in compared if one.noisy == pairs[0][0]])
        log.info("Wrote %s, of %s against %s", html, *pairs[0])
    if files:
        show(comparison.listing(compared), form)
    elif between or oracle:
        log.info("noisy is %s; clean is %s.", *pairs[0])
        _show_counts(comparison.summary(compared), form, "noisy", "clean")
    else:
        names = [side.kind for side in pairs[0]] if len(pairs) == 1 else comparison.SIDES
        _show_counts(comparison.summary_by_kind(compared), form, *names)


def _labeling(name: str, rules: Rules, where: dict[str, Any]) -> "labeling.Labeling":
    stored, _, kind = name.rpartition(":")
    return labeling.Labeling(
        kind, labeling.stored_rules(stored, where["db"], where["project"]) if stored else rules
    )


def _show_counts(counts: "pd.DataFrame", form: str, noisy: str, clean: str) -> None:
    if form != "table":
        show(counts, form)
        return
    names = {cause.column: cause.value for cause in Cause}
    show(counts.drop(columns=list(names)), form)
    click.echo(_LEGEND.format(noisy=noisy, clean=clean), nl=False)
    for (project, *pair), rows in counts.groupby([*counts.filter(["project", "compared"])]):
        causes = rows.set_index("release")[list(names)].rename(columns=names).T
        if (seen := causes.any(axis=1)).any():
            click.echo()
            show(
                causes[seen].reset_index(
                    names=", ".join([f"why {project}'s files differ", *map(str, pair)])
                ),
                form,
            )


@click.command(cls=Sectioned)
@click.argument("path")
@labels_option
@click.option("--all", "everything", is_flag=True, help="Show every near miss.")
@format_option
@with_rules()
def explain(
    path: str, releases: tuple[str, ...], everything: bool, form: str, **options: Any
) -> None:
    """Say why a file is, or is not, defective in a release.

    \b
    labeling explain IndexWriter.java --release 2.3
    """
    if len(releases) != 1:
        raise click.UsageError("Name one release with --release.")
    chain = labeling.explain(path, releases[0], **options)
    if form != "table":
        show(chain, form)
        return
    rows = chain.astype(object).where(chain.notna(), "").to_dict("records")
    _say(f"{rows[0]['path']} in {rows[0]['project']} {rows[0]['release']}")
    for kind in dict.fromkeys(row["labeling"] for row in rows):
        title = _TITLES[kind]
        steps = [row for row in rows if row["labeling"] == kind and row["commit"]]
        defective = bool(steps and steps[0]["defective"])
        click.secho(f"\n{title}: {'defective' if defective else 'not defective'}", bold=True)
        shown = steps if defective or everything else steps[:_NEAR_MISSES]
        for step in shown:
            _tell(step)
        if not steps:
            _say("  No mined commit changes it after the release.")
        if len(shown) < len(steps):
            _say(f"  {len(steps) - len(shown)} more changes missed by as much or more; see --all.")


def _tell(step: dict[Any, Any]) -> None:
    if step["cause"]:
        _say(f"  Near miss: {step['cause']}")
    for index, (name, text) in enumerate(told(step)):
        _say(f"  {' ' if index or step['cause'] else '-'} {name:8} {text}")


def _say(text: str) -> None:
    from miner.common.output import printable

    click.echo(printable(text))
