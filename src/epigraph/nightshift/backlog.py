"""A stage's unfinished work. Each commit records how far it got, so the next shift goes on."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from epigraph.kg.change import Change, Principal
from epigraph.kg.history import awaiting
from epigraph.kg.vocabulary import EG
from epigraph.models.language.protocol import LanguageModel
from epigraph.retrieval.memory import Memory


class OutOfTime(Exception):
    """The shift has used the time that it was given."""


class Disturbed(Exception):
    """Another job has changed the sources, so the stage must look at the graph afresh."""


@dataclass(frozen=True)
class Night:
    """What the stages of one shift share."""

    memory: Memory
    principal: Principal
    language_model: LanguageModel | None = None
    deadline: float = float("inf")
    # How many of the language model's replies were of no use, by what it was asked for.
    unusable: Counter[str] = field(default_factory=Counter)

    def between_batches(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime
        if self.memory.pipeline.make_way():
            raise Disturbed

    def remarks(self) -> list[str]:
        return [
            f"The language model's reply was unusable for {count} {what}, so rules alone were used."
            for what, count in (+self.unusable).items()
        ]


class Backlog:
    """The items that earlier activities left for a stage, in sorted order."""

    def __init__(
        self,
        night: Night,
        stage: NamedNode,
        items_of: Callable[[NamedNode], Iterable[str]],
    ) -> None:
        self._night = night
        self._stage = stage
        store = night.memory.store
        self._activities = list(awaiting(store, stage))
        items: set[str] = set()
        for activity in self._activities:
            reached = store.select("handled_up_to", activity=activity, stage=stage)
            done = reached[0]["upTo"] if reached else ""
            items.update(item for item in items_of(activity) if item > done)
        self.items = sorted(items)

    def work_through(self, size: int) -> Iterator[tuple[Change, list[str], int]]:
        """Yields a change, its items and how many came before; commits it on the next turn.

        The first batch is always done, so that even the shortest shift gets somewhere.
        """
        for start in range(0, max(1, len(self.items)), size) if self._activities else ():
            if start:
                self._night.between_batches()
            change, items = (
                Change(self._stage, self._night.principal),
                self.items[start : start + size],
            )
            yield change, items, start
            if start + size >= len(self.items):
                change.handle(self._activities)
            else:
                change.note({EG.partlyHandled: self._activities, EG.upTo: items[-1]})
            self._night.memory.graph.commit(change)
