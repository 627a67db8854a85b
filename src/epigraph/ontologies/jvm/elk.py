"""ELK, and the part of OWL on which it is complete."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype

from epigraph.reasoning.hermit.owlapi import factory, owl

# The kinds of axiom whose entailment it can decide.
ANSWERS = {
    "SubClassOf",
    "EquivalentClasses",
    "DisjointClasses",
    "ObjectPropertyDomain",
    "ClassAssertion",
    "ObjectPropertyAssertion",
    "SameIndividual",
    "DifferentIndividuals",
}
_AXIOMS = ANSWERS | {
    "SubObjectPropertyOf",
    "SubPropertyChainOf",
    "EquivalentObjectProperties",
    "TransitiveObjectProperty",
    "ReflexiveObjectProperty",
    "ObjectPropertyRange",
}
_EXPRESSIONS = {"Class", "ObjectIntersectionOf", "ObjectSomeValuesFrom"}


def kind_of(axiom: Any) -> str:
    return str(axiom.getAxiomType().getName())


def beyond_elk(ontology: Any) -> Iterator[Any]:
    """The axioms that it ignores, in whole or in part. The cheapest tests come first."""
    for axiom in ontology.getLogicalAxioms():
        kinds = (
            str(e.getClassExpressionType().getName()) for e in axiom.getNestedClassExpressions()
        )
        if kind_of(axiom) not in _AXIOMS or not _EXPRESSIONS.issuperset(kinds):
            yield axiom
    doubted = [
        *ontology.getReferencingAxioms(factory().getOWLTopObjectProperty()),
        *ontology.getReferencingAxioms(factory().getOWLBottomObjectProperty()),
    ]
    yield from (each for each in doubted if each.isLogicalAxiom() and not _says_nothing(each))
    kinds_of_axiom = owl("owlapi.model.AxiomType")
    if ontology.getAxiomCount(kinds_of_axiom.OBJECT_PROPERTY_ASSERTION):
        yield from ontology.getAxioms(kinds_of_axiom.OBJECT_PROPERTY_RANGE)
    for violation in owl("owlapi.profiles.OWL2ELProfile")().checkOntology(ontology).getViolations():
        axiom, kind = violation.getAxiom(), str(violation.getClass().getSimpleName())
        if axiom is not None and axiom.isLogicalAxiom() and "Undeclared" not in kind:
            yield axiom


def _says_nothing(axiom: Any) -> bool:
    """Protégé writes this for every property that is made at the top."""
    return (
        kind_of(axiom) == "SubObjectPropertyOf"
        and axiom.getSuperProperty().isOWLTopObjectProperty()
    )


@cache
def _elk_factory() -> Any:
    log4j = jpype.JPackage("org").apache.log4j
    log4j.Logger.getRootLogger().setLevel(log4j.Level.OFF)
    return owl("elk.owlapi.ElkReasonerFactory")()


@contextmanager
def elk_on(ontology: Any) -> Iterator[Any]:
    reasoner = _elk_factory().createReasoner(ontology)
    try:
        yield reasoner
    finally:
        reasoner.dispose()
