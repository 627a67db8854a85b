"""Finds the terms that a user names by label, by the end of the IRI, or in full."""

import re
from collections import defaultdict
from difflib import get_close_matches
from functools import partial
from typing import Any

import jpype

from epigraph.api.errors import UsageError
from epigraph.kg.vocabulary import shorten
from epigraph.ontologies.jvm.study import Study
from epigraph.reasoning.hermit.owlapi import factory, iri_of, owl
from epigraph.reasoning.hermit.sentences import local_name

# The parser wants a colon after these, though not after SubClassOf.
_KEYWORD = re.compile(r"'[^']*'|(?<= )(Type|SubPropertyOf|Domain|Range|InverseOf)(?= )")
_KINDS = {
    "getOWLClass": "Class",
    "getOWLObjectProperty": "ObjectProperty",
    "getOWLDataProperty": "DataProperty",
    "getOWLIndividual": "NamedIndividual",
    "getOWLDatatype": "Datatype",
    "getOWLAnnotationProperty": "AnnotationProperty",
}


class Names:
    def __init__(self, study: Study) -> None:
        self._entities: dict[str, set[Any]] = defaultdict(set)
        made = factory()
        datatypes = (each.getDatatype(made) for each in owl("owlapi.vocab.OWL2Datatype").values())
        built_in = [made.getOWLThing(), made.getOWLNothing(), *datatypes]
        for entity in [*study.ontology.getSignature(), *built_in]:
            full = iri_of(entity)
            local = local_name(full)
            obo = local.replace("_", ":", 1)
            for name in (full, shorten(full), local, obo, study.words.label(entity)):
                self._entities[name].add(entity)

    def term(self, name: str) -> Any:
        """A class or property."""
        kinds = ("Class", "ObjectProperty", "DataProperty")
        if found := next(filter(None, (self._find(kind, name) for kind in kinds)), None):
            return found
        raise UsageError(f"There is no class or property {name!r}.{self._advice(name)}")

    def axiom(self, text: str) -> Any:
        if relation := self._relation(text):
            return relation
        parser = owl("owlapi.apibinding.OWLManager").createManchesterParser()
        finders = {method: partial(self._find, kind) for method, kind in _KINDS.items()}
        parser.setOWLEntityChecker(jpype.JProxy(owl("owlapi.expression.OWLEntityChecker"), finders))
        parser.setStringToParse(
            _KEYWORD.sub(lambda found: f"{found[1]}:" if found[1] else found[0], text)
        )
        try:
            return parser.parseAxiom()
        except owl("owlapi.manchestersyntax.renderer.ParserException") as error:
            token = str(error.getCurrentToken())
            raise UsageError(
                f"The axiom cannot be read at {'its end' if 'EOF' in token else token}. Write it "
                "in Manchester syntax with the ontology's terms, and a label that has spaces in "
                f"single quotes.{self._advice(token)}"
            ) from None

    def _relation(self, text: str) -> Any:
        """Manchester syntax has no axiom of this form, which is the one that people try."""
        words = re.findall(r"'[^']*'|\S+", text)
        kinds = "NamedIndividual", "ObjectProperty", "NamedIndividual"
        if len(words) != 3 or not all(found := list(map(self._find, kinds, words))):
            return None
        return factory().getOWLObjectPropertyAssertionAxiom(found[1], found[0], found[2])

    def _find(self, kind: str, name: Any) -> Any:
        named = self._entities.get(str(name).strip("'<>"), ())
        found = [each for each in named if each.getEntityType().getName() == kind]
        if found[1:]:
            either = " or ".join(sorted(f"<{iri_of(each)}>" for each in found))
            raise UsageError(f"{name} could be {either}. Write the IRI.")
        return found[0] if found else None

    def _advice(self, name: str) -> str:
        near = get_close_matches(name.strip("'"), self._entities, 1)
        return f" Do you mean {near[0]!r}?" if near and near[0] != name.strip("'") else ""
