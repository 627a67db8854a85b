"""The types of records. HermiT is asked once about each kind of record, not about each record.

A kind is all that the ontology can see of one: its types, which properties it has, its edges to
the ontology's own individuals, and the same of the neighbours that a class's definition looks at.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode

from epigraph.kg.schema import Schema
from epigraph.kg.store import Store
from epigraph.kg.terms import Description, Fact, Subject, Term, mint
from epigraph.kg.vocabulary import EG, OWL, PROV, RDF, XSD
from epigraph.reasoning.literals import STAND_INS

# Each part is a property, whether it points at the record, and a value, a kind, or None for any.
Kind = frozenset[tuple[NamedNode, bool, Any]]


class Kinds:
    def __init__(self, store: Store, schema: Schema) -> None:
        self._store = store
        self._schema = schema
        self._outlines: dict[Subject, Kind] = {}
        self._interned: dict[Kind, Kind] = {}
        looked_at = _restricted_by(OWL.someValuesFrom, schema)
        inverses = {
            b
            for s, p, o in schema.facts
            for a, b in ((s, o), (o, s))
            if p == OWL.inverseOf and a in looked_at
        }
        self._outward, self._inward, self._imposing = (
            {below for p in each if isinstance(p, NamedNode) for below in schema.subproperties(p)}
            for each in (looked_at, inverses, _restricted_by(OWL.allValuesFrom, schema))
        )
        self._pointers: dict[Any, list[tuple[NamedNode, Subject]]] = defaultdict(list)
        for edge in self._inward:
            for subject, _, value in store.facts(edge):
                self._pointers[value].append((edge, subject))

    def neighbours(self, node: Subject, facts: Description) -> list[tuple[NamedNode, bool, Any]]:
        """Those that the node's kind takes in."""
        outward = [(p, False, v) for p in self._outward.intersection(facts) for v in facts[p]]
        inward = self._pointers.get(node, [])
        # A record with no status of its own is active through what depends on it.
        if EG.status not in facts and PROV.wasGeneratedBy in facts:
            pointers = self._store.facts(value=node)
            inward = inward + [
                (edge, other) for other, edge, _ in pointers if edge in self._imposing
            ]
        return outward + [(edge, True, other) for edge, other in inward]

    def affected_by(self, nodes: Iterable[Subject]) -> Iterator[Subject]:
        """The nodes, and those whose kind takes them in."""
        for node in nodes:
            yield node
            yield from (s for edge in self._outward for s, _, _ in self._store.facts(edge, node))
            facts = self._store.describe(node)
            edges = (edge for edge in facts if edge in self._inward or edge in self._imposing)
            values = (value for edge in edges for value in facts[edge])
            yield from (value for value in values if isinstance(value, NamedNode))

    def of(self, node: Subject, facts: Description) -> Kind:
        around = self.neighbours(node, facts)
        return self._outline(facts).union((p, way, self._read(other)) for p, way, other in around)

    def _read(self, node: Subject) -> Kind:
        if node not in self._outlines:
            outline = self._outline(self._store.describe(node))
            self._outlines[node] = self._interned.setdefault(outline, outline)
        return self._outlines[node]

    def _outline(self, facts: Description) -> Kind:
        parts: list[tuple[NamedNode, bool, Any]] = []
        for predicate, values in facts.items():
            for value in values:
                if isinstance(value, Literal):
                    seen: Any = STAND_INS.get(value.datatype, STAND_INS[XSD.string])
                else:
                    fixed = predicate == RDF.type or value in self._schema.described
                    seen = value if fixed else None
                parts.append((predicate, False, seen))
        return frozenset(parts)


def _restricted_by(quantifier: NamedNode, schema: Schema) -> set[Term]:
    restrictions = (each for each in schema.described.values() if quantifier in each)
    return {edge for each in restrictions for edge in each[OWL.onProperty]}


def name_of(kind: Kind) -> NamedNode:
    return mint("kind", "", *sorted(map(_spelt, kind)))


def _spelt(part: tuple[NamedNode, bool, Any]) -> str:
    predicate, inward, value = part
    return f"{predicate} {inward} {name_of(value) if isinstance(value, frozenset) else value}"


def specimen(kind: Kind, name: NamedNode) -> Iterator[Fact]:
    """An individual of just that kind."""
    for part in kind:
        predicate, inward, value = part
        other = (
            value if isinstance(value, NamedNode | Literal) else mint("kind", name, _spelt(part))
        )
        if isinstance(other, NamedNode) and inward:
            yield other, predicate, name
        else:
            yield name, predicate, other
        if isinstance(value, frozenset) and isinstance(other, NamedNode):
            yield from specimen(value, other)
