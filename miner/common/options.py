"""What the three commands share: options, notices and errors. It imports nothing heavy."""

import atexit
import gc
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from miner.common.errors import DefectlabError
from miner.common.locations import DEFAULT_DB
from miner.common.memory import FEW_CYCLE_CHECKS
from miner.common.progress import log
from miner.common.terminal import guarded_streams, inert

if TYPE_CHECKING:
    import pandas as pd

F = TypeVar("F", bound=Callable[..., Any])

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default=DEFAULT_DB,
    show_default=True,
    help="The SQLite file.",
)
project_option = click.option(
    "--project", metavar="KEY", multiple=True, help="A project. Repeatable.  [default: all]"
)
release_option = click.option(
    "--release",
    "releases",
    metavar="NAME",
    multiple=True,
    help="A release, such as 2.3 or 2.3.0. Repeatable.",
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
)


class _HeadedOption(click.Option):
    def __init__(self, *args: Any, heading: str, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.heading = heading


def option_under(heading: str, *names: str, **settings: Any) -> Callable[[F], F]:
    """An option that a `Sectioned` command lists after its own, under a heading."""
    return click.option(*names, cls=_HeadedOption, heading=heading, **settings)


class Sectioned(click.Command):
    """A command whose help gives its own options first, and the others under their headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record and isinstance(parameter, click.Option):
                sections.setdefault(getattr(parameter, "heading", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def show(frame: "pd.DataFrame", form: str) -> None:
    """`miner.common.output.show`, loaded only once there is something to show."""
    from miner.common import output

    output.show(frame, form)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # While a progress bar is shown, stderr is the bar's own stream.
        click.echo(inert(prefix + record.getMessage()), err=True)


class Program(click.Group):
    """A command group that shows notices, and errors without a traceback."""

    def main(self, *args: Any, **options: Any) -> Any:
        # A last search for cycles among millions of objects would delay every exit.
        atexit.register(gc.freeze)
        gc.set_threshold(*FEW_CYCLE_CHECKS)
        with guarded_streams():
            return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        handler, level = _Notices(), log.level
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except DefectlabError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(
                f"{place}{error.strerror or error}. Check the path, its permissions and the "
                "free disk space, then run the command again."
            ) from error
        finally:
            log.removeHandler(handler)
            log.setLevel(level)
