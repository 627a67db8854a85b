"""Small parts of a consistent ontology, in which a class is satisfiable only if it is in the whole.

Take a model of the whole, and beside it a model of the terminology that has no named individuals.
Together they are a model of the whole, unless an axiom uses the universal property. The second
model needs only the ⊥-module of the classes in question.
"""

from collections.abc import Iterator
from typing import Any

from epigraph.reasoning.hermit.owlapi import (
    factory,
    java_set,
    kind_of,
    module_extractor,
    ontology_of,
    owl,
)

_CLASSES_IN_A_MODULE = 16
_ABOUT_NAMED_INDIVIDUALS = ("HasKey", "Rule")
_NEEDS_AN_INDIVIDUAL = ("ObjectOneOf", "ObjectHasValue")


def modules_for(ontology: Any, classes: list[Any]) -> Iterator[tuple[list[Any], Any]]:
    """Batches of the classes, each with its module. There are none if the argument fails."""
    if (axioms := _terminology(ontology)) is None:
        return
    extractor = module_extractor(ontology_of(axioms))
    definitions = ontology.getAxioms(owl("owlapi.model.AxiomType").DATATYPE_DEFINITION)
    for start in range(0, len(classes), _CLASSES_IN_A_MODULE):
        batch = classes[start : start + _CLASSES_IN_A_MODULE]
        yield batch, ontology_of([*extractor.extract(java_set(batch)), *definitions])


def says_nothing(axiom: Any) -> bool:
    """Protégé writes this for every property that is made at the top."""
    is_inclusion = kind_of(axiom) in ("SubObjectPropertyOf", "SubDataPropertyOf")
    return is_inclusion and bool(axiom.getSuperProperty().isTopEntity())


def _terminology(ontology: Any) -> list[Any] | None:
    """Axioms that imply the ontology's own wherever there is no named individual."""
    axioms = []
    for axiom in ontology.getLogicalAxioms():
        if isinstance(axiom, owl("owlapi.model.OWLIndividualAxiom")) or says_nothing(axiom):
            continue
        if (kind := kind_of(axiom)) in _ABOUT_NAMED_INDIVIDUALS:
            continue
        if axiom.containsEntityInSignature(factory().getOWLTopObjectProperty()):
            return None
        if not _names_individuals(axiom):
            axioms.append(axiom)
            continue
        if kind not in ("SubClassOf", "EquivalentClasses"):
            return None
        for side in [axiom.getSubClass()] if kind == "SubClassOf" else axiom.getClassExpressions():
            if not _names_individuals(side):
                axioms.append(factory().getOWLSubClassOfAxiom(side, factory().getOWLNothing()))
            elif not any(kind_of(part) in _NEEDS_AN_INDIVIDUAL for part in side.asConjunctSet()):
                return None
    return axioms


def _names_individuals(part: Any) -> bool:
    return bool(part.getIndividualsInSignature() or part.getAnonymousIndividuals())
