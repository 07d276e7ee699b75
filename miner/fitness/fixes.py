"""Whether fixes are found, and whether they say which files were at fault."""

import re
from collections import Counter
from datetime import date
from posixpath import basename, dirname, splitext

from dateutil.relativedelta import relativedelta

from miner.common.fixes import MOST_FILES
from miner.common.progress import counted
from miner.fitness.subject import Finding, Subject, share
from miner.versions.coverage import FOLLOW_UP_MONTHS

_LEAST_LINKED = 0.7
_MOST_UNKNOWN_KEYS = 0.1
_MOST_WITHOUT_SOURCE = 0.05
_MOST_AUXILIARY = 0.2
_PROSE_OR_BUILD = re.compile(
    r"(?i)(\.(txt|md|rst|adoc|apt|html?|pdf|png|gif|jpg|svg|gradle)|(pom|build|changes)\.xml"
    r"|(^|/)(x?docs?|site)/.*|(^|/)(readme|license|notice|notes|change(s|log)|makefile))$"
)


def link_rate(subject: Subject) -> Finding:
    bugs, linked = subject.bugs, subject.fixes
    late = subject.rows(
        """select i.key, substr(commits_end, 1, 10)
        from issues i join projects p on p.key = i.project
        where i.project = ? and i.created > p.commits_end"""
    )
    after = sum(key in bugs for key, _ in late)
    return Finding(
        "link rate",
        len(linked) < _LEAST_LINKED * len(bugs),
        f"{share(len(linked), len(bugs))} fixed bugs are cited by a commit."
        + (f" {after} were reported after the last commit, on {late[0][1]}." if after else ""),
        "Unlinked bugs label nothing. Mine the whole history, and if commits cite issues in "
        "another form, set key_patterns.",
        round((len(bugs) - len(linked)) * subject.labels(linked) / max(len(linked), 1)),
    )


def issue_coverage(subject: Subject) -> Finding:
    unknown = subject.grouped("select issue_key, commit_hash from unknown_keys where project = ?")
    [(known,)] = subject.rows("select count(distinct issue_key) from links where project = ?")
    fixes = (filter(subject.seeming_fixes.get, commits) for commits in unknown.values())
    return Finding(
        "issue coverage",
        len(unknown) > _MOST_UNKNOWN_KEYS * (known + len(unknown)),
        f"{share(len(unknown), known + len(unknown))} cited keys are not mined issues.",
        "They count for the heuristic alone. Fetch or export all issues, of every type.",
        sum(len(subject.files_of(commits)) for commits in fixes),
    )


def unknown_source(subject: Subject) -> Finding:
    changed = subject.rows(
        """select commit_hash, path, is_source from changes where project = ?1
        and commit_hash in (select commit_hash from links where project = ?1)"""
    )
    with_source = {commit for commit, _, is_source in changed if is_source}
    paths: dict[str, set[str]] = {}
    for commit, path, _ in changed:
        if commit not in with_source:
            paths.setdefault(commit, set()).add(path)
    lost = {
        bug: set().union(*(paths.get(commit, ()) for commit in commits))
        for bug, commits in sorted(subject.fixes.items())
        if with_source.isdisjoint(commits)
    }
    kinds = Counter(
        kind for found in lost.values() for kind in sorted({_kind(path) for path in found})
    )
    maybe_code = [sum(not _PROSE_OR_BUILD.search(p) for p in found) for found in lost.values()]
    return Finding(
        "unknown source",
        sum(map(bool, maybe_code)) > _MOST_WITHOUT_SOURCE * len(subject.fixes),
        f"{share(len(lost), len(subject.fixes))} linked bugs are fixed in no known source file. "
        f"Kinds of file, × their bugs: {counted([f'{k} ×{n}' for k, n in kinds.most_common()])}. "
        f"Bugs: {counted(lost)}.",
        'They label nothing. If those are code, add them: source_paths = ["default", "*.zzz"].',
        sum(count for count in maybe_code if count <= MOST_FILES),
    )


def _kind(path: str) -> str:
    return splitext(path)[1].lower() or basename(path)


def auxiliary_files(subject: Subject) -> Finding:
    pairs = {
        (bug, path)
        for bug, commits in subject.fixes.items()
        for commit in commits - subject.sweeps.keys()
        for path in subject.auxiliary.get(commit, ())
    }
    folders = Counter(sorted(dirname(path) or "." for _, path in pairs))
    whole = len(pairs) + subject.labels(subject.fixes)
    return Finding(
        "auxiliary files",
        len(pairs) > _MOST_AUXILIARY * whole,
        f"{share(len(pairs), whole)} files that bugs' fixes change are taken for generated, "
        f"vendored or sample code. Folders: {counted(dict(folders.most_common()))}.",
        "They get no rows. If they are the product's, say so: "
        'auxiliary_paths = ["default", "!examples/"].',
        len(pairs),
    )


def oversized_fixes(subject: Subject) -> Finding:
    sweeps = subject.sweeps
    large = {
        (c, bug): sweeps[c] for bug, found in subject.fixes.items() for c in found & sweeps.keys()
    }
    worst = sorted(large, key=lambda fix: (-large[fix], fix))
    named = [f"{commit[:10]} for {bug}, {large[commit, bug]} files" for commit, bug in worst]
    return Finding(
        "oversized fixes",
        bool(large),
        f"Fixes that change over {MOST_FILES} of the product's files: {counted(named)}.",
        "Unless their edits are mostly cosmetic, they give no affected-version labels. Read them, "
        "and if they are true fixes, label with --max-files 0.",
        sum({bug: large[commit, bug] for commit, bug in reversed(worst)}.values()),
    )


def heuristic(subject: Subject) -> Finding:
    days = {when[:10] for when in subject.seeming_fixes.values()}

    def finds_any(start: str) -> bool:
        end = str(date.fromisoformat(start) + relativedelta(months=FOLLOW_UP_MONTHS))
        return any(start <= day < end for day in days)

    empty = [release.name for release in subject.complete if not finds_any(release.date)]
    missed = subject.labels(bug for name in empty for bug in subject.bugs_of[name])
    return Finding(
        "empty heuristic",
        bool(missed) or not days,
        f"Commits with a keyword, a key and a change to the product: {len(subject.seeming_fixes)}. "
        f"Complete releases with none in the six months after them: {counted(empty)}.",
        "The heuristic labels no file there. If commits call a fix something else, give "
        "--keywords; if they cite no issue, --no-require-key.",
        missed,
    )
