"""Which candidates a text points to: by an author's link, or by mentioning a title or alias."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from epigraph.retrieval.outline import Item, Outline
from epigraph.retrieval.ranking.pool import Pool, Scores
from epigraph.retrieval.source_facts import Web


def pointed_to(item: Item, outline: Outline, web: Web) -> tuple[set[bytes], list[str]]:
    """The titles that an item mentions, and the sources that its note links to."""
    head = item.head
    names = {name for each in item.passages for name in outline.names.within(each.words)}
    return names - {head.name}, web.targets(head.source) if head.source else []


class Links:
    def __init__(self, pool: Pool, outline: Outline, web: Web) -> None:
        self._pool = pool
        self._outline = outline
        self._web = web
        self._rows: dict[bytes | str | None, list[int]] = defaultdict(list)
        for row, head in enumerate(pool.heads[: pool.size]):
            self._rows[head.name].append(row)
            self._rows[head.source].append(row)

    def named_by_question(self) -> Scores:
        words = self._pool.question.sequence.tobytes()
        return self._marked([*self._outline.names.within(words), *self._web.aliased_in(words)])

    def from_row(self, row: int) -> Scores:
        """A note that links to many says less of each."""
        names, sources = pointed_to(self._pool.items[row], self._outline, self._web)
        linked = self._marked(sources) / math.sqrt(max(1, len(sources)))
        return np.maximum(self._marked(list(names)), linked)

    def from_any(self, rows: Sequence[int], strengths: Scores) -> Scores:
        """A link counts for both its ends, so that it lifts nothing above what it comes from."""
        scores = np.array([self.from_row(row) for row in rows]) * strengths[:, None]
        scores[range(len(rows)), rows] = scores.max(1)
        return np.asarray(scores.max(0))

    def _marked(self, targets: Sequence[bytes | str]) -> Scores:
        """The passages of one note share what points to it."""
        scores = np.zeros(self._pool.size)
        for target in targets:
            if rows := self._rows.get(target):
                scores[rows] = np.maximum(scores[rows], len(rows) ** -0.5)
        return scores
