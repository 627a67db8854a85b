"""From a pool to a ranking: a sum of signals, then the cross-encoder on the best."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.fusion import z_scores
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.outline import Item
from epigraph.retrieval.ranking import weights
from epigraph.retrieval.ranking.pool import Pool, Scores
from epigraph.retrieval.ranking.signals import Signals

# The usual depth. A deeper ranking is standardised on these too, so that they keep their order.
RERANKED = 18
# What the cross-encoder cannot see in a passage's text, and so must not be allowed to outvote.
_BEYOND_THE_TEXT = ("link", "date", "speaker", "tells when, as asked", "answers", "hop")


@dataclass(frozen=True)
class Ranking:
    """Best first. Every array is in that order; `rows` are the places in the pool."""

    pool: Pool
    rows: list[int]
    nodes: list[Node]
    parts: Signals
    first: Scores
    scores: Scores
    logits: Scores | None = None

    @property
    def items(self) -> list[Item]:
        return [self.pool.items[row] for row in self.rows]

    def fused_with(self, logits: Scores) -> "Ranking":
        scores = weights.total("second", second_signals(self, logits))
        return replace(self, logits=logits).sorted_by(scores)

    def sorted_by(self, scores: Scores) -> "Ranking":
        order = np.argsort(-scores, kind="stable")
        return replace(
            self,
            rows=[self.rows[at] for at in order],
            nodes=[self.nodes[at] for at in order],
            parts={name: values[order] for name, values in self.parts.items()},
            first=self.first[order],
            scores=scores[order],
            logits=None if self.logits is None else self.logits[order],
        )


def first_ranking(
    pool: Pool, parts: Signals, depth: int, reader: Reader, stands: Callable[[Node], bool]
) -> Ranking:
    scores = np.asarray(sum(parts.values()))
    best = list(islice(_distinct(pool, scores, reader, stands), depth))
    rows = [row for row, _ in best]
    parts = {name: values[rows] for name, values in parts.items()}
    return Ranking(pool, rows, [node for _, node in best], parts, scores[rows], scores[rows])


def second_signals(ranking: Ranking, logits: Scores) -> Signals:
    """The two scores, standardised. Among few candidates, a small difference stays small."""
    unseen = (values for name, values in ranking.parts.items() if name.startswith(_BEYOND_THE_TEXT))
    cross = z_scores(logits, 1, RERANKED)
    return {
        "first stage": z_scores(ranking.first, 0.5, RERANKED),
        "cross-encoder": cross,
        "cross-encoder in a brief query": cross * ranking.pool.question.brevity,
        "beyond the text": np.asarray(sum(unseen)),
    }


def _distinct(
    pool: Pool, scores: Scores, reader: Reader, stands: Callable[[Node], bool]
) -> Iterator[tuple[int, Node]]:
    """A record once, by its best passage, and words that notes share once."""
    seen: set[object] = set()
    for row in np.argsort(-scores, kind="stable").tolist():
        node, head = reader.node(pool.best_passage(row)), pool.heads[row]
        same = (head.source, head.line) if head.line else node[EG.text]
        if stands(node) and same not in seen:
            seen.add(same)
            yield row, node
