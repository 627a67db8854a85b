"""The gap detector: five signals, each from 0 to 1, and their weighted sum. Pure functions."""

import re
from collections.abc import Mapping, Sequence

from epigraph.learning.experience import Attempt

WEIGHTS = {
    "repeated_failures": 0.35,
    "evaluation_failed": 0.25,
    "novelty": 0.20,
    "uncertainty": 0.10,
    "user_corrections": 0.10,
}
FULLY_REPEATED = 3
_HEDGE = re.compile(
    r"\b(?:not sure|unsure|maybe|perhaps|probably|i think|i guess|do(?:n't| not) know)\b",
    re.IGNORECASE,
)


def gap_score(signals: Mapping[str, float]) -> float:
    """
    >>> gap_score({"repeated_failures": 1, "evaluation_failed": 1})
    0.6
    """
    return round(sum(WEIGHTS[name] * strength for name, strength in signals.items()), 6)


def signals_of(
    failures: Sequence[Attempt], since_passed: int, already_given: int
) -> dict[str, float]:
    """The counts are of failures whose eval passes now, and whose lesson an active carrier holds.

    One failure reaches the threshold only if the user put it right in words.
    """
    count = len(failures)
    hesitant = sum(not each.output or bool(_HEDGE.search(each.output)) for each in failures)
    return {
        "repeated_failures": min(count / FULLY_REPEATED, 1),
        "evaluation_failed": 1 - since_passed / count,
        "novelty": 1 - already_given / count,
        "uncertainty": hesitant / max(count, 2),
        # With an error, the correction is the agent's own next command.
        "user_corrections": float(any(each.lesson and not each.error for each in failures)),
    }
