"""Decides whether an export answers as the original model does."""

import numpy as np
from numpy.typing import NDArray

from epigraph.models.manifest import Role

_PAIRS = [
    ("The backup job runs every night at two.", "Backups are made once a week, on Sundays."),
    ("Use pnpm to install the dependencies of this project.", "The project has dependencies."),
    ("how long do elephants live", "African elephants live for 60 to 70 years in the wild."),
    ("A woman is slicing an onion.", "The committee postponed its vote on the budget."),
    ("Vitamin D did not reduce fractures in the trial (n = 2,578).", "Vitamin D protects bones."),
    ("Hey, good to see you! How was the trip?", "It was great, thanks. We got back on Friday."),
    ("Der Zug fährt um acht Uhr ab.", "列车八点出发。Поезд отправляется в восемь."),
    ("cache eviction", "`LRUCache.put()` drops the least recently used key when it is full."),
]
_PARAGRAPH = " ".join(text for pair in _PAIRS for text in pair)
# Longer than most models' limit, so that truncation and the last positions are checked too.
_PAIRS.append(("when do backups run", " ".join([_PARAGRAPH] * 3)))

MIN_MEAN_COSINE = 0.99
MAX_MEAN_LOGIT_ERROR = 0.25
MAX_MEAN_PROBABILITY_ERROR = 0.05


def samples(role: Role) -> list[str] | list[tuple[str, str]]:
    return [text for pair in _PAIRS for text in pair] if role == "embedder" else _PAIRS


def agrees(role: Role, actual: NDArray[np.float32], expected: NDArray[np.float32]) -> bool:
    if role == "embedder":
        return bool((actual * expected).sum(axis=1).mean() >= MIN_MEAN_COSINE)
    limit = MAX_MEAN_LOGIT_ERROR if role == "reranker" else MAX_MEAN_PROBABILITY_ERROR
    return bool(np.abs(actual - expected).max(axis=1).mean() <= limit)
