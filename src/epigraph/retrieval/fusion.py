"""Puts scores from different scales on one."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray


def z_scores(
    scores: ArrayLike, least_spread: float = 1e-9, first: int | None = None
) -> NDArray[np.float64]:
    """Standardise. A missing score (NaN) becomes 0, which neither helps nor harms.

    Among few candidates any difference is a whole deviation, unless `least_spread` is larger.
    The mean and the deviation may be those of only the `first` few.

    >>> z_scores([1.0, float("nan"), 3.0]).tolist()
    [-1.0, 0.0, 1.0]
    """
    values = np.asarray(scores, np.float64)
    missing = np.isnan(values)
    known = values[:first][~missing[:first]]
    if len(known) < 2:
        return np.zeros(len(values))
    mean = known.sum() / len(known)
    known -= mean
    spread = max(math.sqrt(known @ known / len(known)), least_spread)
    return np.where(missing, 0.0, (values - mean) / spread)
