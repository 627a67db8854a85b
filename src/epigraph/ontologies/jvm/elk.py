"""ELK, and the part of OWL on which it is complete."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import jpype

from epigraph.ontologies.jvm.profile import violations
from epigraph.reasoning.hermit.modules import says_nothing
from epigraph.reasoning.hermit.owlapi import factory, kind_of, owl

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


def beyond_elk(ontology: Any) -> Iterator[Any]:
    """The axioms that it ignores, in whole or in part. The cheapest tests come first."""
    for axiom in ontology.getLogicalAxioms():
        kinds = map(kind_of, axiom.getNestedClassExpressions())
        if kind_of(axiom) not in _AXIOMS or not _EXPRESSIONS.issuperset(kinds):
            yield axiom
    doubted = [
        *ontology.getReferencingAxioms(factory().getOWLTopObjectProperty()),
        *ontology.getReferencingAxioms(factory().getOWLBottomObjectProperty()),
    ]
    yield from (each for each in doubted if each.isLogicalAxiom() and not says_nothing(each))
    kinds_of_axiom = owl("owlapi.model.AxiomType")
    if ontology.getAxiomCount(kinds_of_axiom.OBJECT_PROPERTY_ASSERTION):
        yield from ontology.getAxioms(kinds_of_axiom.OBJECT_PROPERTY_RANGE)
    for kind, axiom, _ in violations(ontology, "EL"):
        if ontology.containsAxiom(axiom) and axiom.isLogicalAxiom() and "Undeclared" not in kind:
            yield axiom


def suits_elk(ontology: Any) -> bool:
    """This release also misplaces a class that holds everything, so there must be no way to one."""
    if next(beyond_elk(ontology), None) is not None:
        return False
    if ontology.getAxiomCount(owl("owlapi.model.AxiomType").REFLEXIVE_OBJECT_PROPERTY):
        return False
    return not any(
        all(part.isOWLThing() for part in side.asConjunctSet())
        for axiom in ontology.getReferencingAxioms(factory().getOWLThing())
        for side in _sufficient_sides(axiom)
    )


def _sufficient_sides(axiom: Any) -> list[Any]:
    if kind_of(axiom) == "SubClassOf":
        return [axiom.getSubClass()]
    return list(axiom.getClassExpressions()) if kind_of(axiom) == "EquivalentClasses" else []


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
