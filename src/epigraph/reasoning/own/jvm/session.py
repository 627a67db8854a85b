"""The shipped ontology and the user's, loaded as one."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any

import jpype
from pyoxigraph import NamedNode

from epigraph.kg.statements import facts_in_text
from epigraph.kg.vocabulary import EG, RDF, RESERVED
from epigraph.reasoning.hermit.owlapi import (
    iri,
    iri_of,
    java_set,
    load,
    new_manager,
    ontology_of,
    owl,
    source,
)
from epigraph.reasoning.hermit.reasoner import new_hermit

_parser = cache(new_manager)


@cache
def _shipped(document: bytes) -> Any:
    return load(document)


class Session:
    def __init__(self, shipped: bytes, own: bytes) -> None:
        self.shipped = _shipped(shipped)
        self.ontology = load(shipped + own)
        # The classes that were defined after `reasoner` was built, in terms that it knows.
        self.definitions: dict[Any, Any] = {}

    @cached_property
    def reasoner(self) -> Any:
        """Kept warm. It does not follow changes to the ontology."""
        return new_hermit(ontology_of(self.ontology.getLogicalAxioms()))

    def own_axioms(self) -> Any:
        """The user's logical axioms."""
        axioms = java_set(self.ontology.getLogicalAxioms())
        axioms.removeAll(self.shipped.getLogicalAxioms())
        return axioms

    def assertions(self) -> Any:
        return self.ontology.getABoxAxioms(owl("owlapi.model.parameters.Imports").EXCLUDED)

    def entities(self, name: str) -> list[Any]:
        return list(self.ontology.getEntitiesInSignature(iri(name)))

    def parse(self, ntriples: str) -> Any:
        """The axioms of some statements, with each term as the kind that it has here."""
        names = {t.value for f in facts_in_text(ntriples) for t in f if isinstance(t, NamedNode)}
        context = "".join(
            f"<{name}> {RDF.type} <{entity.getEntityType().getIRI()}> .\n"
            for name in names
            for entity in (() if name.startswith(RESERVED) else self.entities(name))
        )
        return axioms_in(context + ntriples)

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
        signature = java_set(ontology_of([*axioms, *assertions]).getSignature())
        modularity = "uk.ac.manchester.cs.owlapi.modularity"
        logical = ontology_of(self.ontology.getLogicalAxioms())
        extractor = jpype.JClass(f"{modularity}.SyntacticLocalityModuleExtractor")(
            logical.getOWLOntologyManager(), logical, jpype.JClass(f"{modularity}.ModuleType").BOT
        )
        module = java_set(extractor.extract(signature))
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


def is_record_class(entity: Any) -> bool:
    return iri_of(entity).startswith(EG.base) and iri_of(entity) != EG.Concept.value


def axioms_in(ntriples: str) -> Any:
    parsed = _parser().loadOntologyFromOntologyDocument(source(ntriples.encode(), "NTriples"))
    axioms = java_set(parsed.getAxioms())
    _parser().removeOntology(parsed)
    return axioms
