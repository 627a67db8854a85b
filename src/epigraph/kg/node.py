"""One individual's facts, read as Python values."""

from dataclasses import dataclass
from typing import Any

from pyoxigraph import NamedNode

from epigraph.kg.terms import Description, to_python
from epigraph.kg.vocabulary import EG, RDF


@dataclass(frozen=True, slots=True)
class Node:
    iri: NamedNode
    facts: Description

    def __getitem__(self, predicate: NamedNode) -> Any:
        """The value of a single-valued property, or None."""
        for term in self.facts.get(predicate, ()):
            return to_python(term)
        return None

    def all(self, predicate: NamedNode) -> list[Any]:
        return [to_python(term) for term in sorted(self.facts.get(predicate, ()), key=str)]

    def is_a(self, kind: NamedNode) -> bool:
        """Whether the type is asserted."""
        return kind in self.facts.get(RDF.type, ())

    @property
    def active(self) -> bool:
        return EG.active in self.facts.get(EG.status, ())
