"""Seeded storms. TRACKER_SEEDS=1000 runs more of them."""

import os
from random import Random

import pytest

from fixtures.standin import CUT, DROP, Reply, StandIn, issue
from fixtures.standin.records import comments, number
from miner.common.errors import TrackerError
from miner.trackers.jira import sync
from miner.trackers.mirror import Mirror

FAULTS = [
    Reply("Slow down", 429, {"Retry-After": "30"}),
    Reply("Slow down", 429),
    *(Reply("Trouble", status) for status in (500, 502, 503, 504)),
    DROP,
    CUT,
]


class Killed(BaseException):
    pass


class Storm:
    def __init__(self, random, tracker):
        self.random, self.records, self.github = random, tracker.records, tracker.kind == "github"
        self.fault_rate = random.choice([0, 0.1, 0.3, 0.6])
        self.next_number = 100
        self.edits_left = 0

    def before(self, request):
        # People edit while the first pages are read, and then stop, so that there is one answer.
        paging = "comment" in request.query.get("fields", "") or request.path.endswith("t/issues")
        if paging and self.edits_left:
            self.edits_left -= 1
            self.change()
            # No client can see a deletion after its last count, so that is never the last change.
            if "updated >=" in request.query.get("jql", ""):
                self.change(keeping_count=True)
        return self.random.choice(FAULTS) if self.random.random() < self.fault_rate else None

    def change(self, keeping_count=False):
        own = [key for key in self.records.issues if key.startswith("P-")]
        key = self.random.choice(own)
        self.next_number += 1
        deeds = ["edit", "comment", "add", "delete", "move in", "move out"]
        match self.random.choice(deeds[: 2 if keeping_count else 4 if self.github else 6]):
            case "edit":
                self.records.edit(key, summary=f"Edit {self.next_number}")
            case "comment":
                self.records.comment(key, f"voice{self.next_number}")
            case "add":
                self.records.add(issue(f"P-{self.next_number}"))
            case "delete" if len(own) > 3:
                self.records.delete(key)
            case "move in":
                self.records.add(issue(f"Q-{self.next_number}"))
                self.records.move(f"Q-{self.next_number}", f"P-{self.next_number}")
            case "move out" if len(own) > 3:
                self.records.move(key, f"Q-{self.next_number}")


def on_server(tracker):
    return {
        number(raw): (raw["fields"]["summary"], len(comments(raw)))
        for key, raw in tracker.records.issues.items()
        if key.startswith("P-")
    }


def in_database(fetch):
    rows = fetch.sql(
        "select key, summary, (select count(*) from comments where issue_key = key) from issues"
    )
    return {int(key.lstrip("#P-")): (summary, count) for key, summary, count in rows}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRACKER_SEEDS", "15"))))
def test_a_storm_ends_with_the_servers_issues_or_an_error_and_nothing_lost(
    seed, fetch, monkeypatch, record_property
):
    random = Random(seed)
    issues = [
        issue(f"P-{n}", comments=random.randrange(4)) for n in random.sample(range(1, 60), 16)
    ]
    kind = ("server", "cloud", "github")[seed % 3]
    monkeypatch.setattr(sync, "PAGE_SIZE", random.choice([6, 500]))  # with lanes, and without
    save, saves_left = Mirror.save, [0]

    def save_or_die(*args, **kwargs):
        saves_left[0] -= 1
        if saves_left[0] == 0:
            raise Killed
        save(*args, **kwargs)

    monkeypatch.setattr(Mirror, "save", save_or_die)
    with StandIn(issues, kind=kind, cap=random.randint(2, 8)) as tracker:
        storm = Storm(random, tracker)
        tracker.embedded, tracker.before = 2, storm.before
        tracker.shorten = lambda size: random.choice([size, size, random.randint(1, size)])
        for _ in range(3):
            earlier = fetch.rows()
            storm.edits_left = random.randrange(4)
            saves_left[0] = random.choice([0, random.randint(1, 12)])
            try:
                fetch(tracker)
            except (Killed, TrackerError) as error:
                assert fetch.rows() == earlier
                record_property("outcome", type(error).__name__)
            else:
                assert in_database(fetch) == on_server(tracker)
                record_property("outcome", "exact")
            with tracker.lock:
                for _ in range(random.randrange(4)):
                    storm.change()

        storm.fault_rate = storm.edits_left = saves_left[0] = 0
        fetch(tracker)
        assert in_database(fetch) == on_server(tracker)
        tracker.cap, tracker.embedded, tracker.shorten = None, None, lambda size: size
        assert fetch.rows() == fetch.afresh(tracker)
