"""The cheap screen: which pairs of neighbouring claims are worth the model's time."""

import re
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.signals import Signal, clash_between
from epigraph.claims.detector.wording import Wording, wording_of

# A claim's opposite is worded so much like it that it is nearly always among the nearest few.
NEIGHBOURS = 8
MIN_COSINE = 0.55

# Closeness is the cosine, plus a weighted share of each claim's topics that the other has. The less
# else speaks for a pair, the closer it must be.
_TOPIC_WEIGHT = 1 / 3
_LEAST_CLOSENESS = {
    # (the words clash, the grammatical subjects match)
    (True, True): 0.8,
    (True, False): 0.93,
    (False, True): 0.93,
    (False, False): 1.05,
}

_NO_LASTING_ASSERTION = re.compile(
    r"^(?:suppose|imagine|for (?:example|instance)|examples?|e\.g|maybe|perhaps)\b"
    r"|\b(?:today|yesterday|tonight|this (?:morning|afternoon|evening))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Placed:
    """A claim in its note."""

    statement: Wording
    text: Wording
    place: frozenset[str]  # the topics of the title and the heading
    known: frozenset[str]  # every stem of the statement and the place
    asserts: bool


def worth_judging(pair: Pair) -> bool:
    """Whether two claims say different things about one subject. Symmetric, and needs no model."""
    if pair.cosine < MIN_COSINE:
        return False
    a, b = map(_placed, pair.ordered)
    comparison = Comparison(a.statement, b.statement)
    if not (a.asserts and b.asserts) or comparison.is_loose:
        return False
    if comparison.are_rivals_for_a_role:
        return a.statement.subject != b.statement.subject
    if not _share_a_subject(a, b) or comparison.why_compatible():
        return False
    if pair.a.title and pair.a.title == pair.b.title:
        # An author who sees both at once usually means two cases, which the headings name.
        return comparison.differs_only_in_clash and not comparison.clash_is(Signal.ANTONYM)
    return _are_close(a, b, pair.cosine, comparison)


def _are_close(a: _Placed, b: _Placed, cosine: float, comparison: Comparison) -> bool:
    shares = _share_known(a.text.topics, b), _share_known(b.text.topics, a)
    same_subject = comparison.is_one_swap or bool(a.statement.subject & b.statement.subject)
    if comparison.clash is None:
        closeness = cosine + _TOPIC_WEIGHT * fmean(shares)
        return closeness >= _LEAST_CLOSENESS[False, same_subject] and not _is_repeat(a.text, b.text)
    # A clash in words borrowed from the context belongs to the claim that they came from.
    if clash_between(a.text, b.text) is None:
        return False
    # A clash can be with one part of a longer claim, so only the better share counts.
    return cosine + _TOPIC_WEIGHT * max(shares) >= _LEAST_CLOSENESS[True, same_subject]


@lru_cache(maxsize=16_384)
def _placed(side: Side) -> _Placed:
    statement = wording_of(side.statement)
    place = wording_of(side.title).topics | wording_of(side.heading).topics
    asserts = not _NO_LASTING_ASSERTION.search(side.statement)
    return _Placed(
        statement, wording_of(side.text), place, place.union(statement.spellings), asserts
    )


def _share_known(topics: frozenset[str], other: _Placed) -> float:
    return len(topics & other.known) / len(topics) if topics else 1.0


def _share_a_subject(a: _Placed, b: _Placed) -> bool:
    both_ways = ((a, b), (b, a))
    # "Import from Bear" and "Import from Notion" each speak of what their own note is about.
    if all(x.statement.topics & (x.place | x.statement.subject) - y.known for x, y in both_ways):
        return False
    return all(
        _share_known(x.statement.subject, y) >= 0.5
        and _share_known(x.statement.condition, y) >= 0.5
        for x, y in both_ways
    )


def _is_repeat(a: Wording, b: Wording) -> bool:
    """One says all that the other says, and perhaps more."""
    if a.topics == b.topics:
        return a.subject == b.subject  # otherwise the roles may be swapped
    return a.topics < b.topics or b.topics < a.topics
