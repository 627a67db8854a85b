"""The cheap screen: which pairs of neighbouring claims are worth the model's time."""

import re

from epigraph.claims.detector.classifier import fitted
from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.features import word_features
from epigraph.claims.detector.pairs import Pair
from epigraph.claims.detector.signals import Signal
from epigraph.claims.detector.updates import timeless

# A claim's opposite is worded so much like it that it is nearly always among the nearest few.
NEIGHBOURS = 8
MIN_COSINE = 0.5
# Topics. Most neighbours fall short of it, and need no more work.
_LEAST_SHARED = 2

_NO_LASTING_ASSERTION = re.compile(
    r"^(?:suppose|imagine|for (?:example|instance)|e\.g|maybe|perhaps)\b"
    r"|\bin (?:this|that|these|such) cases?\b"
    r"|\b(?:today|yesterday|tonight|this (?:morning|afternoon|evening))\b",
    re.IGNORECASE,
)


def worth_judging(pair: Pair) -> bool:
    """Whether two claims say different things about one subject. Symmetric, and needs no model."""
    comparison = candidate(pair)
    return comparison is not None and fitted("screen").chance(word_features(comparison)) > 0.5


def candidate(pair: Pair) -> Comparison | None:
    """The comparison of a pair, unless it plainly holds no conflict."""
    if pair.cosine < MIN_COSINE:
        return None
    comparison = Comparison(timeless(pair))
    topics = comparison.short.text.topics
    if len(topics & comparison.long.known) < min(_LEAST_SHARED, len(topics) / 3):
        return None
    if any(_NO_LASTING_ASSERTION.search(side.statement) for side in (pair.a, pair.b)):
        return None
    if comparison.is_repeat or _is_contrast(comparison) or comparison.why_compatible():
        return None
    return comparison


def _is_contrast(comparison: Comparison) -> bool:
    """An author who uses opposite words in one note means two cases, which the headings name."""
    a, b = comparison.pair.a, comparison.pair.b
    return bool(a.title) and a.title == b.title and comparison.clash_is(Signal.ANTONYM)
