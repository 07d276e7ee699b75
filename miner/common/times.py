"""The one spelling of a time."""

import time
from datetime import UTC, datetime


def utc(moment: datetime) -> str:
    """As the database has it. It sorts as text."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def from_epoch(moment: int | str) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(moment or 0)))


def seconds(stored: str) -> float:
    return datetime.fromisoformat(stored).timestamp()
