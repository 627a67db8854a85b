"""Settles a contradiction, and undoes that.

A resolution is about words, not about IRIs, so it also covers the same pair in a note that was
renamed, or edited around the claim.
"""

from collections.abc import Iterable

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.operations import Outcome
from epigraph.kg.change import Change
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import digest, mint
from epigraph.kg.vocabulary import EG


def words_key(claim: Node) -> str:
    return digest(claim[EG.text], claim[EG.project])[:32]


def pair_key(sides: Iterable[Node]) -> str:
    return digest(*sorted(map(words_key, sides)))[:32]


def resolution_for(store: Store, pair: str) -> Node | None:
    covering = map(store.node, store.active_subjects(EG.pair, pair))
    return next((node for node in covering if node.is_a(EG.Resolution)), None)


def apply_resolution(
    change: Change, resolution: Node, contradiction: NamedNode, sides: Iterable[Node]
) -> None:
    change.add(contradiction, {EG.settledBy: resolution.iri})
    for side in sides:
        if words_key(side) == resolution[EG.overruledWords]:
            change.add(side.iri, {EG.overruledBy: resolution.iri})


def resolve(
    store: Store,
    change: Change,
    contradiction: Node,
    outcome: Outcome,
    loser: Node | None,
    reason: str | None,
) -> NamedNode:
    if earlier := contradiction[EG.settledBy]:
        raise UsageError(
            f"It is already resolved ({store.value(earlier, EG.outcome)}). Undo that first."
        )
    pair = contradiction[EG.pair]
    decided = {EG.pair: pair, EG.outcome: outcome, EG.reason: reason}
    decided[EG.overruledWords] = words_key(loser) if loser else None
    iri = change.create(mint("resolution"), EG.Resolution, decided)
    for same in map(store.node, store.active_subjects(EG.pair, pair)):
        sides = map(store.node, same.all(EG.side))
        apply_resolution(change, Node(iri, change.added[iri]), same.iri, sides)
    return iri


def undo(store: Store, change: Change, resolution: NamedNode) -> None:
    change.retire(resolution)
    for predicate in (EG.settledBy, EG.overruledBy):
        for subject in store.subjects(predicate, resolution):
            change.remove(subject, {predicate: resolution})
