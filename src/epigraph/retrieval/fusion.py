"""Puts scores from different scales on one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def z_scores(scores: ArrayLike) -> NDArray[np.float64]:
    """Standardise. A missing score (NaN) becomes 0, which neither helps nor harms.

    >>> z_scores([1.0, float("nan"), 3.0]).tolist()
    [-1.0, 0.0, 1.0]
    """
    values = np.asarray(scores, np.float64)
    known = values[~np.isnan(values)]
    if len(known) < 2 or (spread := known.std()) < 1e-9:
        return np.zeros(len(values))
    return np.where(np.isnan(values), 0.0, (values - known.mean()) / spread)


def fuse(*signals: Sequence[float]) -> list[float]:
    """The mean of each candidate's z-scores.

    >>> fuse([10.0, 20.0], [0.1, 0.9])
    [-1.0, 1.0]
    """
    return [float(score) for score in np.mean([z_scores(signal) for signal in signals], axis=0)]
