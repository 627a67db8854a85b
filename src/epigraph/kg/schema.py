"""The ontology, the shapes and the shipped individuals, as this release has them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from pyoxigraph import NamedNode, Triple, parse

from epigraph.api.assets import asset
from epigraph.kg.node import Node
from epigraph.kg.terms import Description, Fact, Subject, Term, digest
from epigraph.kg.vocabulary import EG, OWL, RDF, RDFS


def facts_in(paths: Iterable[Path]) -> Iterator[Fact]:
    for path in paths:
        for quad in parse(path=path, rename_blank_nodes=True):
            assert not isinstance(quad.subject, Triple) and not isinstance(quad.object, Triple)
            yield quad.subject, quad.predicate, quad.object


def by_subject(facts: Iterable[Fact]) -> dict[Subject, Description]:
    described: dict[Subject, Description] = defaultdict(dict)
    for subject, predicate, value in facts:
        described[subject].setdefault(predicate, set()).add(value)
    return dict(described)


def facts_of(subject: Subject, description: Description) -> Iterator[Fact]:
    return ((subject, p, value) for p, values in description.items() for value in values)


class Schema:
    """`facts` is one ontology: the modules merged, without their headers and imports."""

    def __init__(self, ontology_files: list[Path], shape_files: list[Path]) -> None:
        parsed = list(facts_in(ontology_files))
        headers = {subject for subject, _, value in parsed if value == OWL.Ontology}
        self.facts = [fact for fact in parsed if fact[0] not in headers]
        self.described = by_subject(self.facts)
        self.shapes = list(facts_in(shape_files))
        self.fingerprint = digest(*(path.read_bytes() for path in ontology_files + shape_files))
        self._classes: dict[frozenset[Term], frozenset[Term]] = {}

    @cached_property
    def policy(self) -> Node:
        return Node(EG.defaultPolicy, self.described[EG.defaultPolicy])

    @cached_property
    def hierarchy(self) -> list[Fact]:
        """What SHACL reads of an ontology."""
        return [fact for fact in self.facts if fact[1] in (RDF.type, RDFS.subClassOf)]

    def types_of(self, term: Subject) -> set[Term]:
        return self.described.get(term, {}).get(RDF.type, set())

    def subproperties(self, general: NamedNode) -> set[NamedNode]:
        """The property and all that are below it."""
        below = (s for s, p, o in self.facts if (p, o) == (RDFS.subPropertyOf, general))
        return {general}.union(*(self.subproperties(s) for s in below if isinstance(s, NamedNode)))

    def classes_of(self, description: Description) -> frozenset[Term]:
        """The asserted types and their asserted superclasses, which is how SHACL sees a node."""
        types = frozenset(description.get(RDF.type, ()))
        if types not in self._classes:
            found, waiting = set(types), list(types)
            while waiting:
                if isinstance(kind := waiting.pop(), NamedNode):
                    parents = self.described.get(kind, {}).get(RDFS.subClassOf, set()) - found
                    found |= parents
                    waiting += parents
            self._classes[types] = frozenset(found)
        return self._classes[types]


@cache
def shipped_schema() -> Schema:
    def turtle(folder: str) -> list[Path]:
        return sorted(asset(folder).glob("*.ttl"))

    return Schema(turtle("ontology") + turtle("kg"), turtle("shapes"))
