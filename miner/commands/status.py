"""`miner status`: whether a project is fit to study, and what to do where it is not."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import pandas as pd
from dateutil.relativedelta import relativedelta
from sqlite_utils import Database

from miner.common.locations import DEFAULT_DB, StrPath
from miner.common.progress import counted
from miner.project import Project
from miner.store.connection import connect
from miner.store.projects import projects
from miner.versions.dating import GRACE
from miner.versions.names import parse

_LEAST_LINKED = 0.7
_LEAST_VERSIONED = 0.7
_EARLY_TAG_DAYS = 60
_FOLLOW_UP = relativedelta(months=6)
_OVERSIZED_FILES = 50
_WRONG_TAG = "Map a wrong tag to another with the setting `tags`; correct a date in the tracker."


class Finding(NamedTuple):
    check: str
    problem: bool
    finding: str
    remedy: str


class _Subject:
    def __init__(self, db: Database, project: Project) -> None:
        self._db, self._key = db, project.key
        issues = self.rows("select key, type, resolution from issues where project = ?")
        self.bugs = {
            k for k, kind, how in issues if project.is_bug_type(kind) and project.is_fixed(how)
        }

    def rows(self, sql: str) -> list[Any]:
        return self._db.conn.execute(sql, [self._key]).fetchall()

    def column(self, sql: str) -> list[Any]:
        return [value for (value,) in self.rows(sql)]


def status(db: StrPath = DEFAULT_DB, project: str | None = None) -> pd.DataFrame:
    """A row for each check: whether it is a problem, what was found, and the remedy."""
    with connect(db) as store, store.atomic():
        subjects = {p.key: _Subject(store, p) for p in projects(store, project)}
        rows = [
            (key, *found._replace(remedy=found.remedy if found.problem else ""))
            for key, subject in subjects.items()
            for check in _CHECKS
            for found in check(subject)
        ]
    return pd.DataFrame(rows, columns=["project", *Finding._fields])


def _links(subject: _Subject) -> Iterator[Finding]:
    linked = subject.bugs.intersection(
        subject.column("select issue_key from links where project = ?")
    )
    [(end,)] = subject.rows("select commits_end from projects where key = ?")
    late = subject.column(
        """select i.key from issues i join projects p on p.key = i.project
        where i.project = ? and i.created > p.commits_end"""
    )
    after = len(subject.bugs.intersection(late))
    yield Finding(
        "link rate",
        len(linked) < _LEAST_LINKED * len(subject.bugs),
        f"{_share(len(linked), len(subject.bugs))} fixed bugs are cited by a commit."
        + (f" {after} were reported after the last commit, on {end[:10]}." if after else ""),
        "Unlinked bugs label nothing. Mine the whole history, and if commits cite issues in "
        "another form, set key_patterns.",
    )
    unknown = subject.column("select distinct issue_key from unknown_keys where project = ?")
    [known] = subject.column("select count(distinct issue_key) from links where project = ?")
    yield Finding(
        "issue coverage",
        len(unknown) > 0.1 * (known + len(unknown)),
        f"{_share(len(unknown), known + len(unknown))} cited keys are not mined issues.",
        "They count for the heuristic alone. Fetch or export all issues, of every type.",
    )


def _affected_versions(subject: _Subject) -> Iterator[Finding]:
    listing = subject.rows(
        """select issue_key, count(release)
        from issue_versions left join version_order using (project, version)
        where project = ? and relation = 'affects' group by issue_key"""
    )
    listed = {key: matched for key, matched in listing if key in subject.bugs}
    usable = sum(map(bool, listed.values()))
    yield Finding(
        "affected versions",
        usable < _LEAST_VERSIONED * len(subject.bugs),
        f"{_share(usable, len(subject.bugs))} fixed bugs list a version that matches a tag; "
        f"{len(subject.bugs) - len(listed)} list none.",
        "The others label nothing. Try `labeling estimate --score`, then --estimate.",
    )


def _matching(subject: _Subject) -> Iterator[Finding]:
    unmatched = subject.rows(
        """select v.name, o.version is null, (
            select count(*) from issue_versions i
            where i.project = v.project and i.relation = 'affects' and i.version = v.name
        ) from versions v left join version_order o on o.project = v.project and o.version = v.name
        where v.project = ? and o.release is null order by v.name"""
    )
    unmatched.sort(key=lambda row: -row[2])
    parts = [f"{name} ×{n}" for name, foreign, n in unmatched if foreign and parse(name)]
    others = {name: n for name, foreign, n in unmatched if not (foreign and parse(name))}
    named = [f"{name} ×{n}" for name, n in others.items()]
    yield Finding(
        "unmatched versions",
        any(others.values()),
        f"Versions that match no tag, × their issues: {counted(named)}.",
        "Fetch the missing tags, or map them with the setting `tags`; see `miner releases`.",
    )
    if parts:
        yield Finding(
            "component versions",
            True,
            f"Versions of a component, × their issues: {counted(parts)}.",
            "They label nothing. To count one as a release, map it to that release's tag with "
            "the setting `tags`.",
        )
    spare = subject.column(
        """select name from tags
        where project = ?1 and name not in (select tag from releases where project = ?1)"""
    )
    taken = {
        found[1]
        for tag in subject.column("select tag from releases where project = ?")
        if (found := parse(tag))
    }
    final = [
        n for n in spare if (found := parse(n)) and found[1].is_final and found[1] not in taken
    ]
    yield Finding(
        "unmatched tags",
        bool(final),
        f"Tags that match no version: {len(spare)}. Like releases: {counted(final)}.",
        "An export names only the versions that its issues list. Fetch newer issues, or map the "
        "tags with the setting `tags`.",
    )


def _tag_dates(subject: _Subject) -> Iterator[Finding]:
    releases = subject.rows(
        """select r.name, tag, date, tracker_date, strays, substr(committed, 1, 10)
        from releases r join tags t on t.project = r.project and t.name = r.tag
        where r.project = ? order by position"""
    )
    found = False
    for name, tag, day, dated, strays, last in releases:
        late = (date.fromisoformat(last) - date.fromisoformat(day)).days
        if strays or (dated and not -_EARLY_TAG_DAYS <= late <= GRACE.days):
            found = True
            yield Finding(
                "tag date",
                True,
                f"{tag} ends on {last}, {abs(late)} days {'after' if late > 0 else 'before'} "
                f"{name} was released." + (f" Commits left out: {strays}." if strays else ""),
                _WRONG_TAG,
            )
    for name, day, later, its_day in subject.rows(
        """select a.name, a.date, b.name, b.date
        from releases a join releases b on b.project = a.project and b.previous = a.name
        where a.project = ? and b.opens_line and b.date <= a.date order by a.position"""
    ):
        found = True
        text = f"{name} is dated {day}, no earlier than {later} ({its_day})."
        yield Finding("tag date", True, text, _WRONG_TAG)
    if not found:
        dated = _share(sum(bool(release[3]) for release in releases), len(releases))
        text = f"No tag disagrees with the tracker, which dates {dated} releases."
        yield Finding("tag date", False, text, "")


def _follow_up(subject: _Subject) -> Iterator[Finding]:
    [(issues, commits)] = subject.rows("select issues_end, commits_end from projects where key = ?")
    studied = subject.rows(
        "select name, date from releases where project = ? and studied order by date"
    )
    end = date.fromisoformat(min(issues, commits)[:10])
    short = [name for name, day in studied if date.fromisoformat(day) + _FOLLOW_UP > end]
    apart = abs((date.fromisoformat(issues[:10]) - date.fromisoformat(commits[:10])).days)
    yield Finding(
        "follow-up",
        bool(short) or apart > 365,
        f"The issues end on {issues[:10]} and the commits on {commits[:10]}. "
        f"Studied releases with under six months of both: {counted(short)}.",
        "Such releases are marked incomplete and kept out of studies, and those just before them "
        "miss bugs that are yet to be found. Fetch newer data.",
    )


def _oversized(subject: _Subject) -> Iterator[Finding]:
    sizes = subject.rows(
        """select issue_key, commit_hash, count(*)
        from links cross join changes using (project, commit_hash)
        where project = ? and is_change and is_source and edited group by commit_hash, issue_key"""
    )
    large = {c: (n, key) for key, c, n in sizes if key in subject.bugs and n > _OVERSIZED_FILES}
    worst = [
        f"{c[:10]} for {key}, {n} files"
        for c, (n, key) in sorted(large.items(), key=lambda i: -i[1][0])
    ]
    yield Finding(
        "oversized fixes",
        bool(large),
        f"Fixes that change over {_OVERSIZED_FILES} source files: {counted(worst)}.",
        "Each labels every file that it changes. Read them; if one is no bug fix, give its true "
        "type with `labeling oracle` and label with --types true.",
    )


def _identities(subject: _Subject) -> Iterator[Finding]:
    people = subject.rows(
        """select person, count(*), count(distinct lower(name)) from people
        where project = ? and not is_bot group by person order by 3 desc, 2 desc, 1"""
    )
    merged = [f"{person} ×{count}" for person, count, _ in people if count > 1]
    yield Finding(
        "merged identities",
        any(names > 5 for _, _, names in people),
        f"Identities: {sum(row[1] for row in people)}. Developers: {len(people)}. "
        f"With several identities: {counted(merged)}.",
        "Someone has over five names, so an address may be shared. Check the table `people`, and "
        "give each their own address in .mailmap.",
    )
    alike = defaultdict(list)
    for person, _, _ in people:
        if len(words := person.rpartition(" <")[0].casefold().split()) > 1:
            alike[words[0], words[-1]].append(person)
    if pairs := [" and ".join(persons) for persons in alike.values() if len(persons) > 1]:
        yield Finding(
            "separate identities",
            True,
            f"Names that differ only in the middle: {counted(pairs)}.",
            "If they are one person, join them with the setting `aliases`.",
        )


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


_CHECKS: Sequence[Callable[[_Subject], Iterator[Finding]]] = (
    _links,
    _affected_versions,
    _matching,
    _tag_dates,
    _follow_up,
    _oversized,
    _identities,
)
