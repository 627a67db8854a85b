"""Questions about what activities did. A stage finds its unfinished work through them."""

from pyoxigraph import NamedNode

from epigraph.kg.store import Store


def unhandled(store: Store, stage: NamedNode, *kinds: NamedNode) -> list[NamedNode]:
    """The activities of these kinds that have not yet informed one of kind `stage`."""
    return [
        row["activity"]
        for kind in kinds
        for row in store.select("unhandled", kind=kind, stage=stage)
    ]


def generated(store: Store, activity: NamedNode, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "generated_by", activity=activity, kind=kind)


def retired(store: Store, activity: NamedNode, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "retired_by", activity=activity, kind=kind)


def active(store: Store, kind: NamedNode) -> list[NamedNode]:
    return _records(store, "active_of_kind", kind=kind)


def _records(store: Store, query: str, **parameters: NamedNode) -> list[NamedNode]:
    return sorted((row["record"] for row in store.select(query, **parameters)), key=str)
