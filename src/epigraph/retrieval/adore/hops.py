"""Signals of a second hop: how a candidate continues from a passage that has been followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from epigraph.retrieval.outline import Item
from epigraph.retrieval.profiles import numbered
from epigraph.retrieval.ranking.candidates import Finder
from epigraph.retrieval.ranking.links import Links
from epigraph.retrieval.ranking.pool import Pool, Scores
from epigraph.retrieval.ranking.signals import Signals


@dataclass(frozen=True)
class Lead:
    """A well-graded item. `words` are its rarest that the question lacks, with their weights."""

    item: Item
    words: dict[str, float]
    strength: float


def hop_signals(pool: Pool, leads: Sequence[Lead], finder: Finder) -> Signals:
    """Each signal is that of the lead which gives it most. A topic has no second hop."""
    links = Links(pool, finder.indexes.outline, finder.sources.web)
    each = [_from(lead, pool, links) for lead in leads]
    scale = (1 - pool.question.brevity) * ~pool.turns[: pool.size]
    return {name: scale * np.max([one[name] for one in each], 0) for name in each[0]}


def _from(lead: Lead, pool: Pool, links: Links) -> Signals:
    row, size = pool.items.index(lead.item), pool.size
    rest = 3 * pool.coverage_beyond(row)[:size]
    linked, shared = links.from_row(row), _shared(pool, lead.words)
    mentions = _mentions(pool, lead.item.head.name)
    others = lead.strength * (np.arange(size) != row)
    return {
        "hop by link": 2 * others * linked,
        "hop back": 2 * others * mentions,
        "hop by a rare word": 2 * others * shared,
        "hop to the rest": others * rest,
        "hop to the rest, bridged": others * rest * np.max([linked, shared, mentions], 0),
        "hop from here": lead.strength - others,
    }


def _shared(pool: Pool, words: dict[str, float]) -> Scores:
    numbers = numbered(words)
    order = np.argsort(numbers)
    weights = np.array(list(words.values()))[order]
    shared: Scores = ((pool.count(numbers[order])[: pool.size] > 0) * weights).max(1, initial=0)
    return shared


def _mentions(pool: Pool, name: bytes) -> Scores:
    return np.array(
        [
            bool(name) and item.head.name != name and any(name in p.words for p in item.passages)
            for item in pool.items[: pool.size]
        ],
        np.float64,
    )
