"""Keeps the index entries and their vectors between runs, in SQLite."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from epigraph.retrieval.entries import Collection, Entry
from epigraph.retrieval.profiles import Profile

Vector = NDArray[np.float32]

_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS entry (collection, iri, scope, key, UNIQUE (collection, iri));
CREATE TABLE IF NOT EXISTS vector (key TEXT PRIMARY KEY, data BLOB);
CREATE TABLE IF NOT EXISTS profile (
    iri PRIMARY KEY, source, line, speaker, time, asks, name, words
);
"""


class VectorFile:
    """A vector outlives its entries, so a moved or restored note is not embedded again.

    An empty vector marks a text that the embedder cannot read.
    """

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(path, check_same_thread=False)
        self._db.executescript(_TABLES)
        self.state = dict(self._db.execute("SELECT name, value FROM state"))

    def entries(self, collection: Collection) -> Iterator[tuple[str, str, str, Vector | None]]:
        """Each entry's IRI, scope, key and vector, oldest first."""
        with self._lock:
            for iri, scope, key, data in self._db.execute(
                "SELECT iri, scope, key, data FROM entry LEFT JOIN vector USING (key)"
                " WHERE collection = ? ORDER BY entry.rowid",
                [collection],
            ):
                yield iri, scope, key, _vector(data)

    def profiles(self) -> Iterator[Profile]:
        with self._lock:
            yield from map(Profile._make, self._db.execute("SELECT * FROM profile ORDER BY rowid"))

    def vector(self, key: str) -> Vector | None:
        with self._lock:
            row = self._db.execute("SELECT data FROM vector WHERE key = ?", [key]).fetchone()
        return _vector(row and row[0])

    def update(
        self,
        added: Mapping[Collection, list[Entry]],
        removed: Mapping[Collection, list[str]],
        profiles: list[Profile],
        revision: int,
    ) -> None:
        with self._lock, self._db:
            self._db.executemany(
                "DELETE FROM entry WHERE collection = ? AND iri = ?",
                ((collection, iri) for collection, iris in removed.items() for iri in iris),
            )
            self._db.executemany(
                "INSERT INTO entry VALUES (?, ?, ?, ?)",
                ((c, e.iri, e.scope, e.key) for c, entries in added.items() for e in entries),
            )
            self._db.executemany(
                "DELETE FROM profile WHERE iri = ?", zip(removed[Collection.PASSAGES])
            )
            self._db.executemany(
                "INSERT OR REPLACE INTO profile VALUES (?,?,?,?,?,?,?,?)", profiles
            )
            self._set(revision=revision)

    def drop_profiles(self) -> None:
        with self._lock, self._db:
            self._db.execute("DELETE FROM profile")

    def put_vectors(self, vectors: Iterable[tuple[str, Vector]]) -> None:
        rows = [(key, vector.tobytes()) for key, vector in vectors]
        with self._lock, self._db:
            self._db.executemany("INSERT OR REPLACE INTO vector VALUES (?, ?)", rows)

    def use_embedder(self, name: str, identity: str) -> None:
        """Record the embedder, dropping the vectors of any other."""
        with self._lock, self._db:
            if identity != self.state.get("identity"):
                self._db.execute("DELETE FROM vector")
            self._set(embedder=name, identity=identity)

    def erase_unused(self) -> None:
        with self._lock:
            self._db.executescript(
                "DELETE FROM vector WHERE key NOT IN (SELECT key FROM entry);"
                "VACUUM; PRAGMA wal_checkpoint(TRUNCATE);"
            )

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _set(self, **values: str | int) -> None:
        self._db.executemany("INSERT OR REPLACE INTO state VALUES (?, ?)", values.items())
        self.state.update(values)


def _vector(data: bytes | None) -> Vector | None:
    return None if data is None else np.frombuffer(data, np.float32)
