"""Questions about what activities did. A stage finds its unfinished work through them."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from epigraph.kg.stages import stage_name
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG


def awaiting(store: Store, stage: NamedNode) -> Iterator[NamedNode]:
    """The activities that the stage has not yet worked through."""
    marked = store.facts(EG.awaits, Literal(stage_name(stage)))
    return (activity for activity, _, _ in marked if isinstance(activity, NamedNode))


def generated(store: Store, activity: NamedNode, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "generated_by", activity=activity, kind=kind)


def retired(store: Store, activity: NamedNode, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "retired_by", activity=activity, kind=kind)


def active(store: Store, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "active_of_kind", kind=kind)


def _records(store: Store, query: str, **parameters: NamedNode) -> list[NamedNode]:
    return sorted((row["record"] for row in store.select(query, **parameters)), key=str)
