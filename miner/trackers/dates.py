"""Times as trackers and spreadsheets spell them, turned into the database's spelling."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from miner.common.errors import InputError
from miner.common.times import utc
from miner.project import Project

_NUMERIC = re.compile(r"(\d\d?)[/.\- ]+(\d\d?)[/.\- ]+(\d{4}|\d\d)(?![\d:])")
_DAY_AND_CLOCK = re.compile(r"(?:[^\W\d]+\.?, )?(.+?)(?:(?:,? (?:at )?|T)(\d\d?:\d\d[^(]*).*)?")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")
# Jira's own layouts, which spare most files the slow dateparser.
_CLOCKS = ("%H:%M:%S %z", "%I:%M %p", "%H:%M", "%H:%M:%S", "%I:%M:%S %p")
_DAYS = {
    "DMY": ("%d %b %Y", "%d %b %y", "%d %m %Y", "%d %m %y"),
    "MDY": ("%d %b %Y", "%d %b %y", "%m %d %Y", "%m %d %y"),
    "YMD": ("%y %b %d", "%d %b %Y", "%y %m %d", "%Y %m %d"),
}


def iso(text: str) -> str:
    """A time from a REST answer, which always carries its offset."""
    moment = datetime.fromisoformat(text)
    return utc(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def is_numeric(text: str) -> bool:
    """As 01/02/24 is, which takes the rest of its file to read."""
    return bool(_NUMERIC.match(text))


class Dates:
    """Reads the times of one file. `samples` settle whether the day or the month comes first."""

    def __init__(self, project: Project, samples: Iterable[str] = (), otherwise: str = "") -> None:
        self._zone = UTC if project.timezone == "UTC" else ZoneInfo(project.timezone)
        self.order = project.date_order.upper() or _evident_order(samples) or otherwise

    def __call__(self, text: str) -> str:
        moment = self._moment(text)
        return utc(moment if moment.tzinfo else moment.replace(tzinfo=self._zone))

    def day(self, text: str) -> str:
        """A calendar day, which no time zone may move."""
        return self._moment(text).date().isoformat()

    def _moment(self, text: str) -> datetime:
        try:
            return self._read(" ".join(text.split()))
        except (ValueError, OverflowError):
            raise InputError(
                f"{text!r} is not a date. Write it as 2024-01-31 14:05, or check date_order."
            ) from None

    def _read(self, text: str) -> datetime:
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if _SPREADSHEET_DAYS.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            return datetime(1899, 12, 30) + timedelta(seconds=seconds)
        # Days and clock times repeat, so each is parsed once.
        if not (found := _DAY_AND_CLOCK.fullmatch(text)):
            raise ValueError(text)
        with suppress(ValueError):
            day, clock = _day(found[1], self.order), _clock((found[2] or "0:00").strip())
            return datetime.combine(day, clock.timetz())
        return _in_any_language(text, self.order)


def _evident_order(samples: Iterable[str]) -> str:
    shown: dict[str, str] = {}
    for text in samples:
        if found := _NUMERIC.match(text):
            if int(found[1]) > 12:
                shown.setdefault("DMY", text)
            elif int(found[2]) > 12:
                shown.setdefault("MDY", text)
    if len(shown) > 1:
        raise InputError(
            f"{shown['DMY']!r} has the day first and {shown['MDY']!r} the month. Export the file "
            "again, so that one date_order fits all of it."
        )
    return next(iter(shown), "")


@lru_cache(maxsize=2**15)
def _day(text: str, order: str) -> datetime:
    order = order or _evident_order([text])
    if not order and (found := _NUMERIC.fullmatch(text)) and int(found[1]) != int(found[2]):
        raise InputError(
            f'{text!r} could have the day or the month first. Set date_order = "DMY" or "MDY" in '
            "the settings file (--config)."
        )
    parts = re.sub(r"[/.\- ]+", " ", text)
    return _laid_out(parts, _DAYS[order or "DMY"]) or _in_any_language(text, order)


@lru_cache(maxsize=2**17)
def _clock(text: str) -> datetime:
    return _laid_out(text, _CLOCKS) or _in_any_language(f"1 Jan 2000 {text}", "DMY")


def _laid_out(text: str, layouts: Iterable[str]) -> datetime | None:
    for layout in layouts:
        with suppress(ValueError):
            return datetime.strptime(text, layout)
    return None


def _in_any_language(text: str, order: str) -> datetime:
    import dateparser

    if re.match(r"\d{4}\D", text):
        order = "YMD"
    elif not _NUMERIC.match(text) and order != "YMD":
        order = "DMY" if text[:1].isdigit() else "MDY"
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": order or "DMY"}
    moment: datetime | None = dateparser.parse(text, settings=settings)
    if moment is None:
        raise ValueError(text)
    return moment
