"""The cheap screen: which pairs of neighbouring claims are worth the model's time."""

import re

from epigraph.claims.detector.classifier import fitted
from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.features import reading_features, word_features
from epigraph.claims.detector.pairs import Pair
from epigraph.claims.detector.signals import Signal, clash_between
from epigraph.claims.detector.updates import timeless

# A claim's opposite is worded so much like it that it is nearly always among the nearest few.
NEIGHBOURS = 8
MIN_COSINE = 0.5
# Topics. Most neighbours fall short of it, and need no more work.
_LEAST_SHARED = 2
_LITTLE_SIGN = 0.25
_NEARLY_SURE = 0.85
_CERTAIN = reading_features([1.0, 0.0, 0.0], 1.0)

_NO_LASTING_ASSERTION = re.compile(
    r"^(?:suppose|imagine|for (?:example|instance)|e\.g|maybe|perhaps)\b"
    r"|\bin (?:this|that|these|such) cases?\b"
    r"|\b(?:today|yesterday|tonight|this (?:morning|afternoon|evening))\b",
    re.IGNORECASE,
)


def score_needed(pair: Pair) -> float | None:
    """The score above which two neighbours are reported, or None if they are not worth judging.

    Where their words give little sign of a conflict, the judge must be nearly sure.
    """
    if (comparison := candidate(pair)) is None:
        return None
    words = word_features(comparison)
    if (chance := fitted("screen").chance(words)) <= _LITTLE_SIGN:
        return None
    needed = 0.5 if chance > 0.5 else _NEARLY_SURE
    # A surer reading never lowers the score, so this is the most that the model could give.
    return needed if fitted("judge").chance(words | _CERTAIN) > needed else None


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
    if comparison.is_repeat or _is_contrast(comparison) or _clash_is_borrowed(comparison):
        return None
    return None if comparison.why_compatible() else comparison


def _is_contrast(comparison: Comparison) -> bool:
    """An author who sees both at once means two cases, unless the claims are much alike."""
    a, b = comparison.pair.a, comparison.pair.b
    # The records of one file share its name, but neither an author nor headings.
    if not a.title or a.title != b.title or a.heading == b.heading:
        return False
    own = (one.statement.topics - other.statement.topics for one, other in comparison.both_ways)
    return comparison.clash_is(Signal.ANTONYM) or min(map(len, own)) > 1


def _clash_is_borrowed(comparison: Comparison) -> bool:
    """A clash in words taken from the context belongs to the claim that they came from."""
    long, short = comparison.long, comparison.short
    leans = any(side.text != side.statement for side in comparison.pair.ordered)
    return leans and bool(comparison.clash) and clash_between(long.text, short.text) is None
