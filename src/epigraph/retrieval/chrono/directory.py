"""Every current passage's codes and time in memory, so that a prefix is found without a scan."""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime

import numpy as np
from pyoxigraph import NamedNode

from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.draft import Draft
from epigraph.reasoning.graph import Graph
from epigraph.retrieval.chrono.codebook import Codebook
from epigraph.retrieval.chrono.notation import Prefix
from epigraph.retrieval.chrono.quantizer import LEVELS
from epigraph.retrieval.hits import time_bucket
from epigraph.retrieval.indexes import Indexes

_NO_CODES = [-1] * LEVELS


def bucket_at(time: datetime | None, moment: datetime) -> int:
    return time_bucket((moment - time).total_seconds() / 86400 if time else None)


class Directory:
    """It is brought up to date when it is asked, and reads only the passages that are new."""

    def __init__(self, graph: Graph, indexes: Indexes) -> None:
        self._store = graph.store
        self._indexes = indexes
        self._redatings = 0
        self._state: object = None
        self._codebook: NamedNode | None = None
        self._codes: dict[str, list[int]] = {}
        # A passage's own time, or the source whose time it shares. That one changes with edits.
        self._dating: dict[str, datetime | NamedNode | None] = {}
        self._newest_first: list[tuple[str, datetime | None]] = []
        self._table = np.zeros((0, LEVELS), np.int64)
        graph.listeners.append(self._follow)

    def under(self, prefix: Prefix, codebook: Codebook | None) -> Iterator[str]:
        state = codebook, self._indexes.version, self._indexes.passages.waiting, self._redatings
        if state != self._state:
            self._catch_up(codebook)
            self._state = state
        entries, moment = self._newest_first, now()
        start, stop = 0, len(entries)
        if prefix.bucket is not None:
            start, stop = (
                bisect_left(entries, bucket, key=lambda entry: bucket_at(entry[1], moment))
                for bucket in (prefix.bucket, prefix.bucket + 1)
            )
        same = self._table[start:stop, : len(prefix.codes)] == prefix.codes
        return (entries[start + row][0] for row in np.flatnonzero(same.all(axis=1)))

    def _catch_up(self, codebook: Codebook | None) -> None:
        passages = self._indexes.passages
        iris = sorted(passages.iris())
        if (version := codebook.iri if codebook else None) != self._codebook:
            self._codebook, self._codes = version, {}
        uncoded = (iri for iri in iris if iri not in self._codes)
        vectors = {iri: vector for iri in uncoded if (vector := passages.vector(iri)) is not None}
        if codebook and vectors:
            codes = codebook.codes(list(vectors), np.stack(list(vectors.values())))
            self._codes.update(zip(vectors, codes.tolist(), strict=True))
        self._dating = {iri: self._dating.get(iri) or self._dated_by(iri) for iri in iris}
        sources = {each for each in self._dating.values() if isinstance(each, NamedNode)}
        times: dict[object, datetime | None] = {s: self._store.value(s, EG.time) for s in sources}
        entries = [
            (iri, times[each] if isinstance(each, NamedNode) else each)
            for iri, each in self._dating.items()
        ]
        entries.sort(key=lambda entry: -entry[1].timestamp() if entry[1] else np.inf)
        table = [self._codes.get(iri, _NO_CODES) for iri, _ in entries]
        self._newest_first, self._table = entries, np.array(table, np.int64).reshape(-1, LEVELS)

    def _dated_by(self, iri: str) -> datetime | NamedNode | None:
        passage, value = NamedNode(iri), self._store.value
        dating: datetime | NamedNode | None = value(passage, EG.time) or value(passage, EG.source)
        return dating

    def _follow(self, draft: Draft) -> None:
        self._redatings += any(
            before and before.get(EG.time) != after.get(EG.time)
            for node, after in draft.after.items()
            for before in [draft.before[node]]
        )
