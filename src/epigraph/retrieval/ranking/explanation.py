"""A hit's scores, for `--explain`."""

import math

from epigraph.api.results import Explanation
from epigraph.retrieval.ranking.stages import Ranking


def explanation(ranking: Ranking, at: int) -> Explanation:
    pool, row = ranking.pool, ranking.rows[at]
    parts = {name: round(float(values[at]), 3) for name, values in ranking.parts.items()}
    return {
        "bm25": _shown(pool.keywords[row] * pool.question.rarities.sum()),
        "cosine": _shown(pool.best_cosines[row]),
        "cross_encoder": None if ranking.logits is None else _shown(ranking.logits[at]),
        "first_stage": round(float(ranking.first[at]), 3),
        "parts": {n: part for n, part in sorted(parts.items(), key=lambda p: -p[1]) if part},
    }


def _shown(score: float) -> float | None:
    return None if math.isnan(score) else round(float(score), 3)
