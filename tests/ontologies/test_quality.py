"""validate and report."""

import pytest
from support import write

from epigraph.api.errors import UsageError
from epigraph.ontologies.checks import load_checks
from epigraph.ontologies.reporting import report
from epigraph.ontologies.validating import validate

SHAPE = ":S sh:targetClass :A ; sh:property [ sh:path :age ; sh:datatype xsd:int ] ."
UNTIDY = """
:Cat a owl:Class ; rdfs:label "cat" ; rdfs:comment "A cat." ;
    rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Old ] .
:Feline a owl:Class ; rdfs:label "cat" ; rdfs:comment "A cat." ; rdfs:seeAlso :Old .
:Old a owl:Class ; rdfs:label "cat" ; owl:deprecated true .
:eats a owl:ObjectProperty ; rdfs:comment "Takes as food." .
:Pet a owl:Class ; rdfs:label "pet" ; rdfs:subClassOf :Tame ; owl:equivalentClass :Kept .
:Tame a owl:Class ; rdfs:label "tame" ; rdfs:comment "Used to people." ; rdfs:subClassOf :Pet .
:Kept a owl:Class ; rdfs:label "kept" ; rdfs:comment "Looked after." .
:Void a owl:Class ; rdfs:label "void" ; rdfs:comment "Empty." ; rdfs:subClassOf owl:Nothing ."""


def found(result):
    return [(each["check"], each["entity"].removeprefix("urn:x#")) for each in result["findings"]]


def test_validate_names_each_violation_and_keeps_datatypes(read, hermit):
    data = read(':a a :A ; :age "7"^^xsd:int . :b a :A ; :age 7 .')

    result = validate(hermit, data, [read(SHAPE)], False)

    (violation,) = result["results"]
    assert result["conforms"] is False
    assert [violation[key] for key in ("focus", "path", "value", "constraint")] == [
        "urn:x#b",
        "urn:x#age",
        "7",
        "DatatypeConstraintComponent",
    ]


def test_a_validation_that_could_not_run_does_not_conform(read, hermit):
    with pytest.raises(UsageError, match="holds no SHACL shapes"):
        validate(hermit, read(":a a :A ."), [], False)
    with pytest.raises(UsageError, match="shapes cannot be run"):
        validate(hermit, read(':S sh:targetNode :a ; sh:pattern "(" .'), [], False)
    incomplete = read(SHAPE + "<urn:o> owl:imports <urn:gone> .")
    assert validate(hermit, incomplete, [], False)["conforms"] is None


def test_a_shape_cannot_read_another_file(read, saved, hermit):
    other = saved(':a :secret "x" .', "other.ttl")
    query = f"SELECT $this ?value FROM <{other.as_uri()}> WHERE {{ $this <urn:x#secret> ?value }}"
    shapes = read(f':S sh:targetNode :a ; sh:sparql [ sh:select "{query}" ] .')

    assert validate(hermit, shapes, [], False)["results"] == []


def test_each_shipped_check_finds_its_fault_and_nothing_else(inquire):
    result = report(inquire(UNTIDY), load_checks([], []), "error", False)

    assert result["passed"] is False
    assert found(result) == [
        ("duplicate_label", "Cat"),
        ("obsolete_reference", "Cat"),
        ("unintended_equivalence", "Kept"),
        ("unintended_equivalence", "Pet"),
        ("unsatisfiable", "Void"),
        ("missing_definition", "Pet"),
        ("missing_label", "eats"),
    ]


def test_levels_decide_whether_it_passes(inquire, tmp_path):
    query = "# Level: info\nSELECT ?entity ?label { ?entity rdfs:label ?label }"
    own = [write(tmp_path, {"labelled.rq": query}) / "labelled.rq"]
    inquiry = inquire(':A a owl:Class ; rdfs:label "a" .')

    def passes(fail_on, *levels):
        return report(inquiry, load_checks(own, list(levels)), fail_on, False)["passed"]

    assert passes("error") and not passes("warning")
    assert passes("warning", "missing_definition=off") and not passes(
        "info", "missing_definition=off"
    )
    assert passes("never", "labelled=error") and not passes("error", "labelled=error")
    with pytest.raises(UsageError, match="no check 'labeled'"):
        passes("error", "labeled=off")


def test_imported_terms_are_reported_on_request(inquire, saved):
    saved("<urn:o:b> a owl:Ontology . :B a owl:Class .", "b.ttl")
    inquiry = inquire("<urn:a> owl:imports <urn:o:b> .")

    counts = [
        len(report(inquiry, load_checks([], []), "error", each)["findings"])
        for each in (False, True)
    ]

    assert counts == [0, 2]
