"""Coherence, the hierarchies, and the types of individuals."""

from collections.abc import Callable, Iterator
from typing import Any

from epigraph.api.operations.ontology_results import Individual, Placement, Relation
from epigraph.ontologies.jvm.study import STUDIES, Study
from epigraph.ontologies.survey import Inferred
from epigraph.reasoning.hermit.owlapi import factory, iri_of, owl


def check(which: int = 0) -> Inferred:
    study = STUDIES[which]
    if (empty := study.empty_entities()) is None:
        return Inferred(None)
    return Inferred(list(map(iri_of, empty)), study.labels(empty))


def classify(properties: bool = False, which: int = 0) -> Inferred:
    study, found = STUDIES[which], check(which)
    if found.empty is None:
        return found
    ontology, empty = study.ontology, set(found.empty)
    with study.reasoner_on(ontology) as reasoner:

        def placed(entities: Any, kind: str, says_sub: Callable[..., Any]) -> list[Placement]:
            named = [each for each in _named(entities) if iri_of(each) not in empty]
            found.labels |= study.labels(named)
            return [_placement(ontology, reasoner, each, kind, says_sub) for each in named]

        _precompute(reasoner, "CLASS_HIERARCHY")
        made = factory()
        found.labels |= study.labels([made.getOWLThing()])
        found.classes = placed(
            ontology.getClassesInSignature(), "Classes", made.getOWLSubClassOfAxiom
        )
        if properties:
            found.properties = placed(
                ontology.getObjectPropertiesInSignature(),
                "ObjectProperties",
                made.getOWLSubObjectPropertyOfAxiom,
            ) + placed(
                ontology.getDataPropertiesInSignature(),
                "DataProperties",
                made.getOWLSubDataPropertyOfAxiom,
            )
    return found


def realize(properties: bool) -> Inferred:
    study, found = STUDIES[0], check()
    if found.empty is None:
        return found
    ontology = study.ontology
    individuals = _named(ontology.getIndividualsInSignature())
    with study.reasoner_on(ontology) as reasoner:
        _precompute(reasoner, "CLASS_HIERARCHY", "CLASS_ASSERTIONS")
        same = _same_individuals(study, reasoner, individuals)
        for each in individuals:
            types = _named(reasoner.getTypes(each, True).getFlattened())
            told = {a.getClassExpression() for a in ontology.getClassAssertionAxioms(each)}
            individual: Individual = {
                "iri": iri_of(each),
                "types": list(map(iri_of, types)),
                "inferred": [iri_of(kind) for kind in types if kind not in told],
                "same_as": [iri_of(other) for other in _named(same[each]) if other != each],
            }
            found.individuals.append(individual)
            found.labels |= study.labels([each, *types])
        if properties:
            found.relations = list(_relations(study, reasoner, individuals))
            found.labels |= study.labels(ontology.getObjectPropertiesInSignature())
    return found


def _same_individuals(study: Study, reasoner: Any, individuals: list[Any]) -> dict[Any, set[Any]]:
    """For ELK only assertions make two one. HermiT names some of a group to each of its members."""
    groups = {each: {each} for each in individuals}
    for each in individuals:
        told = study.ontology.getSameIndividualAxioms(each)
        others = [other for axiom in told for other in axiom.getIndividuals()]
        others += [] if study.uses_elk else reasoner.getSameIndividuals(each)
        merged = groups[each].union(*(groups[other] for other in _named(others)))
        groups.update(dict.fromkeys(merged, merged))
    return groups


def _relations(study: Study, reasoner: Any, individuals: list[Any]) -> Iterator[Relation]:
    _precompute(reasoner, "OBJECT_PROPERTY_ASSERTIONS")
    for link in _named(study.ontology.getObjectPropertiesInSignature()):
        for each in individuals:
            for value in _named(reasoner.getObjectPropertyValues(each, link).getFlattened()):
                says_so = factory().getOWLObjectPropertyAssertionAxiom(link, each, value)
                if not study.ontology.containsAxiomIgnoreAnnotations(says_so):
                    yield {
                        "subject": iri_of(each),
                        "property": iri_of(link),
                        "object": iri_of(value),
                    }


def _placement(
    ontology: Any, reasoner: Any, entity: Any, kind: str, says_sub: Callable[..., Any]
) -> Placement:
    parents = _named(getattr(reasoner, f"getSuper{kind}")(entity, True).getFlattened())
    node = getattr(reasoner, f"getEquivalent{kind}")(entity)
    alike = _named(node.getEntitiesMinus(entity))
    alike += [factory().getOWLThing()] if entity.isOWLClass() and node.isTopNode() else []
    says_alike = getattr(factory(), f"getOWLEquivalent{kind}Axiom")
    told = {axiom.getAxiomWithoutAnnotations() for axiom in ontology.getAxioms(entity)}
    inferred = [each for each in parents if says_sub(entity, each) not in told]
    inferred += [each for each in alike if says_alike(entity, each) not in told]
    return {
        "iri": iri_of(entity),
        "parents": list(map(iri_of, parents)),
        "equivalents": list(map(iri_of, alike)),
        "inferred": list(map(iri_of, inferred)),
    }


def _named(entities: Any) -> list[Any]:
    """Without inverse properties, and without OWL's own top and bottom."""
    named = (each for each in entities if hasattr(each, "getIRI") and not each.isBuiltIn())
    return sorted(named, key=iri_of)


def _precompute(reasoner: Any, *kinds: str) -> None:
    reasoner.precomputeInferences(*map(owl("owlapi.reasoner.InferenceType").valueOf, kinds))
