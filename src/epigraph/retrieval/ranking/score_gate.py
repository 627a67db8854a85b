"""ScoreGate: how much of a ranking is worth reading."""

from dataclasses import dataclass

import numpy as np

from epigraph.retrieval.fusion import z_scores
from epigraph.retrieval.ranking.pool import Scores
from epigraph.retrieval.ranking.relevance import Relevance

# One relevant hit is worth reading this many characters for.
WORTH_READING = 12_500
# The answer is that nothing is relevant below this chance that anything is.
ANYTHING = 0.3
# Below this chance, no more than `min_results` are returned.
HOPELESS = 0.04


@dataclass(frozen=True)
class ScoreGate:
    keep_z: float
    min_results: int
    max_results: int

    def keep(self, scores: Scores, relevance: Relevance | None) -> int:
        """How many of the scores to keep; they are in descending order.

        >>> ScoreGate(keep_z=-1, min_results=1, max_results=9).keep(np.array([5, 4, 4, -9]), None)
        3
        """
        passing = z_scores(scores, least_spread=1) >= self.keep_z
        if relevance:
            passing &= relevance.of_each * WORTH_READING >= relevance.cost
            passing &= relevance.of_any >= HOPELESS
        last = int(np.flatnonzero(passing)[-1]) + 1 if passing.any() else 0
        return min(max(last, self.min_results), self.max_results, len(scores))
