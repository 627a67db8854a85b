"""The OWL API drops a repeated term, and with it the claim that a term excludes itself."""

from collections.abc import Iterator
from typing import Any

from epigraph.reasoning.hermit.owlapi import owl

_TERMS_OF = {
    "DifferentIndividuals": "getIndividuals",
    "DisjointObjectProperties": "getProperties",
    "DisjointDataProperties": "getProperties",
    "DisjointUnion": "getClassExpressions",
}


def has_lone_term(axiom: Any) -> bool:
    terms = _TERMS_OF.get(str(axiom.getAxiomType().getName()))
    return bool(terms and getattr(axiom, terms)().size() == 1)


def lone_terms(ontology: Any) -> Iterator[str]:
    """A remark on each axiom that is left with one."""
    for kind in map(owl("owlapi.model.AxiomType").getAxiomType, _TERMS_OF):
        for axiom in filter(has_lone_term, ontology.getAxioms(kind)):
            yield f"{axiom.getAxiomWithoutAnnotations()}, which needs two different terms"
