"""Writes each search back into the graph, off the caller's path, and drops old ones."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta

from pyoxigraph import NamedNode

from epigraph.kg.change import Change, Properties
from epigraph.kg.store import Store
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG, PROV
from epigraph.reasoning.graph import Graph
from epigraph.retrieval.search import Answer
from epigraph.sources.secrets import mask

SWEEP_SECONDS = 3600


class SearchLog:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._writer = ThreadPoolExecutor(1)
        self._lock = threading.Lock()
        self._last: Future[None] | None = None
        self._next_sweep = 0.0

    def record(
        self, change: Change, query: str, mode: str, project: str | None, answer: Answer
    ) -> None:
        with self._lock:
            self._last = self._writer.submit(self._write, change, query, mode, project, answer)

    def flush(self) -> None:
        """Wait until every search so far is in the graph."""
        if last := self._last:
            last.result()

    def _write(
        self, change: Change, query: str, mode: str, project: str | None, answer: Answer
    ) -> None:
        store = self._graph.store
        change.note({EG.query: mask(query), EG.mode: mode, EG.model: answer.scored_by})
        change.note({EG.project: change.in_project(project)})
        try:
            with self._graph.lock:
                for rank, hit in enumerate(answer.hits, 1):
                    found = NamedNode(hit["id"])
                    if store.value(found, EG.status) is None:
                        return  # It found something that has since been forgotten.
                    ranked: Properties = {EG.found: found, EG.rank: rank, EG.score: hit["score"]}
                    change.generate(mint("hit", change.activity, rank), EG.Hit, ranked)
                self._sweep(change)
                self._graph.commit(change, "search")
        except Exception:
            logging.exception("A search could not be recorded")

    def _sweep(self, change: Change) -> None:
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + SWEEP_SECONDS
            kept = timedelta(days=self._graph.schema.policy[EG.searchRetentionDays])
            for row in self._graph.store.select("searches_before", until=now() - kept):
                erase_search(self._graph.store, change, row["search"])


def erase_search(store: Store, change: Change, search: NamedNode) -> None:
    for node in (search, *store.subjects(PROV.wasGeneratedBy, search)):
        change.erase(node)
