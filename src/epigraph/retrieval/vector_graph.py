"""An approximate index of vectors, on usearch, for when a scan of them all is slower."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from epigraph.retrieval.vector_file import Vector

CONNECTIVITY = 24
EXPANSION_ADD = 128
EXPANSION_SEARCH = 256


def label_of(key: str) -> int:
    """A number for a text's key, which unlike its row is the same after a restart."""
    return int(key[:15], 16)


class VectorGraph:
    """For one thread at a time. Vectors are rounded to bytes, so score what is found again."""

    def __init__(self, path: Path, width: int) -> None:
        from usearch.index import Index  # Few workspaces are large enough to need it.

        self._path = path
        effort: dict[str, Any] = {
            "expansion_add": EXPANSION_ADD,
            "expansion_search": EXPANSION_SEARCH,
        }
        restored = None
        if path.exists():
            with suppress(RuntimeError, ValueError):  # A damaged file is built again.
                restored = Index.restore(path, **effort)
        self._index = restored or Index(
            ndim=width, metric="cos", dtype="i8", connectivity=CONNECTIVITY, **effort
        )

    def labels(self) -> set[int]:
        return set(np.asarray(self._index.keys).tolist())

    def add(self, labels: list[int], vectors: NDArray[np.float32]) -> None:
        self._index.add(np.array(labels, np.uint64), vectors)

    def remove(self, labels: list[int]) -> None:
        self._index.remove(np.array(labels, np.uint64))

    def search(self, vector: Vector, limit: int) -> list[int]:
        found: list[int] = self._index.search(vector, limit, threads=1).keys.tolist()
        return found

    def save(self) -> None:
        self._index.save(partial := self._path.with_suffix(".partial"))
        partial.replace(self._path)
