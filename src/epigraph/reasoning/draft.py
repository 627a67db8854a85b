"""The graph as it would be after a change, read without writing anything."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode

from epigraph.kg.change import Change
from epigraph.kg.schema import facts_of
from epigraph.kg.store import Store
from epigraph.kg.terms import Description, Fact, Subject, Term
from epigraph.kg.vocabulary import RDF


class Draft:
    """`after` holds each node that the change touches; `before` also holds those merely read."""

    def __init__(self, store: Store, change: Change) -> None:
        self.store = store
        self.activity = change.activity
        self.before: dict[Subject, Description] = {}
        self.after: dict[Subject, Description] = {}
        self._new_pointers: dict[Term, set[Subject]] = defaultdict(set)
        for node in change.erased:
            self.stored(node)
            self.after[node] = {}
        for node, predicates in change.cleared.items():
            for predicate in predicates:
                self.put(node, predicate, set())
        for node, description in change.removed.items():
            for predicate, values in description.items():
                self.put(node, predicate, self.values(node, predicate) - values)
        for node, description in change.added.items():
            edited = self._edit(node)
            for predicate, values in description.items():
                edited[predicate] = values | edited[predicate] if predicate in edited else values
                self._index(node, values)

    def stored(self, node: Subject) -> Description:
        if (description := self.before.get(node)) is None:
            description = self.before[node] = self.store.describe(node)
        return description

    def describe(self, node: Subject) -> Description:
        description = self.after.get(node)
        return self.stored(node) if description is None else description

    def values(self, node: Subject, predicate: NamedNode) -> set[Term]:
        return self.describe(node).get(predicate, set())

    def put(self, node: Subject, predicate: NamedNode, values: set[Term]) -> None:
        if values:
            self._edit(node)[predicate] = values
            self._index(node, values)
        else:
            self._edit(node).pop(predicate, None)

    def pointing_at(self, node: Subject) -> set[Subject]:
        """Every node with an edge to this one, and perhaps some that are losing theirs."""
        stored = {subject for subject, _, _ in self.store.facts(value=node)}
        return stored.union(self._new_pointers.get(node, ()))

    def around(self, nodes: Iterable[Subject], only_types: bool = False) -> set[Fact]:
        """The nodes' facts, and those of their values."""
        facts = {fact for node in nodes for fact in facts_of(node, self.describe(node))}
        values = {value for _, _, value in facts if not isinstance(value, Literal)}
        beyond = (fact for value in values for fact in facts_of(value, self.describe(value)))
        return facts.union(fact for fact in beyond if not only_types or fact[1] == RDF.type)

    def added(self) -> Iterator[Fact]:
        return _difference(self.after, self.after, self.before)

    def removed(self) -> Iterator[Fact]:
        return _difference(self.after, self.before, self.after)

    def whole(self) -> Iterator[Fact]:
        yield from (fact for fact in self.store.facts() if fact[0] not in self.after)
        for node, description in self.after.items():
            yield from facts_of(node, description)

    def _edit(self, node: Subject) -> Description:
        if (description := self.after.get(node)) is None:
            description = self.after[node] = dict(self.stored(node))
        return description

    def _index(self, node: Subject, values: set[Term]) -> None:
        for value in values:
            if not isinstance(value, Literal):
                self._new_pointers[value].add(node)


def _difference(
    touched: dict[Subject, Description],
    left: dict[Subject, Description],
    right: dict[Subject, Description],
) -> Iterator[Fact]:
    for node in touched:
        other = right[node]
        for predicate, values in left[node].items():
            for value in values - other[predicate] if predicate in other else values:
                yield node, predicate, value
