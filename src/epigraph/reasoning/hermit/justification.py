"""Finds a minimal set of axioms that still clash, by halving."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def sufficient_prefix(items: Iterator[T], holds: Callable[[list[T]], bool]) -> list[T] | None:
    """A short start of `items` that `holds` is true of, found by doubling; None if none is.

    >>> len(sufficient_prefix(iter(range(1000)), lambda kept: 20 in kept))
    32
    """
    taken: list[T] = []
    while not holds(taken):
        if not (more := list(islice(items, max(len(taken), 8)))):
            return None
        taken += more
    return taken


def minimal_subset(items: list[T], holds: Callable[[list[T]], bool]) -> list[T]:
    """`holds` must be true of `items`, and of every superset of a list that it is true of.

    >>> minimal_subset(list(range(20)), lambda kept: 3 in kept and 11 in kept)
    [3, 11]
    """

    def needed(kept: list[T], candidates: list[T], grew: bool) -> list[T]:
        if grew and holds(kept):
            return []
        if len(candidates) <= 1:
            return candidates
        half = len(candidates) // 2
        first, second = candidates[:half], candidates[half:]
        from_second = needed(kept + first, second, grew=True)
        return needed(kept + from_second, first, grew=bool(from_second)) + from_second

    return needed([], items, grew=False)
