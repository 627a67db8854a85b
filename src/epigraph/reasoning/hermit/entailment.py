"""Whether axioms follow.

An assertion follows if its denial is inconsistent. Asked directly, HermiT would first realize every
individual, and it overlooks part of what is said of unnamed ones.
"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from epigraph.reasoning.hermit.client import Undecided
from epigraph.reasoning.hermit.opaque import hermit_view
from epigraph.reasoning.hermit.owlapi import factory, java_set, kind_of, ontology_of, owl
from epigraph.reasoning.hermit.reasoner import Restarting


def unentailed(ontology: Any, axioms: list[Any]) -> list[Any]:
    """Axioms that share an unnamed individual say together that one exists, and fail together."""
    axioms = [each for each in axioms if not ontology.containsAxiomIgnoreAnnotations(each)]
    failing, unnamed = [], []
    with closing(Restarting(ontology)) as hermit:
        if not hermit.is_consistent():
            return []
        for axiom in axioms:
            if not axiom.getAnonymousIndividuals().isEmpty():
                unnamed.append(axiom)
            elif isinstance(axiom, owl("owlapi.model.OWLIndividualAxiom")):
                failing += [axiom] * any(_allows(ontology, each) for each in _denials(axiom))
            elif not hermit.ask(partial(_is_entailed, axiom)):
                failing.append(axiom)
    while unnamed:
        before = list(unnamed)
        described = _rolled_up(next(iter(unnamed[0].getAnonymousIndividuals())), unnamed, set())
        if _allows(ontology, factory().getOWLSubClassOfAxiom(described, factory().getOWLNothing())):
            failing += [each for each in before if each not in unnamed]
    return failing


def _is_entailed(axiom: Any, reasoner: Any) -> bool:
    return bool(reasoner.isEntailed(hermit_view(ontology_of([axiom])).getLogicalAxioms()))


def _denials(assertion: Any) -> Iterator[Any]:
    """Each way in which it could be false."""
    if hasattr(assertion, "asOWLSubClassOfAxioms"):
        parts = assertion.asOWLSubClassOfAxioms()
    else:
        parts = [assertion.asOWLSubClassOfAxiom()]
    for part in parts:
        (individual,) = part.getSubClass().getIndividuals()
        denied = part.getSuperClass().getObjectComplementOf()
        yield factory().getOWLClassAssertionAxiom(denied, individual)


def _rolled_up(node: Any, assertions: list[Any], visited: set[Any]) -> Any:
    """All that is said of an individual, as a class expression. It uses up those assertions."""
    if node.isNamed():
        return factory().getOWLObjectOneOf(node)
    if node in visited:
        raise Undecided("The unnamed individuals form a cycle, which is outside OWL 2 DL.")
    visited.add(node)
    own = [each for each in assertions if node in each.getAnonymousIndividuals()]
    assertions[:] = [each for each in assertions if each not in own]
    parts = [factory().getOWLThing()]
    for each in own:
        kind = kind_of(each)
        if kind == "ObjectPropertyAssertion":
            link, other = each.getProperty(), each.getObject()
            if each.getSubject() != node:
                link, other = link.getInverseProperty().getSimplified(), each.getSubject()
            filler = _rolled_up(other, assertions, visited)
            parts.append(factory().getOWLObjectSomeValuesFrom(link, filler))
        elif kind == "DataPropertyAssertion" or (
            kind == "ClassAssertion" and each.getIndividual() == node
        ):
            parts.append(each.asOWLSubClassOfAxiom().getSuperClass())
        else:
            raise Undecided(f"An unnamed individual in {each} is outside OWL 2 DL.")
    return factory().getOWLObjectIntersectionOf(java_set(parts))


def _allows(ontology: Any, axiom: Any) -> bool:
    axioms = java_set(ontology.getLogicalAxioms())
    axioms.add(axiom)
    with closing(Restarting(ontology_of(axioms))) as hermit:
        return hermit.is_consistent()
