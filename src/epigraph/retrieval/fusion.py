"""Puts scores from different scales on one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def z_scores(scores: ArrayLike, least_spread: float = 1e-9) -> NDArray[np.float64]:
    """Standardise. A missing score (NaN) becomes 0, which neither helps nor harms.

    Among few candidates any difference is a whole deviation, unless `least_spread` is larger.

    >>> z_scores([1.0, float("nan"), 3.0]).tolist()
    [-1.0, 0.0, 1.0]
    """
    values = np.asarray(scores, np.float64)
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    spread = max(known.std(), least_spread)
    return np.where(np.isnan(values), 0.0, (values - known.mean()) / spread)


def fuse(
    first: Sequence[float], second: Sequence[float], least_spread: float = 1e-9
) -> list[float]:
    """The mean of each candidate's z-scores. `least_spread` is that of the second signal.

    >>> fuse([10.0, 20.0], [0.1, 0.9])
    [-1.0, 1.0]
    """
    return [float(score) for score in (z_scores(first) + z_scores(second, least_spread)) / 2]
