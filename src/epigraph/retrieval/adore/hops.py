"""Signals of a second hop: how a candidate continues from a passage that has been followed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from epigraph.retrieval.adore.reformulating import RareWord
from epigraph.retrieval.outline import Item
from epigraph.retrieval.profiles import numbered
from epigraph.retrieval.ranking.candidates import Finder
from epigraph.retrieval.ranking.links import Links
from epigraph.retrieval.ranking.pool import Pool, Scores
from epigraph.retrieval.ranking.signals import Signals

_CLEARLY = 0.8


@dataclass(frozen=True)
class Lead:
    """A well-graded item. `words` are its rarest that the question lacks."""

    item: Item
    words: list[RareWord]
    strength: float


def hop_signals(pool: Pool, leads: Sequence[Lead], finder: Finder) -> Signals:
    """Each signal is that of the lead which gives it most. A topic has no second hop."""
    links = Links(pool, finder.indexes.outline, finder.sources.web)
    each = [_from(lead, pool, links) for lead in leads]
    scale = (1 - pool.question.brevity) * ~pool.turns[: pool.size]
    return {name: scale * np.max([one[name] for one in each], 0) for name in each[0]}


def likeliest_hop(signals: Signals, parts: Signals) -> int | None:
    """The row of the best among those that a lead clearly points to, or shares a rare word with."""
    bridged = np.maximum(signals["hop by link"], signals["hop by a rare word"]) >= _CLEARLY
    scores = np.asarray(sum(parts.values()))
    return int(np.where(bridged, scores, -np.inf).argmax()) if bridged.any() else None


def lift(scores: Scores, at: int, place: int) -> Scores:
    """What to add to the scores so that one of them has a place, from 1, or a better one.

    >>> lift(np.array([9.0, 7, 5, 1]), 3, place=3).round().tolist()
    [0.0, 0.0, 0.0, 4.0]
    """
    added, floor = np.zeros(len(scores)), np.sort(scores)[-min(place, len(scores))]
    added[at] = floor + 0.01 - scores[at] if scores[at] < floor else 0
    return added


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


def _shared(pool: Pool, words: list[RareWord]) -> Scores:
    numbers = numbered(word.term for word in words)
    order = np.argsort(numbers)
    weights = np.array([word.weight for word in words])[order]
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
