"""`labeling diff --html`: one self-contained page of a comparison."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from labeling.trust.comparison import SIDES, Comparison, Labeling, comparisons, pairs_of, summary
from labeling.trust.marks import Mark
from labeling.trust.wording import MEANINGS, affects, told
from miner.common.destinations import HTML, check_file, write_file
from miner.common.locations import DEFAULT_DB, Projects, StrPath
from miner.common.pages import render_page
from miner.git.log import Commit, own_words
from miner.git.repository import web_address
from miner.history.anonymity import without_people
from miner.project import Project, known_projects

_MESSAGE_CHARACTERS = 4000
_PRINTED_ROWS = 2000
_COLUMNS = [
    *(("release", "Release"), ("path", "Path"), ("side", "Defective in"), ("cause", "Cause")),
    *(("issue", "Issue"), ("summary", "Summary"), ("commit", "Fix")),
]


def write_page(
    path: StrPath,
    noisy: Labeling | None = None,
    clean: Labeling | None = None,
    db: StrPath = DEFAULT_DB,
    project: Projects = None,
    releases: Sequence[str] = (),
) -> None:
    """Write a page that charts noise and causes, over a list of the files that differ.

    Args:
        path: The HTML file to write.
        noisy: By default, the heuristic labels.
        clean: By default, the affected ones, or the traced where no bug lists a version.
        db: The database.
        project: A project's key, or several. By default, all.
        releases: By default, every studied release.

    Example:
        >>> labeling.write_page("diff.html", db="defects.db")
    """
    check_file(path, HTML)
    pair = noisy or Labeling("heuristic"), clean or pairs_of((), None, db, project)[0][1]
    write(path, comparisons([pair], db, project, releases, explained=True))


def write(path: StrPath, compared: Sequence[Comparison]) -> None:
    """`compared` is of one pair of labelings."""
    counts = summary(compared).to_dict("records")
    noisy, clean = compared[0].noisy, compared[0].clean
    causes = _causes(compared)
    page = render_page(
        "labeling.trust",
        "diff",
        counts=counts,
        causes=causes,
        most=max((row[one["cause"].column] for row in counts for one in causes), default=1),
        noisy=noisy,
        clean=clean,
        meanings=[(str(side), _meaning(side)) for side in (noisy, clean)],
        data=_data(compared),
    )
    inputs = {export for one in compared for export in one.project.issues}
    write_file(path, page.encode(), HTML, inputs)


def _meaning(labeling: Labeling) -> str:
    meaning, rules = MEANINGS[labeling.kind], labeling.rules
    if labeling.kind == "heuristic":
        meaning += (
            f" The window is {rules.window} month{'s' * (rules.window != 1)}, and the keywords "
            f"are: {', '.join(rules.keywords)}."
        )
    if str(labeling) != labeling.kind:
        preset, *changes = rules.name.split("+")
        but = f", but with {', '.join(changes)}" if changes else ""
        meaning += f" The rules are those of the preset “{preset}”{but}."
    return meaning


def _causes(compared: Sequence[Comparison]) -> list[dict[str, Any]]:
    """The commonest first, each with its files on either side."""
    found = [disagreement for one in compared for disagreement in one.disagreements]
    sides = Counter((one.cause, one.side) for one in found)
    return [
        {"cause": cause, "files": files} | {side: sides[cause, side] for side in SIDES}
        for cause, files in Counter(one.cause for one in found).most_common()
    ]


class _Tables:
    """Each commit, issue, cause, line of words and mark stands once, and others give positions."""

    def __init__(self) -> None:
        names = ("commits", "issues", "causes", "lines", "marks")
        self.rows: dict[str, dict[Hashable, int]] = {name: {} for name in names}

    def mark(self, mark: Mark, site: str) -> int:
        cause, commit, key, issue, url, step, inducing = mark
        cited = key, url, *((issue.type, issue.summary, affects(step)) if issue else ("", "", ""))
        lines = told(step) if step else []  # code may name people too
        row = (
            self._commit(commit, site),
            self._position("issues", cited) if key else None,
            self._position("causes", cause.value),
            tuple(self._commit(one, site) for one in inducing),
            tuple(self._position("lines", (name, without_people(text))) for name, text in lines),
        )
        return self._position("marks", row)

    def _commit(self, commit: Commit, site: str) -> int:
        address = site and f"{site}/commit/{commit.hash}"
        row = commit.hash, address, commit.committed[:10], _message(commit.message)
        return self._position("commits", row)

    def _position(self, table: str, row: Hashable) -> int:
        return self.rows[table].setdefault(row, len(self.rows[table]))


def _data(compared: Sequence[Comparison]) -> dict[str, Any]:
    """For the page's script."""
    noisy, clean, tables = compared[0].noisy, compared[0].clean, _Tables()
    sites = {key: _site(p) for key, p in {c.project.key: c.project for c in compared}.items()}
    files = []
    for release, one in enumerate(compared):
        for found in one.disagreements:
            marks = [tables.mark(mark, sites[one.project.key]) for mark in found.marks]
            files.append([release, found.path, found.side, *marks])
    is_traced = "traced" in (noisy.kind, clean.kind)
    return {name: list(rows) for name, rows in tables.rows.items()} | {
        "releases": [(one.project.key, one.release.name) for one in compared],
        "sides": {"noisy": str(noisy), "clean": str(clean)},
        "columns": [*_COLUMNS, ("inducing", "Bug brought by")] if is_traced else _COLUMNS,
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
