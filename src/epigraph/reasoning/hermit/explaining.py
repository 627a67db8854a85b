"""Minimal justifications: axioms from which a conclusion follows, with none to spare."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from epigraph.reasoning.hermit.justification import minimal_subset, sufficient_prefix
from epigraph.reasoning.hermit.owlapi import java_set, ontology_of
from epigraph.reasoning.hermit.reasoner import entails, hermit_on
from epigraph.reasoning.hermit.sentences import Verbaliser

Opener = Callable[[Any], AbstractContextManager[Any]]


def follows(axioms: list[Any], conclusion: Any | None, reasoner_on: Opener = hermit_on) -> bool:
    with reasoner_on(ontology_of(axioms)) as reasoner:
        return entails(reasoner, conclusion)


def justification(
    ontology: Any, conclusion: Any | None, reasoner_on: Opener = hermit_on
) -> list[Any] | None:
    """The axioms, nearest to the conclusion first; None if it does not follow.

    A conclusion of None asks why the ontology is inconsistent.
    """

    def holds(axioms: list[Any]) -> bool:
        return follows(axioms, conclusion, reasoner_on)

    enough = sufficient_prefix(_nearest_first(ontology, conclusion), holds)
    return minimal_subset(enough, holds) if enough else enough


def justify(ontology: Any, conclusion: Any | None) -> list[str] | None:
    """A justification as sentences with labels."""
    axioms = justification(ontology, conclusion)
    return None if axioms is None else list(map(Verbaliser(ontology).sentence, axioms))


def _nearest_first(ontology: Any, conclusion: Any | None) -> Iterator[Any]:
    """What defines the conclusion's terms, and their terms in turn; then the other uses of all."""
    left = java_set(ontology.getLogicalAxioms())
    terms = [] if conclusion is None else sorted(conclusion.getSignature(), key=str)
    seen = set(terms)
    for term in terms:
        for axiom in sorted(_defining(ontology, term), key=str):
            if left.remove(axiom):
                yield axiom
                fresh = sorted(set(axiom.getSignature()) - seen, key=str)
                seen.update(fresh)
                terms += fresh
    for term in terms:
        yield from filter(left.remove, sorted(ontology.getReferencingAxioms(term), key=str))
    yield from sorted(left, key=str)


def _defining(ontology: Any, term: Any) -> Any:
    if term.isOWLNamedIndividual():
        return ontology.getReferencingAxioms(term)
    return [] if term.isBuiltIn() else ontology.getAxioms(term)
