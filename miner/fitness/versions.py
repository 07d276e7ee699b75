"""Whether the versions that bugs list lead to studied releases."""

from collections import Counter
from collections.abc import Callable

from miner.common.progress import counted
from miner.fitness.subject import Finding, Subject, share
from miner.versions.names import parse

_LEAST_SHARE = 0.7
_MOST_LOST = 0.02  # of the labels


def affected_versions(subject: Subject) -> Finding:
    bugs, listed = subject.bugs, subject.listed
    usable = sum(any(map(subject.release_of.get, versions)) for versions in listed.values())
    labels = subject.labels(bugs - listed.keys())
    return Finding(
        "affected versions",
        usable < _LEAST_SHARE * len(bugs) and bool(labels or not usable),
        f"{share(usable, len(bugs))} fixed bugs list a version that matches a tag; "
        f"{len(bugs) - len(listed)} list none.",
        "The others give no affected-version labels. Use --labels traced, or --estimate.",
        labels,
    )


def unstudied_versions(subject: Subject) -> Finding:
    tagged = set().union(*(subject.bugs_of[release.name] for release in subject.releases))
    lost = tagged.difference(*(subject.bugs_of[r.name] for r in subject.releases if r.studied))
    return Finding(
        "unstudied versions",
        len(lost) > (1 - _LEAST_SHARE) * len(tagged),
        f"{share(len(lost), len(tagged))} bugs with a matched version list only releases that are "
        "not studied, such as patches.",
        "Count them for their line's first release with --affected line, or use --labels traced.",
        subject.labels(lost),
    )


def unmatched_versions(subject: Subject) -> Finding:
    return _untagged(
        subject,
        lambda name: name in subject.release_of or not parse(name),
        "unmatched versions",
        "Versions that match no tag",
        "Fetch the missing tags, or map them with the setting `tags`; see `miner releases`.",
    )


def component_versions(subject: Subject) -> Finding:
    return _untagged(
        subject,
        lambda name: name not in subject.release_of and bool(parse(name)),
        "component versions",
        "Versions of a component",
        "They label nothing. To count one as a release, map it to that release's tag with the "
        "setting `tags`.",
    )


def _untagged(
    subject: Subject, is_meant: Callable[[str], bool], check: str, what: str, remedy: str
) -> Finding:
    """A bug is lost if none of its versions has a tag."""
    lost = {
        bug: meant
        for bug, versions in subject.listed.items()
        if not any(map(subject.release_of.get, versions))
        and (meant := list(filter(is_meant, versions)))
    }
    counts = Counter(sorted(name for names in lost.values() for name in names))
    labels = subject.labels(lost)
    return Finding(
        check,
        labels > _MOST_LOST * subject.labels(subject.listed),
        f"{what}, × the fixed bugs that list no better: "
        f"{counted([f'{name} ×{count}' for name, count in counts.most_common()])}.",
        remedy,
        labels,
    )


def unlisted_releases(subject: Subject) -> Finding:
    sizes = {r.name: subject.labels(subject.bugs_of[r.name]) for r in subject.complete}
    empty = [name for name, size in sizes.items() if not size]
    return Finding(
        "unlisted releases",
        bool(empty),
        f"Complete, studied releases that no linked bug lists: {counted(empty)}.",
        "No file of theirs has an affected-version label. Use --labels traced, or leave them out "
        "with --release.",
        round(len(empty) * sum(sizes.values()) / max(len(sizes) - len(empty), 1)),
    )
