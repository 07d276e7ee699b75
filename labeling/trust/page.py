"""`labeling diff --html`: one self-contained page of a comparison."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from labeling.judging.causes import Cause
from labeling.trust.comparison import Comparison, Labeling, both_kinds, comparisons, summary
from miner.common.locations import DEFAULT_DB, StrPath
from miner.git.repository import web_address
from miner.project import Project, known_projects


def write_page(
    path: StrPath,
    noisy: Labeling | None = None,
    clean: Labeling | None = None,
    db: StrPath = DEFAULT_DB,
    project: str | None = None,
    releases: Sequence[str] = (),
) -> None:
    """Chart noise and causes per release, over a list of the files that differ."""
    heuristic, affected = both_kinds(None)
    write(path, comparisons([(noisy or heuristic, clean or affected)], db, project, releases))


def write(path: StrPath, compared: Sequence[Comparison]) -> None:
    """`compared` is of one pair of labelings."""
    sites = {one.project.key: _site(one.project) for one in compared}
    counts = summary(compared).to_dict("records")
    page = render(counts, _files(compared), sites, compared[0].noisy, compared[0].clean)
    Path(path).write_text(page, encoding="utf-8")


def _site(project: Project) -> str:
    """A local copy that names no origin is taken for the known system's, if the key is one."""
    return web_address(project.repo) or web_address(
        known_projects().get(project.key, {}).get("repo", "")
    )


def _known_issue(project: Project, key: str) -> str:
    """An export may not say which site it is from."""
    jira = Project.named(project.key).jira if project.key in known_projects() else ""
    return jira and f"{jira}/browse/{key}"


def _files(compared: Sequence[Comparison]) -> list[list[Any]]:
    """Rows for the page's script: positions keep a page of 50,000 files small."""
    rows = []
    for index, one in enumerate(compared):
        for side, cause, path, key, commit, about, url in one.disagreements:
            link = "" if url is None else url or _known_issue(one.project, key or "")
            rows.append([index, path, side, cause.value, key or "", link, about, commit])
    return rows


def render(
    counts: Sequence[dict[Any, Any]],
    files: list[list[Any]],
    sites: dict[str, str],
    noisy: Labeling,
    clean: Labeling,
) -> str:
    totals = {cause: sum(row[cause.column] for row in counts) for cause in Cause}
    environment = Environment(
        loader=PackageLoader("labeling.trust"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters["percent"] = lambda share: "–" if share != share else f"{share:.1%}"
    return environment.get_template("diff.html").render(
        counts=counts,
        causes=[(c, totals[c]) for c in sorted(totals, key=lambda c: -totals[c]) if totals[c]],
        most=max(row["noisy_only"] + row["clean_only"] for row in counts) or 1,
        noisiest=max(row["noise_level"] for row in counts if row["files"]) if files else 1,
        noisy=noisy,
        clean=clean,
        data={
            "releases": [[f"{r['project']} {r['release']}", sites[r["project"]]] for r in counts],
            "sides": {"noisy": str(noisy), "clean": str(clean)},
            "files": files,
        },
    )
