"""Keeps a `VectorGraph` in step with the rows of a large vector set."""

import threading
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from epigraph.api.progress import report
from epigraph.retrieval.vector_file import Vector
from epigraph.retrieval.vector_graph import VectorGraph, label_of

# Below this many vectors a scan is the faster.
EXACT_UP_TO = 15_000
# Rows that came or went since the last update are scanned or skipped, up to this many.
LAG = 500


class Approximate:
    """The set tells it of rows under the set's own lock. A project's rows are always scanned."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._graph: VectorGraph | None = None
        self._updating = threading.Lock()
        self._row_of: dict[int, int] = {}
        self._unlinked: dict[int, int] = {}
        self._stale: set[int] = set()
        self._scanned: set[int] = set()

    def placed(self, row: int, key: str, is_global: bool) -> None:
        if not is_global:
            self._scanned.add(row)
        elif (label := label_of(key)) not in self._row_of:
            self._row_of[label] = row
            if label in self._stale:
                self._stale.remove(label)
            else:
                self._unlinked[label] = row

    def emptied(self, row: int, key: str) -> None:
        self._scanned.discard(row)
        if self._row_of.get(label := label_of(key)) == row:
            del self._row_of[label]
            if self._unlinked.pop(label, None) is None:
                self._stale.add(label)

    @property
    def lags(self) -> bool:
        return len(self._row_of) > EXACT_UP_TO and len(self._unlinked) + len(self._stale) > LAG

    def rows_near(self, vector: Vector, limit: int) -> list[int] | None:
        """Rows among which the nearest are, or None if all must be scanned."""
        if self._graph is None or len(self._row_of) <= EXACT_UP_TO or self.lags:
            return None
        found = self._graph.search(vector, 2 * limit + len(self._stale))
        rows = (row for label in found if (row := self._row_of.get(label)) is not None)
        return list({*rows, *self._unlinked.values(), *self._scanned})

    def update(self, lock: threading.RLock, matrix: Callable[[], NDArray[np.float32]]) -> None:
        """Work in small steps, between which searches and commits go on."""
        with self._updating:
            if self.lags and self._graph is None:
                graph = VectorGraph(self._path, matrix().shape[1])
                with lock:
                    held = graph.labels()
                    self._unlinked = {k: row for k, row in self._row_of.items() if k not in held}
                    self._stale, self._graph = held - self._row_of.keys(), graph
            if not (self.lags and self._graph):
                return
            total = len(self._unlinked)
            while self._unlinked or self._stale:
                report("Indexing vectors", max(0, total - len(self._unlinked)), total)
                with lock:
                    self._graph.remove(list(self._stale))
                    self._stale.clear()
                    if labels := list(islice(self._unlinked, 200)):
                        self._graph.add(labels, matrix()[list(map(self._unlinked.pop, labels))])
                time.sleep(0.001)  # Locks are not fair.
            self._graph.save()
