from datetime import UTC, datetime

import pytest

from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.screen import score_needed

ACME, BIRCH = "Ana works at Acme.", "Ana works at Birch."


def side(text, said=None):
    return Side(text, text, time=said and datetime.fromisoformat(said).replace(tzinfo=UTC))


def outcome(shelf, a, b):
    (judgement,) = judge([Pair(a, b, 0.8)], shelf.nli())
    return judgement.verdict, judgement.later


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (side(ACME, "2019-03-01"), side(BIRCH, "2025-03-01")),
        (side("In 2019, Ana worked at Acme."), side("Since 2025, Ana works at Birch.")),
        (side("Ana worked at Acme until 2020."), side(BIRCH)),
        (side("In 2019, Ana worked at Acme.", "2025-06-01"), side(BIRCH, "2024-01-01")),
        (side("Ana lives in Lisbon.", "2025-03-01"), side("Ana moved to Berlin.", "2025-03-02")),
        (side("We use Jenkins.", "2025-03-01"), side("We no longer use Jenkins.", "2025-03-02")),
        (side("The plan costs $5.", "2023-01-01"), side("The plan costs $9.", "2025-01-01")),
        (
            side("The app runs on Java 8.", "2020-01-01"),
            side("The app runs on Java 21.", "2025-01-01"),
        ),
    ],
)
def test_a_state_that_differs_at_a_later_time_is_an_update(shelf, earlier, later):
    assert score_needed(Pair(earlier, later, 0.8))
    assert outcome(shelf, earlier, later) == ("update", "b")
    assert outcome(shelf, later, earlier) == ("update", "a")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (side(ACME), side(BIRCH)),
        (side(ACME, "2019-03-01"), side(BIRCH)),
        (side(ACME, "2025-03-01"), side(BIRCH, "2025-03-08")),
        (side(ACME, "2023-01-01"), side("Since 2021, Ana works at Birch.", "2025-01-01")),
        (side("In 2019, Ana lived in Porto."), side("In 2019, Ana lived in Lyon.")),
        (side("Ana was born in Porto.", "2019-03-01"), side("Ana was born in Lyon.", "2025-03-01")),
        (
            side("Salt raises blood pressure.", "2019-03-01"),
            side("Salt lowers blood pressure.", "2025-03-01"),
        ),
        (side("The repair cost $500.", "2019-03-01"), side("The repair cost $900.", "2025-03-01")),
    ],
)
def test_without_clearly_different_times_or_a_changing_state_it_is_a_contradiction(shelf, a, b):
    assert outcome(shelf, a, b) == ("contradiction", None)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (side("Ana is CTO of Acme.", "2019-03-01"), side("Ana runs Acme's wiki.", "2025-03-01")),
        (side("In 2019, Ana worked at Acme."), side("In 2021, Ana worked at Acme.")),
        (side("In 2019, the river flooded."), side("In 2021, the river did not flood.")),
    ],
)
def test_what_does_not_conflict_is_no_update_either(shelf, a, b):
    assert outcome(shelf, a, b) == ("none", None)


def test_the_spans_of_an_update_leave_out_the_dates(shelf):
    a, b = side("In 2019, Ana worked at Acme."), side("Since 2025, Ana works at Birch.")

    (judgement,) = judge([Pair(a, b, 0.8)], shelf.nli())

    assert judgement.spans == ("Acme", "Birch")
