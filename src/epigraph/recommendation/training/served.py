"""Which trained model is served. The graph says which; its weights are a file beside it."""

import threading
from pathlib import Path
from zipfile import BadZipFile

from pyoxigraph import NamedNode

from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.recommendation.catalogue import Catalogue
from epigraph.recommendation.training.model import Model, Trained, codes_of
from epigraph.retrieval.chrono.codebook import Codebook
from epigraph.retrieval.entries import sees
from epigraph.retrieval.memory import Memory


class Served:
    def __init__(self, memory: Memory, catalogue: Catalogue) -> None:
        self._memory = memory
        self._catalogue = catalogue
        self._folder = memory.folder / "recommenders"
        self._lock = threading.Lock()
        self._loaded: tuple[object, Trained] | None = None

    def records(self) -> list[Node]:
        return list(map(self._memory.store.node, active(self._memory.store, EG.Recommender)))

    def record_for(self, codebook: Codebook, scope: str) -> Node | None:
        """A project's own model comes before the global one."""
        usable = [r for r in self.records() if r[EG.codebook] == codebook.iri and sees(scope, r)]
        return max(usable, key=lambda record: record[EG.project] is not None, default=None)

    def trained(self, codebook: Codebook, scope: str, notes: list[str]) -> Trained | None:
        if (record := self.record_for(codebook, scope)) is None:
            return None
        indexes, file = self._memory.indexes, self.file_of(record.iri)
        state = record.iri, scope, codebook, indexes.version, indexes.passages.waiting
        with self._lock:
            if not self._loaded or self._loaded[0] != state:
                try:
                    model = Model.load(file)
                except (OSError, EOFError, ValueError, KeyError, BadZipFile):
                    notes.append(f"{file} is missing or damaged, so it was not used. Train again.")
                    return None
                items = self._catalogue.seen_by(scope)
                codes = codes_of(self._catalogue, codebook, items)
                self._loaded = state, Trained(record.iri, model, items, codes)
            return self._loaded[1]

    def file_of(self, model: NamedNode) -> Path:
        return self._folder / f"{model.value.rpartition(':')[2]}.npz"

    def drop_unserved_files(self) -> None:
        with self._memory.graph.lock:
            needed = {self.file_of(record.iri) for record in self.records()}
            for file in set(self._folder.glob("*.npz")) - needed:
                file.unlink()
