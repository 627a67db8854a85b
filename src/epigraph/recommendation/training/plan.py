"""What the child process is asked to train on, and what is held out from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from epigraph.recommendation.training.forward import WINDOW
from epigraph.retrieval.chrono.quantizer import Codes

T = TypeVar("T")

BATCH = 32
PASSES = 20
LEAST_STEPS, MOST_STEPS = 300, 20_000
LEAST_CASES, WANTED_CASES, MOST_CASES = 10, 200, 2000


@dataclass(frozen=True)
class Plan:
    """`codes` has a row for every item. The first `own_items` get an embedding each as well."""

    histories: list[list[int]]
    own_items: int
    codes: Codes
    pause_tokens: int
    seed: int

    @property
    def steps(self) -> int:
        windows = sum(math.ceil(len(history) / WINDOW) for history in self.histories)
        return min(MOST_STEPS, max(LEAST_STEPS, PASSES * windows // BATCH))


def split(histories: Sequence[list[T]]) -> tuple[list[list[T]], list[tuple[list[T], T]]]:
    """What to train on, and cases to test on: what came before, and the item that came next.

    Each history gives its last item. Where there are few, each gives up to its last fifth.

    >>> split([[1, 2, 3], [4], [5, 6]])
    ([[1, 2], [5, 6]], [([1, 2], 3)])
    """
    testable = sum(len(history) > 2 for history in histories)
    most = math.ceil(WANTED_CASES / max(testable, 1))
    training, cases = [], list[tuple[list[T], T]]()
    for history in histories:
        held = max(1, min(most, len(history) // 5))
        kept = len(history) - (held if len(history) > 2 and len(cases) < MOST_CASES else 0)
        cases += [(history[:place], history[place]) for place in range(kept, len(history))]
        if kept > 1:
            training.append(history[:kept])
    return training, cases
