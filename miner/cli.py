"""The `miner` command."""

from pathlib import Path
from typing import Any

import click

import miner
from miner.common.options import Program, db_option, format_option, project_option, show

_PATH = click.Path(path_type=Path)
_OF_ONE_PROJECT = ("project", "repo", "jira", "github", "issues", "config")
_OF_A_CORPUS = ("corpus", "jobs", "scheduler")


@click.group(cls=Program)
@click.version_option(package_name="defectlab")
def main() -> None:
    """Mine a project's issues and git history into SQLite."""


@main.command()
@click.option(
    "--project", metavar="KEY", multiple=True, help="The tracker's key, as in KEY-123. Repeatable."
)
@click.option("--repo", metavar="URL|PATH", help="The git repository.")
@click.option("--jira", metavar="URL", help="A Jira site: Server, Data Center or Cloud.")
@click.option("--github", metavar="OWNER/NAME", help="A repository's GitHub Issues.")
@click.option("--issues", type=_PATH, multiple=True, help="An export, a folder, or `none`.")
@click.option(
    "--release",
    "releases",
    metavar="NAME",
    multiple=True,
    help="A release to study, `all`, or `default`: the first of each line. Repeatable.",
)
@click.option("--metrics", metavar="process,code,blame", help="[default: process,code]")
@click.option("--config", type=_PATH, help="A TOML file of project settings.")
@click.option("--record", type=_PATH, metavar="DIR", help="Save the tracker's responses here.")
@click.option("--replay", type=_PATH, metavar="DIR", help="Use saved responses, not the network.")
@click.option("--corpus", type=_PATH, help="A TOML file with a [KEY] table for each project.")
@click.option("--jobs", type=int, metavar="N", help="Projects at once.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Mine the corpus on this Dask cluster.")
@db_option
@format_option
def fetch(form: str, metrics: str | None, **options: Any) -> None:
    """Mine a project or a corpus, or bring it up to date.

    \b
    miner fetch --project LUCENE
    miner fetch --project SHOP --repo ../shop --issues export.csv
    miner fetch --corpus corpus.toml --jobs 4
    """
    families = (metrics or "").lower().replace(",", " ").split()
    is_corpus = options["corpus"] is not None
    for name in _OF_ONE_PROJECT if is_corpus else _OF_A_CORPUS:
        if options.pop(name) not in (None, ()):
            raise click.UsageError(
                f"--{name} {'cannot go with' if is_corpus else 'needs'} --corpus."
            )
    if not (is_corpus or options["project"]):
        raise click.UsageError("Give --project KEY, or --corpus FILE.toml.")
    if not is_corpus:
        import pandas as pd

        keys = dict.fromkeys(options.pop("project"))
        tables = [miner.fetch(key, metrics=families, **options) for key in keys]
        show(pd.concat(tables, ignore_index=True), form)
        return
    table = miner.fetch_corpus(metrics=families, **options)
    show(table, form)
    if failed := list(table["project"][table["outcome"] == "failed"]):
        raise click.ClickException(f"Not mined: {', '.join(failed)}. Mend that, and run it again.")


@main.command()
@db_option
@project_option
@format_option
def releases(form: str, **options: Any) -> None:
    """List how versions were matched to tags.

    \b
    miner releases --project LUCENE
    """
    show(miner.releases(**options), form)


@main.command()
@click.argument("out", type=_PATH, metavar="OUT.db")
@db_option
@project_option
@format_option
def share(form: str, **options: Any) -> None:
    """Copy the database without names or addresses, to publish it.

    \b
    miner share shared.db
    """
    show(miner.share(**options), form)


@main.command()
@db_option
@project_option
@format_option
def status(form: str, **options: Any) -> None:
    """Check whether a project is fit to study.

    \b
    miner status --project LUCENE
    """
    findings = miner.status(**options)
    if form != "table":
        show(findings, form)
        return
    for project, rows in findings.groupby("project"):
        click.secho(project, bold=True)
        for row in rows.itertuples():
            mark = click.style("problem", fg="yellow") if row.problem else "ok     "
            size = f" (about {row.labels!s} labels)" if row.problem and row.labels else ""
            text = f"{row.check}{size}: {row.finding}"
            text += f" Remedy: {row.remedy}" if row.problem else ""
            click.echo(f"  {mark}  " + click.wrap_text(text, 100, " " * 11, " " * 11).lstrip())
