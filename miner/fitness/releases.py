"""Whether the studied releases have the right tags and dates, and enough data after them."""

from datetime import date

from miner.common.progress import counted
from miner.fitness.subject import Finding, Subject, share
from miner.versions.dating import GRACE
from miner.versions.names import parse
from miner.versions.releases import Release

_EARLY_TAG_DAYS = 60


def unmatched_tags(subject: Subject) -> Finding:
    taken = {release.tag for release in subject.releases}
    lines = {release.line for release in subject.releases}
    tags = subject.rows("select name, committed from tags where project = ? order by name")
    spare = {name: when for name, when in tags if name not in taken}
    final = [
        name
        for name, when in spare.items()
        if (found := parse(name))
        and (found[1].is_final and len(found[1].numbers) > 1)
        and not lines & {found[1].major_minor, str(found[1].numbers[0])}
        and when <= subject.coverage.end
    ]
    return Finding(
        "unmatched tags",
        bool(final) or not subject.releases,
        f"Releases: {len(subject.releases)}. Tags that are none: {len(spare)}. Like a line of "
        f"their own, but taken for another module's or era's: {counted(final)}.",
        "If they are the product's, add their prefix to the setting `tag_prefixes`, or map tags "
        "or commits with the setting `tags`.",
    )


def tag_dates(subject: Subject) -> Finding:
    studied = [release for release in subject.releases if release.studied]
    days = {release.name: release.date for release in subject.releases}
    doubts = [(r, doubt) for r in studied if (doubt := _doubt(r, days.get(r.previous or "", "")))]
    dated = share(sum(bool(release.tracker_date) for release in studied), len(studied))
    return Finding(
        "tag date",
        bool(doubts),
        f"The tracker dates {dated} studied releases. In doubt: "
        f"{counted([doubt for _, doubt in doubts])}.",
        "Map a wrong tag to another, or to a commit, with the setting `tags`; correct a date in "
        "the tracker.",
        sum(_at_stake(subject, release) for release, _ in doubts),
    )


def _doubt(release: Release, previous_day: str) -> str:
    last = release.tag_committed[:10]
    if release.strays:
        return f"{release.tag} ends on {last}, in commits that are left out: {release.strays}"
    if release.tracker_date:
        end = release.date if release.date != release.tracker_date else min(last, release.date)
        late = (date.fromisoformat(end) - date.fromisoformat(release.tracker_date)).days
        if not -_EARLY_TAG_DAYS <= late <= GRACE.days:
            when = "after" if late > 0 else "before"
            return f"{release.tag} ends on {end}, {abs(late)} days {when} the tracker's date"
    if release.opens_line and release.date <= previous_day:
        return f"{release.name} is dated {release.date}, no later than {release.previous}"
    return ""


def _at_stake(subject: Subject, release: Release) -> int:
    """The labels of the fixes that were made between the dates that a release could have."""
    days = [release.date, release.tracker_date or release.date]
    days += [] if release.strays else [min(release.tag_committed[:10], release.date)]
    between = (c for c, when in subject.seeming_fixes.items() if min(days) <= when < max(days))
    return sum(len(subject.files_of([commit])) for commit in between) + release.strays


def follow_up(subject: Subject) -> Finding:
    [(issues, commits)] = subject.rows("select issues_end, commits_end from projects where key = ?")
    short = [r.name for r in subject.releases if r.studied and r not in subject.complete]
    text, apart = f"The commits end on {commits[:10]}.", 0
    if start := subject.coverage.start:
        apart = abs((date.fromisoformat(issues[:10]) - date.fromisoformat(commits[:10])).days)
        text = f"The issues end on {issues[:10]} and start on {start[:10]}. {text}"
    # With git alone there is no newer data to fetch: the latest releases are simply young.
    is_short = bool(short) and (subject.project.has_tracker or not subject.complete)
    return Finding(
        "follow-up",
        is_short or apart > 365,
        f"{text} Studied releases that they do not cover for six months: {counted(short)}.",
        "Such releases are marked incomplete and kept out of studies, and those just before the "
        "end miss bugs that are yet to be found. Fetch all issues, and newer data.",
        subject.labels(bug for name in short for bug in subject.bugs_of[name]),
    )
