"""Bringing the copy of a GitHub repository's issues up to date."""

from collections import defaultdict
from datetime import datetime, timedelta

from miner.common.progress import log, progress
from miner.common.times import utc
from miner.trackers.github.client import Client
from miner.trackers.github.issues import Record, Remark, landing
from miner.trackers.mirror import Mirror, near
from miner.trackers.model import FORMAT
from miner.trackers.recordings import NotRecordedError

_OVERLAP = timedelta(minutes=5)
_MOST_ROUNDS = 8


class Sync:
    def __init__(self, client: Client, mirror: Mirror) -> None:
        self._client, self._mirror = client, mirror

    def run(self) -> None:
        """Fetch until a look at the server shows nothing new and as many issues as are held."""
        mirror, state = self._mirror, self._mirror.state
        if mirror.outdated:  # list everything again, over the records that are held
            state.pop("issues_mark", None)
            state.pop("comments_mark", None)
            state["format"] = FORMAT
        if "landings_mark" not in state:  # its pull requests' texts were read by older rules
            state.pop("issues_mark", None)
            state["landings_mark"] = None
        milestones = self._client.all("milestones", state="all")
        mirror.learn_all(
            {f"milestone {raw['number']}": raw["title"] for raw in milestones}
            | {f"label {raw['id']}": raw["name"] for raw in self._client.all("labels")}
        )
        state["milestones"] = sorted((raw["title"].strip(), raw["state"]) for raw in milestones)
        count, listed_all = None, "issues_mark" not in state
        for _ in range(_MOST_ROUNDS):
            changes, earlier, relisting = self._changes(), count, "stale" in state
            self._issues(everything=relisting)
            self._comments()
            count, held = self._client.count(), mirror.count("issue")
            quiet, listed_all = changes == self._changes(), listed_all or relisting
            if relisting and quiet and count is not None and count == earlier:
                state["uncounted"] = held - count  # search leaves some out, such as spam
            whole = listed_all if count is None else count + state.get("uncounted", 0) == held
            if whole and quiet:
                break
            if quiet:  # No listing shows a deletion, so every issue must be listed again.
                state["stale"] = True
        if count is not None and not near(count, held):
            log.warning(
                "GitHub's search counts %d issues, and its listing gave %d, which are used.",
                count,
                held,
            )
        self._landings()
        state["end"] = True  # it has been read to the end
        mirror.save()

    def _changes(self) -> int:
        """Pull requests are left out, as no count has to agree with them."""
        return self._mirror.changes["issue"] + self._mirror.changes["comment"]

    def _issues(self, *, everything: bool) -> None:
        mirror, state = self._mirror, self._mirror.state
        unseen = mirror.ids("issue") | mirror.ids("pull") if everything else set()
        since = None if everything else self._since("issues_mark")
        with progress("GitHub issues") as advance:
            for page, reached in self._client.edited("issues", since, state="all"):
                pulls = {str(r["number"]): Record.of(r) for r in page if "pull_request" in r}
                issues = {str(r["number"]): Record.of(r) for r in page if "pull_request" not in r}
                mirror.save("pull", pulls)
                state["issues_mark"] = reached
                mirror.save("issue", issues)
                unseen -= issues.keys() | pulls.keys()
                advance(len(page))
        if everything:
            mirror.save("pull", gone=unseen)
            del state["stale"]
            mirror.save("issue", gone=unseen)

    def _comments(self) -> None:
        """List the repository's comments, then ask again where an issue counts differently."""
        mirror = self._mirror
        with progress("GitHub comments") as advance:
            for page, reached in self._client.edited(
                "issues/comments", self._since("comments_mark")
            ):
                remarks = {str(raw["id"]): Remark.of(raw) for raw in page}
                own = {id_: r for id_, r in remarks.items() if mirror.get("issue", str(r.number))}
                mirror.save("pull comment", {i: remarks[i] for i in remarks.keys() - own.keys()})
                mirror.state["comments_mark"] = reached
                mirror.save("comment", own)
                advance(len(page))
        held: dict[int, set[str]] = defaultdict(set)
        for number, _, id_, *_ in mirror.records("comment"):
            held[number].add(str(id_))
        for issue in [Record(*record) for record in mirror.records("issue")]:
            ids = held.pop(issue.number, set())
            if len(ids) != issue.comments:
                thread = self._client.all(f"issues/{issue.number}/comments")
                records = {str(raw["id"]): Remark.of(raw) for raw in thread}
                mirror.save("comment", records, gone=ids - records.keys())
        mirror.save("comment", gone=set().union(*held.values()))

    def _landings(self) -> None:
        """Only the listing of pull requests says which commit each became."""
        mirror = self._mirror
        # Whatever is merged while the pages are read has a later time than this.
        reached = mirror.state.get("issues_mark")
        try:
            with progress("GitHub pull requests") as advance:
                for page in self._client.closed_pulls(self._since("landings_mark")):
                    merged = filter(None, map(landing, page))
                    mirror.save("landing", {found.pull: found for found in merged})
                    advance(len(page))
        except NotRecordedError:
            log.warning(
                "The recording does not say which commit each pull request became, so rebased "
                "ones are not linked. Record it again to get them."
            )
        mirror.state["landings_mark"] = reached

    def _since(self, mark: str) -> str | None:
        at = self._mirror.state.get(mark)
        return utc(datetime.fromisoformat(at) - _OVERLAP) if at else None
