"""What the export files of one fetch hold."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from miner.common.progress import log
from miner.trackers.model import Issue, Version


@dataclass
class Found:
    issues: list[Issue] = field(default_factory=list)
    versions: dict[Version, set[str]] = field(default_factory=lambda: defaultdict(set))
    totals: dict[Path, int] = field(default_factory=dict)  # how many each file's search matched
    last_pages: list[bool] = field(default_factory=list)  # for each page saved from Cloud
    partial_comments: int = 0

    def add_version(self, version: Version, issue_key: str = "") -> None:
        """Note a version, under the project of the issue that mentions it."""
        self.versions[version].add(issue_key.rpartition("-")[0])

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
