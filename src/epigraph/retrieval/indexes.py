"""Keeps the keyword index and the vectors in step with the graph, from which both derive."""

import shutil
import sqlite3
import threading
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.graph import Graph
from epigraph.retrieval.approximate import Approximate
from epigraph.retrieval.entries import COLLECTED, Collection, Entry, entry_of
from epigraph.retrieval.keywords import KeywordIndex
from epigraph.retrieval.outline import Outline
from epigraph.retrieval.profiles import Profile, profile_of
from epigraph.retrieval.stored_passages import in_records_of
from epigraph.retrieval.vector_file import Vector, VectorFile
from epigraph.retrieval.vector_set import VectorSet

_APPROXIMATE = "approximate"


class Indexes:
    """Keywords are current after each commit; `Embedding` fills the vectors in afterwards."""

    def __init__(self, folder: Path, graph: Graph) -> None:
        self._folder = folder
        self._graph = graph
        self._lock = threading.RLock()
        # Changes whenever an entry comes or goes, and with the embedder.
        self.version = 0
        try:
            self._open()
        except (sqlite3.DatabaseError, ValueError):  # What SQLite and tantivy raise on damage.
            shutil.rmtree(folder)
            self._open()
        graph.listeners.append(self._follow)

    def _open(self) -> None:
        self._folder.mkdir(exist_ok=True)
        self.file = VectorFile(self._folder / "vectors.sqlite")
        self._load_vectors()
        self.keywords = KeywordIndex(self._folder / "keywords")
        self.outline = Outline(self.file.profiles())
        whole = len(self.keywords) == len(self.outline) == len(self.passages)
        if self._lags(self._graph.revision) or not whole:
            self._catch_up()

    @property
    def passages(self) -> VectorSet:
        return self.sets[Collection.PASSAGES]

    @property
    def claims(self) -> VectorSet:
        return self.sets[Collection.CLAIMS]

    def use_embedder(self, name: str, identity: str) -> None:
        """Vectors of two embedders never mix: with a new one, every text waits again."""
        with self._lock:
            changed = identity != self.file.state.get("identity")
            if changed:
                self._drop_approximate()
            self.file.use_embedder(name, identity)
            if changed:
                self._load_vectors()

    def put_vectors(self, vectors: list[tuple[str, Vector]], identity: str) -> None:
        with self._lock:
            if identity == self.file.state.get("identity"):
                self.file.put_vectors(vectors)
                for vector_set in self.sets.values():
                    vector_set.fill(vectors)

    def purge(self) -> None:
        """Leave nothing on disk of entries that are gone. Deleting only marks them."""
        with self._graph.lock, self._lock:
            self.keywords.close()
            shutil.rmtree(self._folder / "keywords")
            self.keywords = KeywordIndex(self._folder / "keywords")
            self._catch_up()
            self.file.erase_unused()
            self._drop_approximate()
            self._load_vectors()

    def close(self) -> None:
        self.keywords.close()
        self.file.close()

    def _drop_approximate(self) -> None:
        for path in self._folder.glob(f"{_APPROXIMATE}*"):
            path.unlink()

    def _lags(self, revision: int) -> bool:
        return bool(self.file.state.get("revision", 0) != revision)

    def _load_vectors(self) -> None:
        passages = VectorSet(Approximate(self._folder / _APPROXIMATE))
        sets = {Collection.PASSAGES: passages, Collection.CLAIMS: VectorSet()}
        for collection, vector_set in sets.items():
            for entry in self.file.entries(collection):
                vector_set.add(*entry)
        self.sets = sets
        self.version += 1

    def _follow(self, draft: Draft) -> None:
        if self._lags(self._graph.revision - 1):
            return self._catch_up()
        added: dict[Collection, list[Entry]] = {collection: [] for collection in Collection}
        removed: dict[Collection, list[str]] = {collection: [] for collection in Collection}
        placed: list[tuple[Node, Entry]] = []
        for iri, facts in draft.after.items():
            if isinstance(iri, NamedNode):
                before, after = Node(iri, draft.before[iri]), Node(iri, facts)
                moved = before.facts.get(EG.line) != facts.get(EG.line)
                if moved and after.active and iri.value in self.outline:
                    placed.append((after, entry_of(after)))
                for collection in Collection if before.active != after.active else ():
                    if any(map((after if after.active else before).is_a, COLLECTED[collection])):
                        if after.active:
                            added[collection].append(entry := entry_of(after))
                            placed += [(after, entry)] * (collection == Collection.PASSAGES)
                        else:
                            removed[collection].append(iri.value)
        if added[Collection.PASSAGES] or removed[Collection.PASSAGES]:
            self.keywords.update(added[Collection.PASSAGES], removed[Collection.PASSAGES])
        return self._record(added, removed, self._profiles(placed))

    def _catch_up(self) -> None:
        store = self._graph.store
        added: dict[Collection, list[Entry]] = {}
        removed: dict[Collection, list[str]] = {}
        profiles, in_records = [], in_records_of(store)
        for collection, kinds in COLLECTED.items():
            entries: list[Entry] = []
            for node in (store.node(iri) for kind in kinds for iri in active(store, kind)):
                entries.append(entry_of(node))
                if collection == Collection.PASSAGES:
                    profiles.append(profile_of(node, entries[-1], in_records(node[EG.source])))
            held = self.sets[collection].iris()
            added[collection] = [entry for entry in entries if entry.iri not in held]
            removed[collection] = list(held.difference(entry.iri for entry in entries))
            if collection == Collection.PASSAGES:
                self.keywords.update(entries, [], afresh=True)
        self.file.drop_profiles()
        self._record(added, removed, profiles)

    def _profiles(self, placed: list[tuple[Node, Entry]]) -> list[Profile]:
        in_records = in_records_of(self._graph.store)
        return [profile_of(node, entry, in_records(node[EG.source])) for node, entry in placed]

    def _record(
        self,
        added: dict[Collection, list[Entry]],
        removed: dict[Collection, list[str]],
        profiles: list[Profile],
    ) -> None:
        with self._lock:
            self.version += any([*added.values(), *removed.values()])
            self.file.update(added, removed, profiles, self._graph.revision)
            self.outline.update(profiles, removed[Collection.PASSAGES])
            for collection, vector_set in self.sets.items():
                for iri in removed[collection]:
                    vector_set.remove(iri)
                for entry in added[collection]:
                    key = entry.key
                    vector_set.add(entry.iri, entry.scope, key, self.file.vector(key))
