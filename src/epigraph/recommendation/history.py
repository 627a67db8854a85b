"""The marks that stand, and the reading history that they make."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from epigraph.kg.change import Principal
from epigraph.kg.store import Store
from epigraph.recommendation.catalogue import Catalogue, Item


@dataclass(frozen=True)
class Mark:
    iri: NamedNode
    passage: str
    useful: bool
    by: NamedNode
    query: str | None
    project: NamedNode | None


@dataclass(frozen=True)
class History:
    """Each list is oldest first."""

    useful: Sequence[Item] = ()
    useless: Sequence[Item] = ()

    @property
    def keys(self) -> set[str]:
        return {item.key for item in (*self.useful, *self.useless)}


def standing_marks(store: Store, scope: str, passage: NamedNode | None = None) -> list[Mark]:
    """Those that the scope sees, oldest first; with a passage, only those on it."""
    rows = store.select("feedback", **({"passage": passage} if passage else {}))
    return [
        Mark(
            row["feedback"],
            row["passage"].value,
            row["useful"],
            row["by"],
            row["query"],
            row["project"],
        )
        for row in rows
        if row["project"] is None or row["project"].value == scope
    ]


def history_in(catalogue: Catalogue, scope: str) -> History:
    """An item's latest mark decides, but an agent's does not overrule the person's."""
    latest: dict[Item, Mark] = {}
    person = Principal().iri
    for mark in standing_marks(catalogue.store, scope):
        item = catalogue.heir_of(mark.passage)
        if item and (mark.by == person or latest.get(item, mark).by != person):
            latest.pop(item, None)
            latest[item] = mark
    return History(*([i for i in latest if latest[i].useful == useful] for useful in (True, False)))
