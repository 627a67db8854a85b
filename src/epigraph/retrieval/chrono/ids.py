"""Gives passages their IDs, and finds passages by the start of an ID.

Make one for each open workspace, as `Memory.chrono`. That costs nothing until it is used::

    chrono = ChronoIds(graph, indexes, embedding)

    if chrono.is_prefix(query):                      # "t03", "t03-12", "t03-12-40", "t-12"
        iris = chrono.under(query, scope, limit=50)  # newest first; `scope` is from `scope_of`
    ids = chrono.ids({iri: time_or_none})            # {iri: "t03-12-40"}, for passages and memos

`ids` and `under` raise `ModelUnavailable` when there is no embedder. They commit when the codebooks
must first be fitted or grown, so do not call them while holding the graph's lock. Any number of
threads may call them.
"""

import threading
from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from itertools import islice

import numpy as np
from pyoxigraph import NamedNode

from epigraph.kg.change import Principal
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, RDF
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.graph import Graph
from epigraph.retrieval.chrono.codebook import (
    Codebook,
    fit_codebook,
    grow_codebook,
    stored_codebook,
)
from epigraph.retrieval.chrono.directory import Directory, bucket_at, seconds_of
from epigraph.retrieval.chrono.notation import Prefix, prefix_in, written
from epigraph.retrieval.embedding import Embedding
from epigraph.retrieval.entries import Collection, indexed_text
from epigraph.retrieval.indexes import Indexes
from epigraph.retrieval.vector_file import Vector


class ChronoIds:
    def __init__(self, graph: Graph, indexes: Indexes, embedding: Embedding) -> None:
        self._graph = graph
        self._indexes = indexes
        self._embedding = embedding
        self._lock = threading.RLock()
        self._revision = 0
        self._codebook: Codebook | None = None
        self._codebook_state: object = None
        self._grown_for: int | None = None
        self._directory = Directory(graph.store, indexes)
        graph.listeners.append(self._follow)

    def is_prefix(self, query: str) -> bool:
        return prefix_in(query) is not None

    def ids(self, times: Mapping[str, datetime | None]) -> dict[str, str]:
        """A text that the embedder cannot read has no codes, so its ID is its bucket alone."""
        codes, moment = self._codes(list(times)), now().timestamp()
        return {
            iri: written(bucket_at(seconds_of(time), moment), codes.get(iri, ()))
            for iri, time in times.items()
        }

    def under(
        self, prefix: str, scope: str, limit: int, among: Container[str] | None = None
    ) -> list[str]:
        """The current passages and memos whose IDs start so and that the scope sees."""
        if (parsed := prefix_in(prefix)) is None:
            raise ValueError(f"{prefix!r} is not the start of an ID")
        return self._listed(parsed, scope, limit, among)

    def newest(self, scope: str, limit: int) -> list[str]:
        return self._listed(Prefix(None, ()), scope, limit, None)

    def codebook(self) -> Codebook | None:
        """The present embedder's, fitted or grown if need be. None while nothing has a vector."""
        with self._lock:
            embedder = self._embedding.model().identity
            if (state := (embedder, self._revision)) != self._codebook_state:
                self._codebook = stored_codebook(self._graph.store, embedder)
                self._codebook_state, self._grown_for = state, None
            version = self._indexes.version
            if (self._codebook and self._codebook.complete) or version == self._grown_for:
                return self._codebook
            self._fit(embedder, self._codebook, Principal())
            self._codebook = stored_codebook(self._graph.store, embedder)
            self._codebook_state, self._grown_for = (embedder, self._revision), version
            return self._codebook

    def refit(self, principal: Principal) -> Codebook | None:
        """Fit a new version on all that there is now. Every passage gets new codes."""
        with self._lock:
            self._fit(self._embedding.model().identity, None, principal)
            return self.codebook()

    def _codes(self, iris: Sequence[str]) -> dict[str, list[int]]:
        codebook = self.codebook()
        vectors = self._vectors(iris)
        # What is retired, or still waits for its vector, is not in the index.
        if missing := [iri for iri in iris if iri not in vectors]:
            texts = [indexed_text(self._graph.store.node(NamedNode(iri))) for iri in missing]
            embedded = zip(missing, self._embedding.vectors(texts), strict=True)
            vectors |= {iri: vector for iri, vector in embedded if len(vector)}
        if codebook is None or not vectors:
            return {}
        codes = codebook.codes(list(vectors), np.stack(list(vectors.values())))
        return dict(zip(vectors, codes.tolist(), strict=True))

    def _listed(
        self, prefix: Prefix, scope: str, limit: int, among: Container[str] | None
    ) -> list[str]:
        with self._lock:
            found = self._directory.under(prefix, self.codebook())
        passages = self._indexes.passages
        wanted = (iri for iri in found if among is None or iri in among)
        return list(islice((iri for iri in wanted if iri in passages.twins_of(iri, scope)), limit))

    def _fit(self, embedder: str, growing: Codebook | None, principal: Principal) -> None:
        self._embedding.fill(Collection.PASSAGES)
        if not (vectors := self._vectors(list(self._indexes.passages.iris()))):
            return
        if growing:
            grow_codebook(self._graph, growing, vectors)
        else:
            fit_codebook(self._graph, principal, embedder, vectors)

    def _vectors(self, iris: Sequence[str]) -> dict[str, Vector]:
        vector = self._indexes.passages.vector
        return {iri: found for iri in iris if (found := vector(iri)) is not None}

    def _follow(self, draft: Draft) -> None:
        kinds = draft.values(draft.activity, RDF.type)
        self._revision += not kinds.isdisjoint((EG.CodebookFitting, EG.Erasure))
        if EG.Erasure in kinds:  # What was erased may come back under the same IRIs.
            self._directory = Directory(self._graph.store, self._indexes)
        self._directory.follow(draft)
