"""Adds versions of carriers to a change, and reads them back. Hold the graph's lock to write."""

from collections.abc import Iterable
from functools import cache

from pyoxigraph import NamedNode

from epigraph.carriers.bundles import BundledFile, add_files, files_of
from epigraph.carriers.carrier import LONGEST_NAME, Carrier, carrier_from, name_from, properties_of
from epigraph.evaluation.records import of_scope, project_of, storable, visible
from epigraph.kg.change import Change
from epigraph.kg.node import Node
from epigraph.kg.schema import shipped_schema
from epigraph.kg.store import Store
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG, PROV, RDF

_PRECEDENCE = ("shipped", "learned", "personal")
_LEARNED = "-learned"


def add_carrier(
    store: Store,
    change: Change,
    carrier: Carrier,
    *,
    active: bool = False,
    learned_from: Iterable[NamedNode] = (),
    files: Iterable[BundledFile] = (),
) -> Carrier:
    """Add the next version of its name in its scope, and return it with its `iri`.

    It is a candidate unless `active`. Forgetting any trace or eval case in `learned_from` erases
    it. A learned one whose name is that of a person's gets another. One change takes a name once.
    """
    name = name_from(storable(carrier.name))
    if carrier.origin == "learned" and is_personal(store, name, carrier.project):
        name = name[: LONGEST_NAME - len(_LEARNED)].rstrip("-") + _LEARNED
    last = next(reversed(versions(store, name, carrier.project)), None)
    version = last[EG.carrierVersion] + 1 if last else 1
    facts = {
        **properties_of(carrier),
        EG.carrierName: name,
        EG.carrierVersion: version,
        EG.status: EG.proposed,
        EG.project: change.in_project(carrier.project),
        EG.learnedFrom: learned_from,
        PROV.wasRevisionOf: last.iri if last else None,
    }
    iri = change.generate(mint("carrier", carrier.project, name, version), EG.Carrier, facts)
    add_files(change, iri, files)
    added = carrier_from(Node(iri, change.added[iri]), carrier.project)
    if active:
        activate(store, change, added)
    return added


def activate(
    store: Store, change: Change, carrier: Carrier, superseding: Iterable[NamedNode] = ()
) -> None:
    """Make a candidate active, retiring its name's active version and those it supersedes.

    The gate refuses a learned carrier that would displace a person's.
    """
    assert carrier.iri
    same_name = (v.iri for v in versions(store, carrier.name, carrier.project))
    displaced = set(filter(store.is_active, (*same_name, *superseding))) - {carrier.iri}
    change.replace(carrier.iri, {EG.status: EG.active})
    change.add(carrier.iri, {EG.displaces: displaced})
    for iri in displaced:
        change.retire(iri)


def restore(store: Store, change: Change, earlier: NamedNode) -> Carrier:
    """Make an earlier version active again, byte for byte, as the next: retired stays retired."""
    sources = store.node(earlier).all(EG.learnedFrom)
    carrier, files = read_carrier(store, earlier), files_of(store, earlier)
    return add_carrier(store, change, carrier, active=True, learned_from=sources, files=files)


def read_carrier(store: Store, iri: NamedNode) -> Carrier:
    if iri in shipped():
        return shipped()[iri]
    return carrier_from(node := store.node(iri), project_of(store, node))


def versions(store: Store, name: str, project: str | None) -> list[Node]:
    """Of that very scope, oldest first."""
    named = of_scope(store, store.subjects(EG.carrierName, name), project)
    return sorted(named, key=lambda node: node[EG.carrierVersion])


def is_personal(store: Store, name: str, project: str | None) -> bool:
    """Whether the scope sees an active carrier of that name that the person wrote."""
    seen = (node for scope in {project, None} for node in versions(store, name, scope))
    return any(node.active and node[EG.carrierOrigin] == EG.personal for node in seen)


def active_carriers(store: Store, project: str | None) -> list[Carrier]:
    """The project's own, the global and the shipped ones, one of each name."""
    wanted = (c for iri, c in shipped().items() if not store.subjects(EG.switchedOff, iri))
    return in_force([*wanted, *carriers_with(store, EG.active, project)])


def carriers_with(store: Store, status: NamedNode, project: str | None) -> list[Carrier]:
    """The stored versions that the project sees, whose status is that: EG.proposed, say."""
    nodes = (node for node in visible(store, EG.Carrier, project) if node[EG.status] == status)
    return [carrier_from(node, project if node[EG.project] else None) for node in nodes]


def in_force(carriers: Iterable[Carrier]) -> list[Carrier]:
    """One of each name: a person's before a learned one, a project's before a global one.

    Of equals the later wins, so `in_force([*active, candidate])` is the set after a promotion.
    """
    ranked = sorted(carriers, key=lambda c: (c.name, _PRECEDENCE.index(c.origin), bool(c.project)))
    return list({carrier.name: carrier for carrier in ranked}.values())


@cache
def shipped() -> dict[NamedNode, Carrier]:
    return {
        iri: carrier_from(Node(iri, facts), None)
        for iri, facts in shipped_schema().described.items()
        if isinstance(iri, NamedNode) and EG.ShippedCarrier in facts.get(RDF.type, ())
    }
