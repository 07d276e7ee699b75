"""`miner fetch --corpus`: many projects into one database, several at once."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from miner.commands.fetch import SUMMARY, fetch_project
from miner.commands.settings import settings_for
from miner.common.errors import InputError
from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import log
from miner.corpus.attempt import Outcome
from miner.corpus.listing import in_order, read_corpus
from miner.corpus.local import on_this_machine
from miner.corpus.remote import on_cluster
from miner.store.connection import alone, connect
from miner.store.rows import frame

if TYPE_CHECKING:
    import pandas as pd


def fetch_corpus(
    corpus: StrPath,
    db: StrPath = DEFAULT_DB,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    releases: str | Sequence[str] = (),
    metrics: str | Sequence[str] = (),
    record: StrPath | None = None,
    replay: StrPath | None = None,
) -> "pd.DataFrame":
    """Mine every project of a TOML file.

    A project that fails stops no other and raises nothing: its row says so, and why.

    Args:
        corpus: A TOML file with a [KEY] table of settings for each project.
        db: The database. It is made if need be.
        jobs: How many projects to mine at once. By default, one for each core.
        scheduler: The address of a Dask cluster to mine on.
        releases: The releases to study: names, "all", or "default" for the first of each line.
        metrics: Any of "process", "code" and "blame". By default, the first two.
        record: A folder in which to save the tracker's responses.
        replay: A folder of saved responses, to use in place of the network.

    Returns:
        A row for each `project`: its `outcome`, the counts of `fetch` (`issues`, `commits`,
        `links`, `releases`, `studied`, `files`), how many `problems` `status` finds, and in
        `fitness` what they are, or why it failed.

    Example:
        >>> miner.fetch_corpus("corpus.toml", jobs=1)
    """
    if jobs is not None and (scheduler or jobs < 1):
        raise InputError("Give --jobs a number from 1 up, or give --scheduler, but not both.")
    listed, path = read_corpus(Path(corpus)), Path(db).resolve()
    given = {name: v for name, v in (("releases", releases), ("metrics", metrics)) if v}
    recorded, replayed = (Path(folder).resolve() if folder else None for folder in (record, replay))
    fetch = partial(fetch_project, record=recorded, replay=replayed)
    outcomes: dict[str, Outcome] = {}

    def note(outcome: Outcome) -> None:
        outcomes[outcome.key] = outcome
        for warning in outcome.warnings:
            log.warning("%s: %s", outcome.key, warning)
        if outcome.error:
            log.warning("%s failed: %s", outcome.key, outcome.error)
        log.info("%d of %d: %s, %s", len(outcomes), len(listed), outcome.key, _word(outcome))

    with alone(db):
        projects = []
        with connect(db, create=True) as store:
            for key, written in listed.items():
                try:
                    projects.append(
                        settings_for(store, key, written, given, replaying=bool(replay))
                    )
                except InputError as error:
                    note(Outcome(key, error=str(error)))
        finished = (
            on_cluster(fetch, path, in_order(projects), scheduler)
            if scheduler
            else on_this_machine(fetch, path, in_order(projects), jobs)
        )
        with closing(finished):
            for outcome in finished:
                note(outcome)
        return _table(path, [outcomes[key] for key in listed])


def _word(outcome: Outcome) -> str:
    return "failed" if outcome.error else "mined" if outcome.changed else "unchanged"


def _table(path: Path, outcomes: list[Outcome]) -> "pd.DataFrame":
    import pandas as pd

    from miner.commands.status import status

    rows: list[dict[Any, Any]] = []
    with connect(path) as db:
        for outcome in outcomes:
            [counts] = frame(db, SUMMARY, outcome.key).to_dict("records")
            problems: list[str] = []
            if not outcome.error:
                findings = status(path, outcome.key)
                problems = list(findings["check"][findings["problem"]].unique())
            fitness = outcome.error or ", ".join(problems) or "fit"
            start = {"project": outcome.key, "outcome": _word(outcome)}
            rows.append(start | counts | {"problems": len(problems), "fitness": fitness})
    return pd.DataFrame(rows)
