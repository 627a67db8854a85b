"""The shipped ontology and the user's, loaded as one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pyoxigraph import Literal, NamedNode

from epigraph.kg.statements import facts_in_text
from epigraph.kg.terms import Fact, Subject
from epigraph.kg.vocabulary import EG, RDF, RESERVED
from epigraph.reasoning.hermit.owlapi import (
    factory,
    iri,
    iri_of,
    java_set,
    load,
    module_extractor,
    ontology_of,
    owl,
)
from epigraph.reasoning.hermit.reasoner import new_hermit


@cache
def _shipped(document: bytes) -> Any:
    return load(document)


@cache
def _kinds() -> list[Any]:
    return list(owl("owlapi.model.EntityType").values())


class Session:
    def __init__(self, shipped: bytes, own: bytes) -> None:
        self.shipped = _shipped(shipped)
        self.ontology = load(shipped + own)
        self._warm: Any = None
        self._warm_for: set[Any] = set()
        # The classes that were defined after the warm reasoner was built, in terms that it knows.
        self.definitions: dict[Any, Any] = {}

    def own_logic(self, terms: Iterable[Any] = ()) -> Any:
        """The user's axioms, and of ours only those that bear on them or on these terms.

        Ours name individuals, and with any such axiom HermiT reads every assertion for each test.
        """
        axioms = self.own_axioms()
        signature = java_set(ontology_of(axioms).getSignature())
        signature.addAll(list(terms))
        if not (module := module_of(self.shipped, signature)).isEmpty():
            named = ontology_of(module).getIndividualsInSignature()
            axioms.addAll([each for name in named for each in self.shipped.getAxioms(name)])
        axioms.addAll(module)
        return ontology_of(axioms)

    def reasoner_for(self, terms: Iterable[Any]) -> Any:
        """Kept warm. It does not follow changes to the ontology."""
        ours = set(filter(self.shipped.containsEntityInSignature, terms))
        if self._warm is None or not ours <= self._warm_for:
            self._warm_for |= ours
            self._warm, self.definitions = new_hermit(self.own_logic(self._warm_for)), {}
        return self._warm

    def own_axioms(self) -> Any:
        """The user's logical axioms."""
        axioms = java_set(self.ontology.getLogicalAxioms())
        axioms.removeAll(self.shipped.getLogicalAxioms())
        return axioms

    def assertions(self) -> Any:
        return self.ontology.getABoxAxioms(owl("owlapi.model.parameters.Imports").EXCLUDED)

    def entities(self, name: str) -> list[Any]:
        """The OWL API's own method for this reads the whole signature."""
        build, named = factory().getOWLEntity, iri(name)
        possible = (build(kind, named) for kind in _kinds())
        return list(filter(self.ontology.containsEntityInSignature, possible))

    def parse(self, ntriples: str) -> Any:
        """The axioms of some statements, with each term as the kind that it has here."""
        facts = facts_in_text(ntriples)
        names = {term for fact in facts for term in fact if isinstance(term, NamedNode)}
        context: list[Fact] = [
            (name, RDF.type, NamedNode(str(entity.getEntityType().getIRI())))
            for name in names
            for entity in (() if name.value.startswith(RESERVED) else self.entities(name.value))
        ]
        return axioms_in(context + facts)

    def add(self, axioms: Any) -> None:
        self.ontology.getOWLOntologyManager().addAxioms(self.ontology, axioms)

    @contextmanager
    def supposing(self, axioms: Iterable[Any]) -> Iterator[Any]:
        new = java_set(each for each in axioms if not self.ontology.containsAxiom(each))
        self.add(new)
        try:
            yield self.ontology
        finally:
            self.ontology.getOWLOntologyManager().removeAxioms(self.ontology, new)

    def module_for(self, axioms: Iterable[Any]) -> Any:
        """All that bears on the assertions here, and on the terms of these axioms."""
        assertions = self.assertions()
        module = module_of(self.ontology, ontology_of([*axioms, *assertions]).getSignature())
        module.addAll(assertions)
        return module

    def record_classes(self) -> list[Any]:
        """Those of our classes that the user's axioms name, and that only records may be in."""
        return [
            each
            for each in self.shipped.getClassesInSignature()
            if is_record_class(each)
            if self.ontology.getReferencingAxioms(each) != self.shipped.getReferencingAxioms(each)
        ]


def module_of(ontology: Any, signature: Any) -> Any:
    extractor = module_extractor(ontology_of(ontology.getLogicalAxioms()))
    return java_set(extractor.extract(java_set(signature)))


def is_record_class(entity: Any) -> bool:
    return iri_of(entity).startswith(EG.base) and iri_of(entity) != EG.Concept.value


def axioms_in(facts: list[Fact]) -> Any:
    """Straight to the OWL API's reader of triples: for a few, a parser costs most of the time."""
    settings = owl("owlapi.model.OWLOntologyLoaderConfiguration")()
    reader = owl("owlapi.rdf.rdfxml.parser.OWLRDFConsumer")(parsed := ontology_of(()), settings)
    reader.setOntologyFormat(owl("owlapi.formats.NTriplesDocumentFormat")())
    for subject, predicate, value in facts:
        about = _spelled(subject), predicate.value
        if isinstance(value, Literal):
            datatype = None if value.language else value.datatype.value
            reader.statementWithLiteralValue(*about, value.value, value.language, datatype)
        else:
            reader.statementWithResourceValue(*about, _spelled(value))
    reader.endModel()
    return parsed.getAxioms()


def _spelled(node: Subject) -> str:
    return node.value if isinstance(node, NamedNode) else f"_:genid-{node.value}"
