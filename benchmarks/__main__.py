"""`python -m benchmarks [NAME]...` runs each benchmark named, or all of them, and prints it."""

import os
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from tempfile import TemporaryDirectory

import click

_NO_BENCHMARKS = {"__main__", "known_causes", "measure", "peer", "released", "tracing_weights"}
_MODULES = [module.name for module in iter_modules([str(Path(__file__).parent)])]
NAMES = [name for name in _MODULES if name not in _NO_BENCHMARKS]


@click.command(epilog=f"Names: {', '.join(NAMES)}.")
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Time the product beside its peers. Use a quiet machine; docs/speed.md has the method."""
    import pandas as pd

    from miner.common.output import show

    os.environ["DEFECTLAB_NO_CACHE"] = "1"  # each is a first run
    for name in names or NAMES:
        with TemporaryDirectory() as work:
            rows = import_module(f"benchmarks.{name}").run(Path(work))
        click.echo(f"\n{name}")
        show(pd.DataFrame(rows))


if __name__ == "__main__":
    main()
