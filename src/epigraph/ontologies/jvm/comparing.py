"""Questions about two ontologies: what one entails of the other, and how their axioms differ."""

import re
from typing import Any

from epigraph.ontologies.jvm.elk import ANSWERS
from epigraph.ontologies.jvm.study import STUDIES
from epigraph.reasoning.hermit.client import Undecided
from epigraph.reasoning.hermit.entailment import unentailed
from epigraph.reasoning.hermit.opaque import opaque_datatypes
from epigraph.reasoning.hermit.owlapi import kind_of, ontology_of
from epigraph.reasoning.hermit.sentences import Verbaliser


def elk_can_answer() -> bool:
    return all(kind_of(axiom) in ANSWERS for axiom in STUDIES[1].ontology.getLogicalAxioms())


def not_entailed(by_elk: bool) -> list[str]:
    """The second ontology's axioms that do not follow from the first."""
    premise, conclusion = STUDIES
    axioms = list(conclusion.ontology.getLogicalAxioms())
    if not by_elk:
        failing = unentailed(premise.ontology, axioms)
        if failing and all(opaque_datatypes(ontology_of([each])) for each in failing):
            raise Undecided(f"It lacks a datatype in: {premise.words.sentence(failing[0])}")
    else:
        with premise.reasoner_on(premise.ontology) as reasoner:
            consistent = reasoner.isConsistent()
            failing = [each for each in axioms if consistent and not reasoner.isEntailed(each)]
    return sorted(map(premise.words.sentence, failing))


def changed_axioms() -> tuple[list[str], list[str]]:
    """Those added, and those removed."""
    old, new = (_parts(study.ontology) for study in STUDIES)
    words = STUDIES[0].words
    return (
        sorted(_sentence(new[key], words) for key in new.keys() - old.keys()),
        sorted(_sentence(old[key], words) for key in old.keys() - new.keys()),
    )


def _parts(ontology: Any) -> dict[str, Any]:
    """By their text, less the numbers that each reading gives to unnamed individuals."""
    parts = [*ontology.getAxioms(), *ontology.getAnnotations()]
    return {re.sub(r"_:[\w-]+", "_:", str(each)): each for each in parts}


def _sentence(part: Any, words: Verbaliser) -> str:
    def annotation(each: Any) -> str:
        return f"{words.name(each.getProperty())} {words.sentence(each.getValue())}"

    if not hasattr(part, "getAxiomType"):
        return f"the ontology has {annotation(part)}"
    remarks = "; ".join(sorted(map(annotation, part.getAnnotations())))
    return words.sentence(part) + (f" [{remarks}]" if remarks else "")
