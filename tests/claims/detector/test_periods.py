from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from epigraph.claims.detector.periods import held, without_period

SAID = datetime(2025, 6, 10, tzinfo=UTC)


def day(written):
    return written and datetime.fromisoformat(written).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("In 2019, Ana worked at Acme.", "2019-01-01", "2020-01-01"),
        ("Ana worked at Acme in 2019.", "2019-01-01", "2020-01-01"),
        ("Ana has led the team since March 2021.", "2021-03-01", None),
        ("As of 2024-05-03, the plan costs $9.", "2024-05-03", None),
        ("Ana lived in Porto from 2015 to 2018.", "2015-01-01", "2019-01-01"),
        ("Ana lived in Porto from March to December 2021.", "2021-03-01", "2022-01-01"),
        ("We used Jenkins until 2020.", None, "2021-01-01"),
        ("Before 2020, we used Jenkins.", None, "2020-01-01"),
        ("Ana moved to Berlin in May 2022.", "2022-05-01", None),
        ("Ana has led the team since October.", "2024-10-01", None),
        ("Ana leads the team until October.", None, "2025-11-01"),
        ("Ana led the team until October.", None, "2024-11-01"),
    ],
)
def test_a_period_runs_to_the_first_moment_after_it(text, start, end):
    assert held(text, SAID) == (day(start), day(end))


@pytest.mark.parametrize(
    "text",
    [
        "Ana works at Acme.",
        "The deadline is 3 May 2026.",
        "The launch is in March 2026.",
        "Acme was founded in 1998.",
        "The grant runs until June 2027.",
        "The effect was seen in 2000 patients.",
        "The model uses data from 2019.",
        "Since 31 February 2020, nothing works.",
        "Prices fell from 2000 to 1500.",
    ],
)
def test_a_date_that_is_only_a_value_is_no_period(text):
    assert held(text, SAID) == (None, None)


def test_a_month_without_a_year_needs_the_time_it_was_said():
    assert held("Ana has led the team since October.", None) == (None, None)


def test_the_period_can_be_taken_out_of_the_claim():
    assert without_period("Ana lived in Porto from 2015 to 2018.") == "Ana lived in Porto."


WORDS = ["In", "since", "until", "from", "to", "2019", "2020-13-45", "May", "31", "last year", ","]


@given(st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_a_period_never_ends_before_it_starts(text):
    start, end = held(text, SAID)

    assert start is None or end is None or start < end
