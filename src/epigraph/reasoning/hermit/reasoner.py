"""HermiT over an OWL API ontology, and the search for what can have no members."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from epigraph.reasoning.hermit.modules import modules_for
from epigraph.reasoning.hermit.opaque import hermit_view
from epigraph.reasoning.hermit.owlapi import (
    factory,
    iri,
    iri_of,
    java_set,
    kind_of,
    ontology_of,
    owl,
)


def new_hermit(ontology: Any) -> Any:
    """The caller must dispose of it."""
    configuration = owl("HermiT.Configuration")()
    configuration.ignoreUnsupportedDatatypes = True
    return owl("HermiT.Reasoner")(configuration, hermit_view(ontology))


@contextmanager
def hermit_on(ontology: Any) -> Iterator[Any]:
    reasoner = new_hermit(ontology)
    try:
        yield reasoner
    finally:
        reasoner.dispose()


def members_of(entity: Any) -> Any:
    """The class expression that is empty exactly when this class or property is."""
    if entity.isOWLObjectProperty():
        return factory().getOWLObjectSomeValuesFrom(entity, factory().getOWLThing())
    if entity.isOWLDataProperty():
        return factory().getOWLDataSomeValuesFrom(entity, factory().getTopDatatype())
    return entity


def emptiness_of(entity: Any) -> Any:
    """The axiom that says so."""
    return factory().getOWLSubClassOfAxiom(members_of(entity), factory().getOWLNothing())


def with_probes(ontology: Any) -> tuple[Any, dict[Any, Any]]:
    """The ontology with a class for each property, and for each class or property its class."""
    axioms = java_set(ontology.getLogicalAxioms())
    probes = {each: each for each in ontology.getClassesInSignature() if not each.isBuiltIn()}
    properties = [*ontology.getObjectPropertiesInSignature()]
    properties += ontology.getDataPropertiesInSignature()
    for number, each in enumerate(properties):
        if not each.isBuiltIn():
            probes[each] = factory().getOWLClass(iri(f"urn:epigraph:probe:{number}"))
            axioms.add(factory().getOWLSubClassOfAxiom(probes[each], members_of(each)))
    return ontology_of(axioms), probes


def empty_entities(ontology: Any) -> list[Any] | None:
    """The classes and properties that can have no members; None if it is inconsistent."""
    probed, probes = with_probes(ontology)
    with hermit_on(probed) as reasoner:
        if not reasoner.isConsistent():
            return None
        doubted = [probe for term, probe in probes.items() if not _has_member(ontology, term)]
        if _each_test_is_slow(reasoner.getDLOntology(), probed):
            doubted = doubted_in_modules(probed, doubted)
        empty = set(_unsatisfiable(reasoner, doubted))
    return sorted((entity for entity, probe in probes.items() if probe in empty), key=iri_of)


def doubted_in_modules(ontology: Any, classes: list[Any]) -> list[Any]:
    """The classes of a consistent ontology that no small module shows to be satisfiable."""
    cleared = set()
    for batch, module in modules_for(ontology, sorted(classes, key=iri_of)):
        with hermit_on(module) as reasoner:
            cleared |= set(batch) - set(_unsatisfiable(reasoner, batch))
    return [each for each in classes if each not in cleared]


def _has_member(ontology: Any, term: Any) -> bool:
    """Whether one is asserted, which settles it in a consistent ontology."""
    if term.isOWLClass():
        return not ontology.getClassAssertionAxioms(term).isEmpty()
    uses = map(kind_of, ontology.getReferencingAxioms(term))
    return any(kind in ("ObjectPropertyAssertion", "DataPropertyAssertion") for kind in uses)


def _each_test_is_slow(compiled: Any, ontology: Any) -> bool:
    """Chains of properties multiply the clauses, and a nominal brings in every assertion."""
    if compiled.getDLClauses().size() > 20 * ontology.getLogicalAxiomCount():
        return True
    return bool(compiled.hasNominals() and compiled.getPositiveFacts().size() > 1000)


def _unsatisfiable(reasoner: Any, classes: list[Any]) -> Iterator[Any]:
    """Asks the tableau itself, which spares HermiT compiling each question as an ontology."""
    tableau = reasoner.getTableau()
    task = owl("HermiT.tableau.ReasoningTaskDescription").isABoxSatisfiable()
    member = owl("HermiT.model.Individual").createAnonymous("member")
    for each in classes:
        concept = owl("HermiT.model.AtomicConcept").create(iri_of(each))
        atoms = java_set([owl("HermiT.model.Atom").create(concept, member)])
        if not tableau.isSatisfiable(False, atoms, None, None, None, None, task):
            yield each


def entails(reasoner: Any, axiom: Any | None) -> bool:
    """None stands for a contradiction, which only an inconsistent ontology entails."""
    if not reasoner.isConsistent():
        return True
    return axiom is not None and bool(reasoner.isEntailed(axiom))
