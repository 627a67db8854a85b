"""Judges how well each text answers a query, reading the two together."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from epigraph.models.cache import load


class Reranker:
    """A cross-encoder with one output."""

    def __init__(self, name_or_folder: str, announce: Callable[[str], None]) -> None:
        self._network = load("reranker", name_or_folder, announce)
        self.identity = self._network.manifest.identity

    def score(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """Return one logit for each text, in order; higher is more relevant."""
        pairs = [(query, text) for text in texts]
        return self._network.run(pairs, self._network.manifest.query_prompt).ravel()
