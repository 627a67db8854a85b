import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.claims.detector.quantities import read_quantities, unmatched


def agree(a, b):
    (first,), _ = read_quantities(a)
    (second,), _ = read_quantities(b)
    assert first.measure == second.measure
    return not unmatched([first], [second])


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("2.5 metres", "250 cm"),
        ("two hours", "120 min"),
        ("1 GB", "1,024 MB"),
        ("$5k", "5,000 dollars"),
        ("10 percent", "10%"),
        ("100 requests per minute", "6,000 requests an hour"),
        ("about 100 jobs", "104 jobs"),
        ("more than 10 members", "14 members"),
        ("5 to 9 days", "one week"),
        ("March 14th", "14 March"),
        ("in March", "14 March"),
    ],
)
def test_one_quantity_written_two_ways_agrees(a, b):
    assert agree(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("100 jobs", "101 jobs"),
        ("30 seconds", "30 minutes"),
        ("under 10 kg", "14 kg"),
        ("Friday", "Monday"),
        ("14 March", "28 March"),
        ("2025-03-14", "2025-03-28"),
        ("9:30", "10:00"),
        ("v1.2.3", "1.2.4"),
    ],
)
def test_different_values_disagree(a, b):
    assert not agree(a, b)


@pytest.mark.parametrize("text", ["one of the stations", "IPv6 and SHA-256", "May be empty"])
def test_words_that_only_look_like_figures_are_left_alone(text):
    assert read_quantities(text) == ((), text)


@settings(derandomize=True, max_examples=100)
@given(st.integers(1, 10_000))
def test_hours_agree_with_their_minutes_and_not_with_twice_as_many(hours):
    assert agree(f"{hours} hours", f"{hours * 60:,} minutes")
    assert not agree(f"{hours} hours", f"{hours * 120:,} minutes")
