"""Search: keywords fused with vectors, then the cross-encoder on the best of them."""

import math
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from pyoxigraph import NamedNode

from epigraph.api.errors import ModelUnavailable
from epigraph.api.operations.search import Mode
from epigraph.api.results import Hit
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.models.shelf import ENGLISH_ONLY, Shelf
from epigraph.retrieval.as_of import standing_at
from epigraph.retrieval.embedding import Embedding
from epigraph.retrieval.entries import indexed_text, scope_of, sees
from epigraph.retrieval.fusion import fuse
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.indexes import Indexes
from epigraph.retrieval.keywords import terms
from epigraph.retrieval.marks import Marker, below_what_overrules_them
from epigraph.retrieval.stored_passages import holds_records
from epigraph.retrieval.vector_file import Vector
from epigraph.sources.language import is_english

POOL = 100
COSINE_NOISE = 0.03
RERANKED: dict[Mode, int] = {"fast": 0, "hybrid": 20, "rerank": 60}

Ranking = list[tuple[Node, float]]


@dataclass
class Answer:
    hits: list[Hit] = field(default_factory=list)
    scored_by: list[str] = field(default_factory=lambda: ["bm25"])
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Searcher:
    store: Store
    indexes: Indexes
    embedding: Embedding
    shelf: Shelf

    def search(
        self, query: str, mode: Mode, top_k: int, project: str | None, as_of: datetime | None
    ) -> Answer:
        answer, reader = Answer(), Reader(self.store)
        if not (self.indexes.passages or as_of):
            answer.notes.append("The workspace is empty. Run `epigraph ingest FOLDER` first.")
            return answer
        among, scope = standing_at(self.store, as_of) if as_of else None, scope_of(project)
        depth = max(top_k, RERANKED[mode])
        pool = max(POOL, 3 * depth)
        while True:
            scores = self._first_stage(query, pool, scope, among, answer)
            ranking = list(islice(_distinct(scores, reader, among or ()), depth))
            if len(ranking) == depth or len(scores) < pool:
                break
            pool *= 4  # A few long records filled the pool.
        if RERANKED[mode] and ranking:
            ranking = self._rerank(query, ranking, answer)
        marker = Marker(reader, self.indexes.claims, scope, among)
        for node, score in ranking[:top_k]:
            hit = reader.hit(node, score, among.get(node.iri.value) if among else None)
            answer.hits.append({**hit, "marks": marker.marks(node)})
        answer.hits = below_what_overrules_them(answer.hits)
        if not all(node.active for node, _ in ranking[:top_k]):
            answer.notes.append("Some hits are from earlier versions, since edited or removed.")
        answer.scored_by = list(dict.fromkeys(answer.scored_by))
        answer.notes = list(dict.fromkeys(answer.notes))
        return answer

    def _first_stage(
        self, query: str, pool: int, scope: str, among: Collection[str] | None, answer: Answer
    ) -> dict[str, float]:
        bm25 = self.indexes.keywords.search(query, pool, scope, among)
        try:
            embedder = self.embedding.model()
        except ModelUnavailable as error:
            answer.notes.append(f"There is no embedder, so only keywords were matched. {error}")
            return bm25
        if not self.embedding.can_read(query):
            answer.notes.append("The embedder reads only English, so only keywords were matched.")
            return bm25
        passages = self.indexes.passages
        if passages.waiting:
            answer.notes.append(f"{passages.waiting} passages are found by keyword only, so far.")
        answer.scored_by.append(self.embedding.name)
        vector = embedder.embed_query(query)
        nearest = passages.search(vector, pool, scope, among)
        cosines = {iri: cosine for members, cosine in nearest for iri in members}
        for iri in bm25.keys() - cosines.keys():
            other = passages.vector(iri)
            cosines[iri] = math.nan if other is None else float(other @ vector)
        below_pool = min(bm25.values()) if len(bm25) == pool else 0.0
        past = self._past_cosines(among, scope, vector) if among else {}
        cosines |= past
        bm25 |= dict.fromkeys(past, math.nan)
        fused = fuse(
            [bm25.get(iri, below_pool) for iri in cosines], list(cosines.values()), COSINE_NOISE
        )
        return dict(zip(cosines, fused, strict=True))

    def _past_cosines(self, among: Collection[str], scope: str, vector: Vector) -> dict[str, float]:
        """What is retired has left both indexes, so it is matched by meaning alone."""

        def still_said(node: Node) -> bool:
            twins = self.store.active_subjects(EG.text, node[EG.text])
            return any(twin.value in among for twin in twins)

        retired = set(among) - self.indexes.passages.iris()
        nodes = (self.store.node(NamedNode(iri)) for iri in retired)
        texts = {
            node.iri.value: indexed_text(node)
            for node in nodes
            if sees(scope, node) and not still_said(node)
        }
        vectors = zip(texts, self.embedding.vectors(list(texts.values())), strict=True)
        return {iri: float(other @ vector) for iri, other in vectors if len(other)}

    def _rerank(self, query: str, ranking: Ranking, answer: Answer) -> Ranking:
        texts = [indexed_text(node) for node, _ in ranking]
        try:
            second = self._cross_encoded(query, texts, answer)
        except ModelUnavailable as error:
            answer.notes.append(f"There is no reranker, so hits were scored lexically. {error}")
            answer.scored_by.append("lexical")
            wanted = set(terms(query))
            second = [float(len(wanted.intersection(terms(text)))) for text in texts]
        fused = fuse([score for _, score in ranking], second)
        return sorted(zip((n for n, _ in ranking), fused, strict=True), key=lambda hit: -hit[1])

    def _cross_encoded(self, query: str, texts: list[str], answer: Answer) -> list[float]:
        name = self.shelf.settings.reranker
        readable = texts
        if name in ENGLISH_ONLY:
            readable = list(filter(is_english, texts)) if is_english(query) else []
        if len(readable) < len(texts):
            answer.notes.append("The reranker reads only English; other text was not reranked.")
        scores: dict[str, float] = {}
        if readable:
            scores.update(zip(readable, self.shelf.reranker().score(query, readable), strict=True))
            answer.scored_by.append(name)
        return [scores.get(text, math.nan) for text in texts]


def _distinct(
    scores: dict[str, float], reader: Reader, past: Container[str]
) -> Iterator[tuple[Node, float]]:
    """Best first: a record once, by its best passage, and words that notes share once."""
    seen: set[object] = set()
    for iri in sorted(scores, key=lambda iri: (-scores[iri], iri)):
        node = reader.node(iri)
        path = reader.in_context(node)[EG.path]
        same = (path, node[EG.line]) if holds_records(path) else node[EG.text]
        if (node.active or iri in past) and same not in seen:
            seen.add(same)
            yield node, scores[iri]
