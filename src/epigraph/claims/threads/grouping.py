"""Groups linked claims into topics.

Following links alone ends in one giant component. Two groups merge only if their members are
close on average, so a topic stops growing where it would drift.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item", bound=Hashable)


@dataclass(eq=False)
class Group(Generic[Item]):
    """`total` sums the vectors of all `size` members; `joined` lists those not stored before."""

    total: NDArray[np.float32]
    size: int
    joined: list[Item]
    thread: Item | None = None


def grow_groups(
    links: Iterable[tuple[float, Item, Item]],
    first_group: Callable[[Item], Group[Item]],
    cohesion: float,
) -> list[Group[Item]]:
    """Merge along the links, strongest first. Two stored threads never merge."""
    groups: dict[Item, Group[Item]] = {}
    for _, *ends in sorted(links, key=lambda link: -link[0]):
        for end in ends:
            if end not in groups:
                groups[end] = first_group(end)
        lesser, greater = sorted(
            (groups[end] for end in ends), key=lambda group: (group.thread is not None, group.size)
        )
        if lesser is greater or lesser.thread is not None:
            continue
        if lesser.total @ greater.total >= cohesion * lesser.size * greater.size:
            greater.total = greater.total + lesser.total
            greater.size += lesser.size
            greater.joined += lesser.joined
            groups.update(dict.fromkeys(lesser.joined, greater))
    return [group for group in dict.fromkeys(groups.values()) if group.joined]
