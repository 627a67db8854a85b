"""An ontology that has been loaded, and the reasoner chosen for it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from epigraph.ontologies.jvm import profile
from epigraph.ontologies.jvm.elk import ANSWERS, beyond_elk, elk_on, suits_elk
from epigraph.ontologies.survey import ELK, HERMIT, Survey
from epigraph.reasoning.hermit.explaining import justification
from epigraph.reasoning.hermit.opaque import opaque_datatypes
from epigraph.reasoning.hermit.owlapi import iri_of, kind_of, load, ontology_of
from epigraph.reasoning.hermit.reasoner import empty_entities, hermit_on, with_probes
from epigraph.reasoning.hermit.sentences import Verbaliser


@dataclass(frozen=True)
class Study:
    ontology: Any
    uses_elk: bool
    words: Verbaliser

    def reasoner_on(self, ontology: Any) -> AbstractContextManager[Any]:
        return (elk_on if self.uses_elk else hermit_on)(ontology)

    def empty_entities(self) -> list[Any] | None:
        """The classes and properties that can have no members; None if it is inconsistent."""
        if not self.uses_elk:
            return empty_entities(self.ontology)
        probed, probes = with_probes(self.ontology)
        with elk_on(probed) as reasoner:
            if not reasoner.isConsistent():
                return None
            empty = reasoner.getUnsatisfiableClasses().getEntities()
        return sorted((each for each, probe in probes.items() if probe in empty), key=iri_of)

    def justification(self, conclusion: Any | None, among: list[Any] | None = None) -> Any:
        ontology = self.ontology if among is None else ontology_of(among)
        by_elk = self.uses_elk and (conclusion is None or kind_of(conclusion) in ANSWERS)
        return justification(ontology, conclusion, elk_on if by_elk else hermit_on)

    def labels(self, entities: Any) -> dict[str, str]:
        return {iri_of(each): self.words.label(each) for each in entities}


# The ontologies of the operation that has this process.
STUDIES: list[Study] = []


def open_studies(documents: list[bytes], choice: str) -> Survey:
    """Load them for the questions that follow. One reasoner serves them all."""
    STUDIES.clear()
    ontologies = list(map(load, documents))
    words = Verbaliser(*reversed(ontologies))
    uses_elk = choice == "elk" or (choice == "auto" and all(map(suits_elk, ontologies)))
    ignored = {axiom for each in ontologies if choice == "elk" for axiom in beyond_elk(each)}
    survey = Survey(ELK if uses_elk else HERMIT, len(ignored))
    for ontology in ontologies:
        STUDIES.append(Study(ontology, uses_elk, words))
        broken, undeclared = profile.outside_dl(ontology, words)
        survey.outside_dl += broken
        survey.undeclared += undeclared
        survey.unread += profile.unread(ontology, words)
        survey.opaque += [] if uses_elk else opaque_datatypes(ontology)
    return survey
