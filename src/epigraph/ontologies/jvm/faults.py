"""Explains what is wrong, and tells root causes from terms that only inherit a fault.

A term inherits its fault when its justification holds a smaller one for another term. Mending that
other term takes this reason away.
"""

from collections.abc import Iterator
from typing import Any

from epigraph.api.operations.ontology_results import Explanation
from epigraph.ontologies.jvm.naming import Names
from epigraph.ontologies.jvm.study import STUDIES, Study
from epigraph.ontologies.survey import Inferred
from epigraph.reasoning.hermit.owlapi import iri_of, kind_of
from epigraph.reasoning.hermit.reasoner import emptiness_of

# One fault near the top empties thousands of classes. Past this many, the obvious heirs are
# only listed.
_MOST_HEIRS_JUSTIFIED = 25


def explain_faults(name: str | None) -> Inferred:
    study = STUDIES[0]
    term = None if name is None else Names(study).term(name)
    if (empty := study.empty_entities()) is None:
        return _inconsistency(study)
    if term is not None:
        explanations = [_fault(study, term, set(empty))] if term in empty else []
        empty = [term] if explanations else []
    else:
        explanations = list(_faults(study, empty))
    explanations.sort(key=lambda each: not each["root"])
    labels = study.labels(study.ontology.getSignature() if explanations else ())
    named = {iri for each in explanations for iri in (each["iri"], *each["inherits_from"])}
    labels = {iri: label for iri, label in labels.items() if iri in named}
    return Inferred(list(map(iri_of, empty)), labels, explanations=explanations)


def explain_axiom(text: str) -> Inferred:
    """With no explanation if it does not follow."""
    study = STUDIES[0]
    axiom = Names(study).axiom(text)
    with study.reasoner_on(study.ontology) as reasoner:
        if not reasoner.isConsistent():
            return _inconsistency(study)
    if (axioms := study.justification(axiom)) is None:
        return Inferred([])
    return Inferred([], explanations=[_explanation(study, study.words.sentence(axiom), axioms)])


def _inconsistency(study: Study) -> Inferred:
    axioms = study.justification(None)
    return Inferred(None, explanations=[_explanation(study, "these cannot all be true", axioms)])


def _faults(study: Study, entities: list[Any]) -> Iterator[Explanation]:
    empty = set(entities)
    donors = {each: set(_told_donors(study, each)) & empty - {each} for each in entities}
    heirs = _grounded(donors)
    justified = set(list(heirs)[:_MOST_HEIRS_JUSTIFIED])
    for entity in entities:
        if entity in justified or entity not in heirs:
            yield _fault(study, entity, empty)
        else:
            yield _explanation(study, _emptiness(study, entity), [], entity, donors[entity])


def _told_donors(study: Study, entity: Any) -> Iterator[Any]:
    """The terms that a class is asserted to be below, or to need a value from."""
    if entity.isOWLClass():
        for axiom in study.ontology.getSubClassAxiomsForSubClass(entity):
            for part in axiom.getSuperClass().asConjunctSet():
                if kind_of(part) == "ObjectSomeValuesFrom":
                    yield from (part.getProperty(), part.getFiller())
                else:
                    yield part


def _grounded(donors: dict[Any, set[Any]]) -> dict[Any, None]:
    """The terms with a chain of donors to one that has none. A mere cycle hides a root."""
    takers: dict[Any, list[Any]] = {each: [] for each in donors}
    for each, its_donors in donors.items():
        for donor in its_donors:
            takers[donor].append(each)
    heirs: dict[Any, None] = {}
    reached = [each for each in donors if not donors[each]]
    for donor in reached:
        fresh = [each for each in takers[donor] if each not in heirs]
        heirs.update(dict.fromkeys(fresh))
        reached += fresh
    return heirs


def _fault(study: Study, entity: Any, empty: set[Any]) -> Explanation:
    axioms = study.justification(emptiness_of(entity))
    others = {term for axiom in axioms for term in axiom.getSignature()} & empty - {entity}
    within = {other: study.justification(emptiness_of(other), axioms) for other in others}
    smaller = {other: set(its) for other, its in within.items() if its and len(its) < len(axioms)}
    roots = {o for o, its in smaller.items() if not any(less < its for less in smaller.values())}
    return _explanation(study, _emptiness(study, entity), axioms, entity, roots)


def _emptiness(study: Study, entity: Any) -> str:
    verb = "be" if entity.isOWLClass() else "have a value of"
    return f"nothing could {verb} {study.words.name(entity)}"


def _explanation(
    study: Study, conclusion: str, axioms: list[Any], entity: Any = None, donors: Any = ()
) -> Explanation:
    return {
        "iri": entity and iri_of(entity),
        "conclusion": conclusion,
        "root": not donors,
        "inherits_from": sorted(map(iri_of, donors)),
        "justification": list(map(study.words.sentence, axioms)),
        "axioms": [str(axiom.getAxiomWithoutAnnotations()) for axiom in axioms],
    }
