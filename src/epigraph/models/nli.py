"""Natural language inference: does one statement contradict another, or follow from it?"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from epigraph.models.cache import load

CONTRADICTION = 0
ENTAILMENT = 1
NEUTRAL = 2


class Nli:
    """A cross-encoder with the three NLI labels, in whatever order it was trained with."""

    def __init__(self, name_or_folder: str, announce: Callable[[str], None]) -> None:
        self._network = load("nli", name_or_folder, announce)
        self.identity = self._network.manifest.identity

    def classify(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """Return the probabilities for each (premise, hypothesis), in order.

        The columns are `CONTRADICTION`, `ENTAILMENT` and `NEUTRAL`.
        """
        return self._network.run(pairs, self._network.manifest.query_prompt)
