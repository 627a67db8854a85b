import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from pyoxigraph import NamedNode
from support import ROOT

from epigraph.kg.queries import load_query, query_names
from epigraph.kg.schema import facts_in, shipped_schema
from epigraph.kg.vocabulary import EG, OWL, PROV, RDF, RDFS, SKOS

SCHEMA = shipped_schema()
MODULES = sorted((ROOT / "ontology").glob("*.ttl"))


def test_the_ontology_is_in_owl_2_dl_and_coherent(hermit):
    assert hermit.profile_violations(SCHEMA.facts) == []
    assert hermit.is_coherent(SCHEMA.facts)


def test_the_profile_check_can_fail(hermit):
    transitive_and_functional = [
        (EG.dependsOn, RDF.type, OWL.TransitiveProperty),
        (EG.dependsOn, RDF.type, OWL.FunctionalProperty),
    ]
    (violation,) = hermit.profile_violations([*SCHEMA.facts, *transitive_and_functional])
    assert "dependsOn" in violation


def test_every_term_has_a_label_and_a_definition():
    terms = {
        s for s, _, value in facts_in(MODULES) if isinstance(s, NamedNode)
    } & SCHEMA.described.keys()
    lacking = [t for t in terms if not {RDFS.label, SKOS.definition} <= SCHEMA.described[t].keys()]
    assert len(terms) > 100
    assert lacking == []


@pytest.mark.parametrize("top", [EG.Evidence, EG.Capability, EG.Concept])
def test_top_classes_stand_directly_under_prov(top):
    assert SCHEMA.described[top][RDFS.subClassOf] <= {PROV.Entity, SKOS.Concept}


def test_the_catalog_resolves_every_import():
    catalog = ElementTree.parse(ROOT / "ontology" / "catalog-v001.xml").getroot()
    files = {entry.get("name"): entry.get("uri") for entry in catalog}
    declared = {s.value: m.name for m in MODULES for s, _, o in facts_in([m]) if o == OWL.Ontology}
    assert files == declared
    assert {o.value for _, p, o in facts_in(MODULES) if p == OWL.imports} <= files.keys()


def test_code_queries_and_shapes_use_only_declared_terms():
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("shapes/*.ttl"), *ROOT.glob("reasoning/**/*.*")]
    text = "\n".join([*(file.read_text() for file in files), *map(load_query, query_names())])
    used = set(re.findall(r"\b(?:EG\.|eg:)(\w+)", text)) - {"base"}
    assert {name for name in used if EG[name] not in SCHEMA.described} == set()


def test_no_term_is_defined_twice():
    defined = Counter(s for s, predicate, _ in facts_in(MODULES) if predicate == SKOS.definition)
    assert [term for term, times in defined.items() if times > 1] == []


@pytest.mark.parametrize("empty", [None, 0, 1, 300, 699])
def test_one_empty_class_is_found_among_enough_for_two_reasoners(hermit, empty):
    classes = [NamedNode(f"urn:test:class{n}") for n in range(700)]
    facts = [(each, RDF.type, OWL.Class) for each in classes]
    facts += [] if empty is None else [(classes[empty], RDFS.subClassOf, OWL.Nothing)]

    assert hermit.is_coherent(facts) == (empty is None)
