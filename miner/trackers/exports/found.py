"""What the export files of one fetch hold."""

from collections import defaultdict
from dataclasses import dataclass, field

from miner.common.errors import InputError
from miner.common.inputs import check_legible
from miner.common.progress import log
from miner.trackers.exports.github_json import SavedGitHub
from miner.trackers.model import Issue, Version

MAX_RECORD = 2**25  # characters of one issue in JSON, bytes in XML
MAX_ISSUES = 1_500_000


class NoIssues(InputError):
    """The file is whole, but is no export."""


def too_long(line: int) -> InputError:
    return InputError(
        f"near line {line}, one record is longer than the limit of {MAX_RECORD // 2**20} MiB. "
        "Check that the file is an export, or export it without descriptions."
    )


def check_count(issues: int) -> None:
    if issues >= MAX_ISSUES:
        raise InputError(
            f"the exports hold more than the limit of {MAX_ISSUES:,} records. Export less."
        )


@dataclass
class Found:
    project: str
    issues: list[Issue] = field(default_factory=list)
    # Each with the keys or ids of the projects that it is said to belong to, or "".
    versions: dict[Version, set[str]] = field(default_factory=lambda: defaultdict(set))
    project_ids: dict[str, str] = field(default_factory=dict)  # keys, by id
    records: int = 0  # of any use, so that a side file is one that adds none
    totals: dict[str, int] = field(default_factory=dict)  # how many each file's search matched
    last_pages: list[bool] = field(default_factory=list)  # for each page saved from Cloud
    partial_comments: int = 0
    faults: dict[str, str] = field(default_factory=dict)  # by key; a whole copy may follow
    github: SavedGitHub = field(default_factory=SavedGitHub)

    def add(self, issue: Issue) -> None:
        check_count(len(self.issues))
        if issue.key.rpartition("-")[0] != self.project:
            # It only shows that an issue has moved, and a whole site's dump has a million.
            issue = issue._replace(summary="", url=None, comments=())
        else:
            words = issue.type, issue.status, issue.resolution, *issue.affects, *issue.fixes
            check_legible(issue.key, *words)
        self.issues.append(issue)
        self.records += 1

    def add_version(self, version: Version, owner: str) -> None:
        self.versions[version].add(owner)
        self.records += 1

    def own_versions(self) -> list[Version]:
        """Those that may be the project's. An id that no issue explains might be its own."""
        knows_own_id = self.project in self.project_ids.values()

        def is_own(owner: str) -> bool:
            if owner.isdecimal() and owner not in self.project_ids:
                return not knows_own_id
            return self.project_ids.get(owner, owner) in ("", self.project)

        return [version for version, owners in self.versions.items() if any(map(is_own, owners))]

    def warn_of_gaps(self, distinct: int) -> None:
        if self.totals and max(self.totals.values()) > distinct:
            path = max(self.totals, key=self.totals.__getitem__)
            log.warning(
                "The export is cut short: %s is from a search that matched %d issues, and the "
                "files hold %d. Export the other pages and give them too.",
                path,
                self.totals[path],
                distinct,
            )
        if self.last_pages and not any(self.last_pages):
            log.warning(
                "The export is cut short: every saved page has a nextPageToken. Save the pages "
                "that follow and give them too."
            )
        if self.partial_comments:
            log.warning(
                "%d exported issues hold only some of their comments, so their discussion is "
                "undercounted. Fetch with --jira to get all.",
                self.partial_comments,
            )
