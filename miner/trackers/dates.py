"""Times as trackers and spreadsheets spell them, turned into the database's spelling."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from email.utils import parsedate_to_datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from miner.common.errors import InputError
from miner.common.times import utc
from miner.project import Project

_RFC_822 = re.compile(r"(\w+, )?\d\d? [A-Za-z]{3} \d{4} \d\d:\d\d:\d\d (?!-0000)[+-]\d{4}")
_NUMERIC = re.compile(r"(\d\d?)[/.\- ]+(\d\d?)[/.\- ]+(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_DAY_AND_CLOCK = re.compile(r"(.+?)(?:,? (?:at )?|T)(\d\d?:\d\d.*)")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, ")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")


def iso(text: str) -> str:
    """A time from a REST answer, which always carries its offset."""
    moment = datetime.fromisoformat(text)
    return utc(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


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
            return self._read(text.strip())
        except (ValueError, OverflowError):
            raise InputError(
                f"{text!r} is not a date. Write it as 2024-01-31 14:05, or check date_order."
            ) from None

    def _read(self, text: str) -> datetime:
        if _RFC_822.match(text):
            with suppress(ValueError):
                return parsedate_to_datetime(text)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        if _SPREADSHEET_DAYS.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * 86400)
            return datetime(1899, 12, 30) + timedelta(seconds=seconds)
        # Days and clock times repeat, so each is parsed once: the libraries are slow.
        text = _WEEKDAY.sub("", " ".join(text.split()))
        day, clock = found.groups() if (found := _DAY_AND_CLOCK.fullmatch(text)) else (text, "0:00")
        with suppress(ValueError):
            return datetime.combine(_day(day, self.order), _clock(clock))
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
def _day(text: str, order: str) -> date:
    if found := _NUMERIC.fullmatch(text):
        if not order and int(found[1]) != int(found[2]):
            order = _evident_order([text])
            if not order:
                raise InputError(
                    f'{text!r} could have the day or the month first. Set date_order = "DMY" or '
                    '"MDY" in the settings file (--config).'
                )
        year = "%Y" if len(found[3]) == 4 else "%y"
        layout = {"MDY": f"%m %d {year}", "YMD": "%y %m %d"}.get(order, f"%d %m {year}")
        return datetime.strptime(" ".join(found.groups()), layout).date()
    with suppress(ValueError):
        return datetime.strptime(text, "%y/%b/%d" if order == "YMD" else "%d/%b/%y").date()
    return _in_any_language(text, order).date()


@lru_cache(maxsize=2**17)
def _clock(text: str) -> time:
    from dateutil import parser, tz

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            raise ValueError(name)
        return None if offset is None else tz.tzoffset(None, offset)

    # dateutil reads "GMT+2" as POSIX does, two hours west, which is not what people mean.
    return parser.parse(re.sub(r"(GMT|UTC)(?=[+-])", "", text), tzinfos=zone).timetz()


def _in_any_language(text: str, order: str) -> datetime:
    import dateparser

    if _YEAR_FIRST.match(text):
        order = "YMD"
    elif not _NUMERIC.match(text) and order != "YMD":
        order = "DMY" if text[:1].isdigit() else "MDY"
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "DATE_ORDER": order or "DMY"}
    moment: datetime | None = dateparser.parse(text, settings=settings)
    if moment is None:
        raise ValueError(text)
    return moment
