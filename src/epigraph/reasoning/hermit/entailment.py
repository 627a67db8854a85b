"""Whether axioms follow, asked of HermiT in the ways that it answers rightly."""

from typing import Any

from epigraph.reasoning.hermit.opaque import hermit_view
from epigraph.reasoning.hermit.owlapi import ontology_of
from epigraph.reasoning.hermit.reasoner import hermit_on


def unentailed(ontology: Any, axioms: list[Any]) -> list[Any]:
    """Axioms about unnamed individuals say together that such exist, so they fail together."""
    unnamed = [each for each in axioms if not each.getAnonymousIndividuals().isEmpty()]
    groups = [[each] for each in axioms if each.getAnonymousIndividuals().isEmpty()] + [unnamed]
    with hermit_on(ontology) as reasoner:
        if not reasoner.isConsistent():
            return []
        return [
            axiom
            for group in groups
            if not reasoner.isEntailed(hermit_view(ontology_of(group)).getLogicalAxioms())
            for axiom in group
        ]
