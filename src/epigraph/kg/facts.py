"""Which facts stand in a scope. Only those are asserted, so the graph stays consistent."""

from functools import cached_property

from pyoxigraph import NamedNode

from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.statements import Statement
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG


class Facts:
    """The active facts and clashes, as the project sees them; with None, the global ones."""

    def __init__(self, store: Store, project: NamedNode | None = None) -> None:
        nodes = map(store.node, active(store, EG.Fact))
        self.seen = {node.iri: node for node in nodes if node[EG.project] in (None, project)}
        clashes = map(store.node, active(store, EG.Clash))
        self._clashes = [c for c in clashes if self.seen.keys() >= set(c.all(EG.involves))]

    @cached_property
    def live(self) -> dict[NamedNode, Node]:
        """Those that no resolution has turned down."""
        lost = {clash[EG.loser] for clash in self._clashes}
        return {iri: fact for iri, fact in self.seen.items() if iri not in lost}

    @cached_property
    def disputes(self) -> list[list[Node]]:
        """The facts of each clash that has lost none of them."""
        involved = (clash.all(EG.involves) for clash in self._clashes)
        return [[self.live[f] for f in facts] for facts in involved if self.live.keys() >= {*facts}]

    @cached_property
    def standing(self) -> set[Statement]:
        withheld = {fact[EG.triple] for facts in self.disputes for fact in facts}
        return {fact[EG.triple] for fact in self.live.values()} - withheld
