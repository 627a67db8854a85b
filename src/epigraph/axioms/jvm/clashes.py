"""Finds the sets of facts that cannot all hold in the user's ontology."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from epigraph.axioms.jvm.assertions import assertions_of
from epigraph.kg.vocabulary import GATE, OURS
from epigraph.reasoning.hermit.explaining import follows
from epigraph.reasoning.hermit.justification import minimal_subset
from epigraph.reasoning.hermit.owlapi import factory, iri, iri_of, java_set, ontology_of
from epigraph.reasoning.hermit.reasoner import hermit_on
from epigraph.reasoning.hermit.sentences import Verbaliser
from epigraph.reasoning.own.jvm.session import Session


class _Trial:
    """OWL lets two names be one thing, so two mothers would be no clash. Here they are two,
    unless the ontology says otherwise: each has its own value of a functional property."""

    def __init__(self, session: Session, triples: list[str]) -> None:
        self._facts = assertions_of(triples)
        self._module = session.module_for(self._facts)
        self._not_records = [each.getObjectComplementOf() for each in session.record_classes()]
        self._words = Verbaliser(session.ontology)
        self._name = factory().getOWLDataProperty(iri(GATE.name.value))
        self._module.add(factory().getOWLFunctionalDataPropertyAxiom(self._name))
        self._known = set(session.ontology.getIndividualsInSignature())
        self._given = self._telling_apart(self._distinct())

    def _distinct(self) -> list[Any]:
        """As many of the ontology's own individuals as can be taken to differ."""
        own = sorted((each for each in self._known if not iri_of(each).startswith(OURS)), key=str)
        if not own or not self._contradict(self._telling_apart(own)):
            return own
        with hermit_on(ontology_of(self._module)) as reasoner:
            own = list({min(reasoner.getSameIndividuals(each), key=str) for each in own})
        return [] if self._contradict(self._telling_apart(own)) else own

    def _telling_apart(self, individuals: Iterable[Any]) -> list[Any]:
        make, axioms = factory(), []
        for each in individuals:
            axioms.append(make.getOWLDataPropertyAssertionAxiom(self._name, each, iri_of(each)))
            axioms += [make.getOWLClassAssertionAxiom(kind, each) for kind in self._not_records]
        return axioms

    def _premises(self, numbers: list[int]) -> list[Any]:
        facts = [self._facts[number] for number in numbers]
        named = set(ontology_of(facts).getIndividualsInSignature())
        return [*facts, *self._given, *self._telling_apart(named - self._known)]

    def _contradict(self, premises: list[Any]) -> bool:
        axioms = java_set(self._module)
        axioms.addAll(premises)
        return follows(axioms, None)

    def clash(self, numbers: list[int]) -> bool:
        return self._contradict(self._premises(numbers))

    def axioms_against(self, numbers: list[int]) -> list[str]:
        facts, premises = [self._facts[n] for n in numbers], self._premises(numbers)
        if follows(facts, None):
            return ["the value is not one of its datatype"]
        rest = [*sorted(self._module, key=str), *premises[len(facts) :]]
        needed = minimal_subset(rest, lambda axioms: follows([*facts, *axioms], None))
        stated = [each for each in needed if not each.containsEntityInSignature(self._name)]
        unique_names = ["different names are different things"] * (len(stated) < len(needed))
        return [*map(self._words.sentence, stated), *unique_names]


def still_clash(session: Session, groups: list[list[str]]) -> list[bool]:
    trial = _Trial(session, [triple for group in groups for triple in group])
    numbers = iter(range(sum(map(len, groups))))
    return [trial.clash([next(numbers) for _ in group]) for group in groups]


def clashes(session: Session, triples: list[str]) -> list[tuple[list[int], list[str]]]:
    """Minimal sets of the triples, by number, with the axioms that they break.

    Without the last of each set, the triples are consistent.
    """
    trial, found = _Trial(session, triples), []
    about: dict[str, list[int]] = defaultdict(list)
    for number, triple in enumerate(triples):
        about[triple.partition(" ")[0]].append(number)

    def consistent_part(groups: list[list[int]]) -> list[int]:
        """Most clashes are about one thing, so halving finds them among few facts."""
        kept = sorted(number for group in groups for number in group)
        if not trial.clash(kept):
            return kept
        if half := len(groups) // 2:
            kept = sorted(consistent_part(groups[:half]) + consistent_part(groups[half:]))
        while trial.clash(kept):
            numbers = minimal_subset(kept, trial.clash)
            found.append((numbers, trial.axioms_against(numbers)))
            kept = [number for number in kept if number != numbers[-1]]
        return kept

    consistent_part(list(about.values()))
    return found
