"""The OWL API, as the child process uses it. Everything here needs a running JVM."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import jpype

# What the OWL API puts in place of an expression that it cannot read.
UNREADABLE = "http://org.semanticweb.owlapi/error#"


@cache
def owl(name: str) -> Any:
    """A Java class, by its name after `org.semanticweb.`."""
    return jpype.JClass(f"org.semanticweb.{name}")


@cache
def factory() -> Any:
    return owl("owlapi.apibinding.OWLManager").getOWLDataFactory()


def iri(text: str) -> Any:
    return owl("owlapi.model.IRI").create(text)


def iri_of(entity: Any) -> str:
    return str(entity.getIRI())


def kind_of(part: Any) -> str:
    """The OWL API's name for an axiom, class expression or data range; else empty."""
    for getter in ("getAxiomType", "getClassExpressionType", "getDataRangeType"):
        if hasattr(part, getter):
            return str(getattr(part, getter)().getName())
    return ""


def java_set(items: Iterable[Any]) -> Any:
    made = jpype.JClass("java.util.LinkedHashSet")()
    made.addAll(items if isinstance(items, jpype.JObject) else list(items))
    return made


def new_manager() -> Any:
    return owl("owlapi.apibinding.OWLManager").createOWLOntologyManager()


@cache
def _ontology_factories() -> Any:
    return java_set(list(new_manager().getOntologyFactories()))


def source(document: bytes, syntax: str, base: str = "urn:epigraph:question") -> Any:
    """Naming the syntax stops the OWL API from trying every parser that it has."""
    stream = jpype.JClass("java.io.ByteArrayInputStream")(document)
    named = owl(f"owlapi.formats.{syntax}DocumentFormat")()
    return owl("owlapi.io.StreamDocumentSource")(stream, iri(base), named, None)


def load(document: bytes) -> Any:
    """Read what `client.document_of` wrote. The ontology lives as long as you refer to it."""
    return new_manager().loadOntologyFromOntologyDocument(source(document, "NTriples"))


def ontology_of(axioms: Iterable[Any]) -> Any:
    """It has a manager of its own, without the parsers that make one slow to create."""
    lock = jpype.JClass("uk.ac.manchester.cs.owl.owlapi.concurrent.NoOpReadWriteLock")()
    manager = jpype.JClass("uk.ac.manchester.cs.owl.owlapi.OWLOntologyManagerImpl")(factory(), lock)
    manager.setOntologyFactories(_ontology_factories())
    return manager.createOntology(java_set(axioms))


def module_extractor(ontology: Any) -> Any:
    """Its `extract` gives the axioms that can matter to some terms: a ⊥-module."""
    package = "uk.ac.manchester.cs.owlapi.modularity"
    return jpype.JClass(f"{package}.SyntacticLocalityModuleExtractor")(
        ontology.getOWLOntologyManager(), ontology, jpype.JClass(f"{package}.ModuleType").BOT
    )
