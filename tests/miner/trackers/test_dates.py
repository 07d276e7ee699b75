from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.common.errors import InputError
from miner.common.times import utc
from miner.project import Project
from miner.trackers.dates import Dates


def read(text, samples=(), **settings):
    return Dates(Project(key="P", **settings), samples)(text)


@pytest.mark.parametrize(
    "text",
    [
        "2011-10-04T15:00:00.737+0200",
        "2011-10-04 13:00",
        "2011/10/04 13:00",
        "Tue, 4 Oct 2011 15:00:00 +0200 (EET)",
        "Tue, 4 Oct 2011 13:00:00 -0000",
        "Di, 4 Okt 2011 15:00:00 +0200",
        "mar., 4 oct. 2011 15:00:00 +0200",
        "04/Oct/11 1:00 PM",
        "04/Okt/11 13:00",
        "04/oct./11 1:00 PM",
        "04-Oct-11 13:00",
        "October 4, 2011 at 1:00 PM",
        "4 Oct 2011 15:00 GMT+2",
        "4 Oct 2011 08:00 EST",
        "40820.5416666667",
    ],
)
def test_spellings_of_one_moment(text):
    assert read(text) == "2011-10-04T13:00:00Z"


@pytest.mark.parametrize(
    "text", ["yesterday", "5", "Oct 2011", "31/02/2020 10:00", "04/Oct/11 25:00"]
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        read(text)


def test_day_and_month_order_is_shown_by_the_file_or_the_setting_and_never_guessed():
    with pytest.raises(InputError, match="date_order"):
        read("01/02/2024 10:00")
    assert read("01/02/2024 10:00", ["13/02/2024"])[:10] == "2024-02-01"
    assert read("01/02/2024 10:00", ["2/13/24 9:00"])[:10] == "2024-01-02"
    assert read("01/02/24 10:00", date_order="mdy")[:10] == "2024-01-02"
    assert read("24/02/01 10:00", date_order="YMD")[:10] == "2024-02-01"
    with pytest.raises(InputError, match="day first"):
        read("01/02/2024", ["13/02/2024", "02/13/2024"])


def test_a_time_without_an_offset_is_in_the_projects_zone():
    assert read("04/Oct/11 3:00 PM", timezone="Europe/Paris") == "2011-10-04T13:00:00Z"
    assert read("04/Dec/11 3:00 PM", timezone="Europe/Paris") == "2011-12-04T14:00:00Z"


@given(
    st.datetimes(datetime(1995, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(
        [
            ("%d/%b/%y %I:%M %p", ""),
            ("%a, %d %b %Y %H:%M:00 +0000", ""),
            ("%d.%m.%Y %H:%M", "DMY"),
            ("%m/%d/%y %I:%M %p", "MDY"),
        ]
    ),
)
def test_any_moment_survives_being_spelled(moment, spelling):
    layout, order = spelling
    assert read(moment.strftime(layout), date_order=order) == utc(
        moment.replace(second=0, tzinfo=UTC)
    )
