"""Scores forecasts. Pure functions over (probability, outcome) pairs, both from 0 to 1."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean

from epigraph.api.operations.evaluation_results import CalibrationBin

Pairs = Sequence[tuple[float, float]]

HIT_WITHIN = 0.1
SURPRISE_FROM = 0.25
BINS = 5


def brier_score(pairs: Pairs) -> float:
    """The mean squared error; lower is better, and always saying 0.5 scores 0.25.

    >>> brier_score([(0.5, 1), (1, 1)])
    0.125
    """
    return fmean((probability - outcome) ** 2 for probability, outcome in pairs)


def miss(probability: float, outcome: float) -> float:
    """Rounded, so that 0.7 is within 0.1 of 0.8."""
    return round(abs(probability - outcome), 12)


def hit_rate(pairs: Pairs) -> float:
    return fmean(miss(*pair) <= HIT_WITHIN for pair in pairs)


def surprises(pairs: Pairs) -> list[int]:
    """The positions of the forecasts that were far off, worst first."""
    far_off = (place for place, pair in enumerate(pairs) if miss(*pair) >= SURPRISE_FROM)
    return sorted(far_off, key=lambda place: -miss(*pairs[place]))


def calibration_curve(pairs: Pairs, bins: int = BINS) -> list[CalibrationBin]:
    """Bins of equal width, without the empty ones. A value on an edge goes to the lower bin.

    >>> calibration_curve([(0.7, 1), (0.8, 0)])
    [{'predicted': 0.75, 'observed': 0.5, 'count': 2}]
    """
    edges = [step * (1 / bins) for step in range(1, bins)]
    binned: dict[int, list[tuple[float, float]]] = {}
    for pair in pairs:
        binned.setdefault(bisect_left(edges, pair[0]), []).append(pair)
    return [
        {
            "predicted": math.fsum(probability for probability, _ in held) / len(held),
            "observed": math.fsum(outcome for _, outcome in held) / len(held),
            "count": len(held),
        }
        for _, held in sorted(binned.items())
    ]
