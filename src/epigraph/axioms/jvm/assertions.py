"""Facts as the OWL API's axioms."""

from collections.abc import Iterable
from typing import Any

from pyoxigraph import Literal

from epigraph.kg.statements import facts_in_text
from epigraph.kg.vocabulary import RDF
from epigraph.reasoning.hermit.owlapi import factory, iri


def assertions_of(triples: Iterable[str]) -> list[Any]:
    """One for each, in order. A fact's kind shows in its value, so nothing need be parsed."""
    make, axioms = factory(), []
    for subject, predicate, value in facts_in_text("".join(triples)):
        about, name = make.getOWLNamedIndividual(iri(subject.value)), iri(predicate.value)
        if isinstance(value, Literal):
            kind = value.language or make.getOWLDatatype(iri(value.datatype.value))
            parts = make.getOWLDataProperty(name), about, make.getOWLLiteral(value.value, kind)
            axioms.append(make.getOWLDataPropertyAssertionAxiom(*parts))
        elif predicate == RDF.type:
            axioms.append(make.getOWLClassAssertionAxiom(make.getOWLClass(iri(value.value)), about))
        else:
            other = make.getOWLNamedIndividual(iri(value.value))
            edge = make.getOWLObjectProperty(name)
            axioms.append(make.getOWLObjectPropertyAssertionAxiom(edge, about, other))
    return axioms
