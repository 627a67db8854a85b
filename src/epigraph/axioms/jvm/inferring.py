"""What HermiT infers, as pairs of IRIs, and why."""

from typing import Any

from epigraph.axioms.jvm.assertions import assertions_of
from epigraph.kg.terms import digest
from epigraph.reasoning.hermit.explaining import justify
from epigraph.reasoning.hermit.owlapi import iri_of, java_set, ontology_of
from epigraph.reasoning.hermit.reasoner import hermit_on
from epigraph.reasoning.own.jvm.reach import Reach
from epigraph.reasoning.own.jvm.session import Session, module_of

Pairs = list[tuple[str, str]]


def hierarchy(session: Session) -> tuple[Pairs, str]:
    """Each class with each other class that holds it; and a hash of what bears on the records."""
    bridges = Reach(session).bridges
    parts = [session.ontology] if bridges else [session.shipped, session.own_logic()]
    pairs = [pair for part in parts for pair in _classified(part)]
    return pairs, digest(*sorted(map(str, bridges)))


def _classified(ontology: Any) -> Pairs:
    """The module leaves out axioms about properties that no class uses, which can be most."""
    with hermit_on(ontology_of(module_of(ontology, ontology.getClassesInSignature()))) as reasoner:
        return [
            (iri_of(each), iri_of(general))
            for each in ontology.getClassesInSignature()
            if not each.isBuiltIn()
            for general in (
                *reasoner.getSuperClasses(each, False).getFlattened(),
                *reasoner.getEquivalentClasses(each).getEntitiesMinus(each),
            )
            if not general.isBuiltIn()
        ]


def own_types(session: Session, triples: list[str]) -> Pairs:
    facts = assertions_of(triples)
    axioms = session.module_for(facts)
    axioms.addAll(facts)
    return _types(axioms)


def record_types(session: Session, ntriples: str) -> Pairs:
    axioms = java_set(session.shipped.getLogicalAxioms())
    axioms.addAll(list(Reach(session).bridges))
    axioms.addAll(session.parse(ntriples))
    return _types(axioms)


def _types(axioms: Any) -> Pairs:
    ontology = ontology_of(axioms)
    with hermit_on(ontology) as reasoner:
        return [
            (iri_of(each), iri_of(kind))
            for each in ontology.getIndividualsInSignature()
            for kind in reasoner.getTypes(each, False).getFlattened()
            if not kind.isBuiltIn()
        ]


def why(session: Session, triple: str, premises: str) -> list[str] | None:
    """A justification, or None if the triple does not follow."""
    with session.supposing(session.parse(premises)) as ontology:
        conclusions = [axiom for axiom in session.parse(triple) if axiom.isLogicalAxiom()]
        return justify(ontology, conclusions[0]) if conclusions else None
