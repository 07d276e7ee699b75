"""`python -m benchmarks [NAME]...` runs each benchmark named, or all of them, and prints it."""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

NAMES = (
    "mining",
    "commands",
    "scale",
    "code_metrics",
    "trackers",
    "filters",
    "mislabelling",
    "issue_types",
)


@click.command(epilog=f"Names: {', '.join(NAMES)}.")
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Time the product beside its peers. Use a quiet machine; docs/speed.md has the method."""
    import pandas as pd

    from miner.common.output import show

    for name in names or NAMES:
        with TemporaryDirectory() as work:
            rows = import_module(f"benchmarks.{name}").run(Path(work))
        click.echo(f"\n{name}")
        show(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
