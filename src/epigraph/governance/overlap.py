"""How like an active carrier a candidate is. Pure functions; the cut-offs are in kg/."""

from collections.abc import Iterable, Set
from functools import lru_cache

from epigraph.carriers.carrier import Carrier
from epigraph.retrieval.keywords import terms

DOMAIN, TYPE, TRIGGERS, CONTENT = 0.4, 0.2, 0.2, 0.2


def jaccard(one: Set[str], other: Set[str]) -> float:
    """
    >>> jaccard({"a", "b"}, {"b", "c", "d"}), jaccard(set(), set())
    (0.25, 0.0)
    """
    return len(one & other) / len(one | other) if one or other else 0.0


def overlap(one: Carrier, other: Carrier) -> float:
    """From 0 to 1.

    >>> overlap(Carrier("a", "", "Use pnpm"), Carrier("b", "", "Run ruff"))
    0.6
    """
    triggers = ({each.casefold() for each in carrier.triggers} for carrier in (one, other))
    score = (
        DOMAIN * (one.domain.casefold() == other.domain.casefold())
        + TYPE * (one.type == other.type)
        + TRIGGERS * jaccard(*triggers)
        + CONTENT * jaccard(tokens(one.content), tokens(other.content))
    )
    return round(score, 6)


def nearest(candidate: Carrier, active: Iterable[Carrier]) -> tuple[Carrier | None, float]:
    scored = ((each, overlap(candidate, each)) for each in active)
    return max(scored, key=lambda pair: pair[1], default=(None, 0.0))


@lru_cache(maxsize=4096)
def tokens(text: str) -> frozenset[str]:
    return frozenset(terms(text))
