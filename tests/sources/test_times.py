from datetime import UTC, datetime

import pytest

from epigraph.sources.times import BadTime, parse_time, time_in_name


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-14T10:00:00Z",
        "2024-03-14 10:00",
        "2024-03-14 11:00:00 +0100",
        "2024/3/14 11:00 GMT+1",
        "14/03/2024 10:00",
        "Thu, 14 Mar 2024 10:00:00 GMT",
        "10:00 am on 14 March, 2024",
        "2024年3月14日10:00",
        "202403141000",
        "1710410400",
        "1710410400.0",
        "1710410400000",
        "1710410400000000000",
    ],
)
def test_usual_spellings_give_the_same_instant(written):
    assert parse_time(written) == datetime(2024, 3, 14, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("01/02/2024", "ambiguous"),
        ("13.02.24", "ambiguous"),
        ("March 14", "lacks a year"),
        ("2024-03-14 10:00 CST", "needs an offset"),
        ("45365", "too small"),
        ("2024-02-30", "not a date"),
        ("soon", "not a date"),
    ],
)
def test_what_cannot_be_known_is_not_guessed(written, fault):
    with pytest.raises(BadTime, match=fault):
        parse_time(written)


@pytest.mark.parametrize(
    "stem",
    ["2024-03-14", "2024_03_14", "Standup 2024.03.14", "202403141030 Idea", "Mar 14th, 2024"],
)
def test_daily_note_is_dated_by_its_name(stem):
    assert time_in_name(stem) == datetime(2024, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("stem", ["Plan 2024", "2024-13-45", "Invoice 120240314", "Room 12, 2024"])
def test_other_numbers_in_a_name_are_no_date(stem):
    assert time_in_name(stem) is None
