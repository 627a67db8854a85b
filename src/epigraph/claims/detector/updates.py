"""Tells a state that has changed from a contradiction, by when each claim held."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache
from typing import Literal

from epigraph.claims.detector import english
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.periods import held, without_period
from epigraph.claims.detector.wording import wording_of
from epigraph.retrieval.dates import Period

# Two notes that are closer in time than this more likely disagree than record a change.
_LONG_ENOUGH = timedelta(days=30)
_UNSTATED: Period = (None, None)

_CUE = re.compile(
    r"\b(?:now|nowadays|no longer|any ?more|these days|currently|used to|(?:moved|switched|migrated"
    r"|upgraded|changed|promoted|renamed) (?:to|from|away)|relocated|joined|became|took over|quit"
    r"|resigned|retired|(?:has|have) (?:left|stopped))\b",
    re.IGNORECASE,
)
_CHANGEABLE = re.compile(
    r"\b(?:work(?:s|ed|ing)? (?:at|for|as)|employ(?:ed|er)|job|reports? to|reported to"
    r"|C[EFOT]O|manager|director|president|head of|chair|engineer|owner|maintainer|in charge"
    r"|own(?:s|ed)|maintain(?:s|ed) the|manage[sd] the|(?:leads|led)(?! to)|assigned to"
    r"|liv(?:es?|ed|ing) (?:in|at|with)|(?:based|hosted) (?:in|at)|hosted on|address is"
    r"|(?:office|home|headquarters) (?:is|are|was|were) (?:in|at)|married|single(?=\.)"
    r"|version|(?:runs|ran) on|(?:default|main|primary) \w+ (?:is|was)"
    r"|(?:I|we|team|project|repo|repository|company|service|app) (?:(?:am|is|are) using|use[sd]?)"
    r"|(?<!\w )use|(?:uses?|used) (?-i:[A-Z])\w+|costs(?= \W?\d)|price|fee|rent|salary|status"
    r"|(?:is|are|was|were) (?:active|open|closed|blocked|paused|on hold|on schedule|in progress"
    r"|done|finished|cancell?ed|deprecated|archived|in beta))\b",
    re.IGNORECASE,
)


def later_side(pair: Pair) -> Literal["a", "b"] | None:
    """Which side speaks of a clearly later time, if either does."""
    if _follows(pair.a, pair.b):
        return "a"
    return "b" if _follows(pair.b, pair.a) else None


def is_dated(pair: Pair) -> bool:
    """Whether either text says when it held."""
    return _stated(pair.a) != _UNSTATED or _stated(pair.b) != _UNSTATED


def can_change(pair: Pair) -> bool:
    """Whether the claims are about a state, such as a job or a price, and not a lasting fact."""
    sides = pair.a, pair.b
    if any(_CUE.search(side.statement) for side in sides):
        return True
    # Two accounts of what happened stay at odds, whenever each was written.
    is_history = not is_dated(pair) and all(map(_is_past, sides))
    return not is_history and any(_CHANGEABLE.search(side.statement) for side in sides)


def timeless(pair: Pair) -> Pair:
    """Claims about different times without their dates, so that the states can be compared."""
    if not (is_dated(pair) and later_side(pair)):
        return pair
    a, b = (replace(side, statement=without_period(side.statement)) for side in (pair.a, pair.b))
    return Pair(replace(a, text=a.statement), replace(b, text=b.statement), pair.cosine)


def _follows(later: Side, earlier: Side) -> bool:
    (starts, _), (began, ended) = _stated(later), _stated(earlier)
    if _stated(later) == _stated(earlier) == _UNSTATED:
        if later.time is None or earlier.time is None:
            return False
        gap = timedelta(0) if _CUE.search(later.statement) else _LONG_ENOUGH
        return later.time - earlier.time > gap
    if _stated(later) == _UNSTATED:
        if _is_past(later) and not _CUE.search(later.statement):
            return False  # it may tell of any time before it was said
        if later.time is None:
            return ended is not None and (began is not None or _is_past(earlier))
        starts = later.time
    ended = ended or earlier.time
    return (
        starts is not None and ended is not None and ended <= starts and (began or ended) <= ended
    )


@lru_cache(maxsize=16_384)
def _stated(side: Side) -> Period:
    return held(side.statement, side.time)


def _is_past(side: Side) -> bool:
    verb = "".join(wording_of(side.statement).predicate[:1])
    return verb in ("was", "were", "had", "did") or english.is_past(verb)
