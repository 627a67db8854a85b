"""What the worker can be asked. Everything here needs a running JVM."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype

from epigraph.reasoning.hermit.justification import minimal_subset
from epigraph.reasoning.hermit.sentences import Verbaliser


def _owl(name: str) -> Any:
    return jpype.JClass(f"org.semanticweb.{name}")


@cache
def _manager() -> Any:
    return _owl("owlapi.apibinding.OWLManager").createOWLOntologyManager()


def load(document: bytes) -> Any:
    """Read N-Triples as an ontology, in place of the one before."""
    for earlier in list(_manager().getOntologies()):
        _manager().removeOntology(earlier)
    source = _owl("owlapi.io.StreamDocumentSource")(
        jpype.JClass("java.io.ByteArrayInputStream")(document),
        _owl("owlapi.model.IRI").create("urn:epigraph:question"),
        _owl("owlapi.formats.NTriplesDocumentFormat")(),
        None,
    )
    return _manager().loadOntologyFromOntologyDocument(source)


@contextmanager
def _reasoner(ontology: Any) -> Iterator[Any]:
    reasoner = _owl("HermiT.Reasoner")(_owl("HermiT.Configuration")(), ontology)
    try:
        yield reasoner
    finally:
        reasoner.dispose()


def _first_empty(ontology: Any, reasoner: Any) -> tuple[Any, Any] | None:
    """A class or property that can have no members, with the expression that shows it."""
    factory = _manager().getOWLDataFactory()
    kinds: list[tuple[Any, Callable[[Any], Any]]] = [
        (ontology.getClassesInSignature(), lambda named: named),
        (
            ontology.getObjectPropertiesInSignature(),
            lambda named: factory.getOWLObjectSomeValuesFrom(named, factory.getOWLThing()),
        ),
        (
            ontology.getDataPropertiesInSignature(),
            lambda named: factory.getOWLDataSomeValuesFrom(named, factory.getTopDatatype()),
        ),
    ]
    for entities, members in kinds:
        for entity in entities:
            if not entity.isBottomEntity() and not reasoner.isSatisfiable(members(entity)):
                return entity, members(entity)
    return None


def is_consistent(ontology: Any) -> bool:
    with _reasoner(ontology) as reasoner:
        return bool(reasoner.isConsistent())


def is_coherent(ontology: Any) -> bool:
    with _reasoner(ontology) as reasoner:
        return bool(reasoner.isConsistent()) and _first_empty(ontology, reasoner) is None


def explain(ontology: Any) -> str:
    with _reasoner(ontology) as reasoner:
        empty = _first_empty(ontology, reasoner) if reasoner.isConsistent() else None

    def clash(axioms: list[Any]) -> bool:
        part = _manager().createOntology(jpype.JClass("java.util.HashSet")(axioms))
        try:
            with _reasoner(part) as reasoner:
                if not reasoner.isConsistent():
                    return True
                return empty is not None and not reasoner.isSatisfiable(empty[1])
        finally:
            _manager().removeOntology(part)

    words = Verbaliser(ontology)
    axioms = minimal_subset(sorted(ontology.getLogicalAxioms(), key=str), clash)
    lead = f"Nothing could be {words.name(empty[0])}" if empty else "These cannot all be true"
    return f"{lead}: {'; '.join(map(words.sentence, axioms))}."


def profile_violations(ontology: Any) -> list[str]:
    report = _owl("owlapi.profiles.OWL2DLProfile")().checkOntology(ontology)
    return [str(violation) for violation in report.getViolations()]


def about(question: str, document: bytes) -> Any:
    """Ask one of the functions above of an ontology in N-Triples."""
    return globals()[question](load(document))
