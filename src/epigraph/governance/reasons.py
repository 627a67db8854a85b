"""What a review asks of HermiT. Everything here needs a running JVM."""

from epigraph.reasoning.hermit.explaining import justify
from epigraph.reasoning.hermit.owlapi import factory, iri, load
from epigraph.reasoning.hermit.reasoner import hermit_on


def classify(document: bytes, individual: str, classes: list[str]) -> tuple[int, list[str]] | None:
    """Which of the classes the individual is in, and a minimal justification."""
    ontology, owl = load(document), factory()
    member = owl.getOWLNamedIndividual(iri(individual))
    claims = [owl.getOWLClassAssertionAxiom(owl.getOWLClass(iri(c)), member) for c in classes]
    with hermit_on(ontology) as reasoner:
        if not reasoner.isConsistent():
            return None
        place = next((n for n, claim in enumerate(claims) if reasoner.isEntailed(claim)), None)
    return None if place is None else (place, justify(ontology, claims[place]) or [])
