"""One collection's vectors in memory, searched exactly unless there are very many."""

import threading
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, repeat

import numpy as np
from numpy.typing import NDArray

from epigraph.retrieval.approximate import Approximate
from epigraph.retrieval.entries import GLOBAL
from epigraph.retrieval.nearest import Neighbours, nearest_rows, top
from epigraph.retrieval.vector_file import Vector

_NO_VECTOR = -1


class VectorSet:
    """Entries with the same text and scope share a row; the oldest of them speaks for it."""

    def __init__(self, approximate: Approximate | None = None) -> None:
        self.approximate = approximate
        self._lock = threading.RLock()
        self._rows: dict[tuple[str, str], int] = {}
        self._row_of: dict[str, int] = {}
        self._keys: list[tuple[str, str]] = []
        self._members: list[list[str]] = []
        self._waiting: dict[str, set[int]] = {}
        self._unreadable: set[int] = set()
        self._scope_numbers = {GLOBAL: 0}
        self._matrix: NDArray[np.float32] = np.zeros((0, 0), np.float32)
        # A row's scope number while it has both members and a vector.
        self._scopes = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._row_of)

    def iris(self) -> set[str]:
        with self._lock:
            return set(self._row_of)

    def add(self, iri: str, scope: str, key: str, vector: Vector | None) -> None:
        with self._lock:
            if (row := self._rows.setdefault((key, scope), len(self._keys))) == len(self._keys):
                self._keys.append((key, scope))
                self._members.append([])
            self._row_of[iri] = row
            self._members[row].append(iri)
            if vector is None:
                self._waiting.setdefault(key, set()).add(row)
            else:
                self._place(row, vector)

    def remove(self, iri: str) -> None:
        with self._lock:
            row = self._row_of.pop(iri)
            self._members[row].remove(iri)
            if not self._members[row]:
                key = self._keys[row][0]
                self._scopes[row : row + 1] = _NO_VECTOR
                self._unreadable.discard(row)
                if self.approximate:
                    self.approximate.emptied(row, key)
                self._waiting.get(key, set()).discard(row)
                if not self._waiting.get(key):
                    self._waiting.pop(key, None)

    def fill(self, vectors: Iterable[tuple[str, Vector]]) -> None:
        with self._lock:
            for key, vector in vectors:
                for row in self._waiting.pop(key, ()):
                    self._place(row, vector)

    @property
    def waiting(self) -> int:
        """How many texts have no vector yet."""
        return len(self._waiting)

    @property
    def unreadable(self) -> int:
        """How many texts the embedder cannot read."""
        return len(self._unreadable)

    def newest_waiting(self, limit: int) -> list[str]:
        """The IRI of one entry for each of some keys that have no vector."""
        with self._lock:
            newest = islice(reversed(self._waiting.values()), limit)
            return [self._members[min(rows)][0] for rows in newest]

    def twins(self, key: str, scope: str) -> list[str]:
        """The entries with this text that the scope sees, oldest first."""
        with self._lock:
            rows = (self._rows.get((key, each)) for each in dict.fromkeys([GLOBAL, scope]))
            return [iri for row in rows if row is not None for iri in self._members[row]]

    def twins_of(self, iri: str, scope: str) -> list[str]:
        with self._lock:
            return (
                self.twins(self._keys[self._row_of[iri]][0], scope) if iri in self._row_of else []
            )

    def copies_of(self, iri: str) -> list[str]:
        """The entries with its text and its scope, oldest first."""
        with self._lock:
            return list(self._members[self._row_of[iri]]) if iri in self._row_of else []

    def vector(self, iri: str) -> Vector | None:
        with self._lock:
            row = self._row_of.get(iri, len(self._scopes))
            has_one = row < len(self._scopes) and self._scopes[row] != _NO_VECTOR
            return self._matrix[row] if has_one else None

    def vectors(self, iris: Sequence[str], width: int) -> NDArray[np.float32]:
        """A row for each, of zeros where it has no vector of that width."""
        with self._lock:
            rows = np.fromiter(map(self._row_of.get, iris, repeat(-1)), np.intp, len(iris))
            if self._matrix.shape[1] != width or not width:
                return np.zeros((len(iris), width), np.float32)
            found = self._matrix.take(rows, axis=0, mode="clip")
            found[(rows < 0) | (rows >= len(self._scopes))] = 0
            return found

    def search(
        self, vector: Vector, limit: int, scope: str | None, among: Collection[str] | None = None
    ) -> list[tuple[list[str], float]]:
        """The members of the nearest rows that the scope sees; None sees every scope."""
        rows: list[int] | None = None
        with self._lock:
            if among is not None:
                rows = list({row for iri in among if (row := self._row_of.get(iri)) is not None})
            elif self.approximate:
                rows = self.approximate.rows_near(vector, limit)
            matrix, visible = self._view(scope)
        if rows is None:
            numbers = np.flatnonzero(visible)
        else:
            numbers = np.array(rows, np.intp)
            numbers = (numbers := numbers[numbers < len(visible)])[visible[numbers]]
        if not len(numbers):
            return []
        few = 4 * len(numbers) < len(matrix)
        cosines = matrix[numbers] @ vector if few else (matrix @ vector)[numbers]
        best = top(cosines, limit)
        with self._lock:
            return [
                (members, cosine)
                for row, cosine in zip(numbers[best].tolist(), cosines[best].tolist(), strict=True)
                if (members := [m for m in self._members[row] if among is None or m in among])
            ]

    def index(self) -> None:
        """Bring the approximate index up to date, if the set has one and is large enough."""
        if self.approximate:
            self.approximate.update(self._lock, lambda: self._matrix)

    def neighbours(
        self, iris: Sequence[str], limit: int, floor: float
    ) -> dict[str, Neighbours[str]]:
        """For each entry with a vector, the speakers of the nearest other rows that it meets.

        A global entry meets every scope; two projects never meet.
        """
        by_scope: dict[str, dict[str, int]] = {}
        with self._lock:
            for iri in iris:
                if self.vector(iri) is not None:
                    row = self._row_of[iri]
                    by_scope.setdefault(self._keys[row][1], {})[iri] = row
        found: dict[str, Neighbours[str]] = {}
        for scope, rows in by_scope.items():
            matrix, visible = self._view(None if scope == GLOBAL else scope)
            nearest = nearest_rows(matrix, visible, list(rows.values()), limit, floor)
            with self._lock:
                for iri, near in zip(rows, nearest, strict=True):
                    found[iri] = [(self._members[r][0], c) for r, c in near if self._members[r]]
        return found

    def _view(self, scope: str | None) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        with self._lock:
            scopes = self._scopes[: len(self._keys)]
            visible = scopes != _NO_VECTOR
            if scope is not None:
                visible &= (scopes == 0) | (scopes == self._scope_numbers.get(scope, 0))
            return self._matrix[: len(scopes)], visible

    def _place(self, row: int, vector: Vector) -> None:
        if not len(vector):
            self._unreadable.add(row)
            return
        if (held := len(self._scopes)) <= row:
            capacity = max(2 * row, 256)
            matrix = np.zeros((capacity, len(vector)), np.float32)
            matrix[:held] = self._matrix.reshape(held, len(vector))
            self._matrix = matrix
            self._scopes = np.pad(self._scopes, (0, capacity - held), constant_values=_NO_VECTOR)
        self._matrix[row] = vector
        key, scope = self._keys[row]
        if self.approximate:
            self.approximate.placed(row, key, scope == GLOBAL)
        self._scopes[row] = self._scope_numbers.setdefault(scope, len(self._scope_numbers))
