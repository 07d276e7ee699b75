"""`labeling diff --html`: one self-contained page of a comparison."""

from collections.abc import Hashable, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from labeling.judging.causes import Cause
from labeling.trust.comparison import Comparison, Labeling, both_kinds, comparisons, summary
from miner.common.destinations import HTML, check_file, write_file
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.git.log import own_words
from miner.git.repository import web_address
from miner.project import Project, known_projects

_MESSAGE_CHARACTERS = 4000
_PRINTED_ROWS = 2000


def write_page(
    path: StrPath,
    noisy: Labeling | None = None,
    clean: Labeling | None = None,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
) -> None:
    """Chart noise and causes per release, over a list of the files that differ."""
    check_file(path, HTML)
    heuristic, affected = both_kinds(None)
    write(path, comparisons([(noisy or heuristic, clean or affected)], db, project, releases))


def write(path: StrPath, compared: Sequence[Comparison]) -> None:
    """`compared` is of one pair of labelings."""
    counts = summary(compared).to_dict("records")
    totals = {cause: sum(row[cause.column] for row in counts) for cause in Cause}
    environment = Environment(
        loader=PackageLoader("labeling.trust"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["percent"] = lambda share: "–" if share != share else f"{share:.1%}"
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template("diff.html").render(
        counts=counts,
        causes=[(c, totals[c]) for c in sorted(totals, key=lambda c: -totals[c]) if totals[c]],
        most=max(row["noisy_only"] + row["clean_only"] for row in counts) or 1,
        noisiest=max((row["noise_level"] for row in counts if row["files"]), default=0) or 1,
        noisy=compared[0].noisy,
        clean=compared[0].clean,
        data=_data(compared),
    )
    inputs = {export for one in compared for export in one.project.issues}
    write_file(path, page.encode(), HTML, inputs)


def _data(compared: Sequence[Comparison]) -> dict[str, Any]:
    """For the page's script. Each commit, issue and cause stands once, and files give positions."""
    tables: dict[str, dict[Hashable, int]] = {"commits": {}, "issues": {}, "causes": {}}

    def position(table: str, row: Hashable) -> int:
        return tables[table].setdefault(row, len(tables[table]))

    sites = {key: _site(p) for key, p in {c.project.key: c.project for c in compared}.items()}
    files = []
    for release, one in enumerate(compared):
        site = sites[one.project.key]
        for found in one.disagreements:
            files.append(row := [release, found.path, found.side])
            for cause, commit, key, issue, url in found.marks:
                address = site and f"{site}/commit/{commit.hash}"
                logged = commit.hash, address, commit.committed[:10], _message(commit.message)
                cited = key, url, *((issue.type, issue.summary) if issue else ("", ""))
                row.append(
                    (
                        position("commits", logged),
                        position("issues", cited) if key else None,
                        position("causes", cause.value),
                    )
                )
    return {name: list(rows) for name, rows in tables.items()} | {
        "releases": [(one.project.key, one.release.name) for one in compared],
        "sides": {"noisy": str(compared[0].noisy), "clean": str(compared[0].clean)},
        "files": files,
        "printed": _PRINTED_ROWS,
    }


def _message(message: str) -> str:
    words = own_words(message).strip()
    return words if len(words) <= _MESSAGE_CHARACTERS else f"{words[:_MESSAGE_CHARACTERS]} […]"


def _site(project: Project) -> str:
    """A local copy that names no origin is taken for the known system's, if the key is one."""
    return web_address(project.repo) or web_address(
        known_projects().get(project.key, {}).get("repo", "")
    )
