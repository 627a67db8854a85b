import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, NamedNode
from support import write

from epigraph import UsageError
from epigraph.api.errors import NotPermitted, Refused
from epigraph.kg.statements import facts_in_statements, statements_of

SOME_SITE = "[ a owl:Restriction ; owl:onProperty lab:installedAt ; owl:someValuesFrom lab:Site ]"


def stated(workspace):
    return workspace.memory.graph.own.statements


def test_an_imported_ontology_governs_later_writes_even_after_a_restart(lab, reopened):
    lab = reopened()

    with pytest.raises(Refused, match=r"Nothing could be Hybrid.*“gateway” and “sensor”"):
        lab.assert_turtle("lab:Hybrid rdfs:subClassOf lab:Sensor, lab:Gateway")
    with pytest.raises(Refused, match="These cannot all be true"):
        lab.assert_turtle("lab:x a lab:Gateway ; lab:channels 2")
    with pytest.raises(Refused, match="at most 16 channels"):
        lab.assert_turtle("lab:x a lab:Sensor ; lab:channels 17")
    assert lab.assert_turtle("lab:x a lab:Sensor ; lab:channels 16")["state"] == "applied"
    assert lab.check() == {"conforms": True, "consistent": True, "problems": []}


def test_an_incoherent_or_incomplete_ontology_is_not_imported(bare, examples):
    text = (examples / "lab.ttl").read_text()
    files = {
        "bad.ttl": f"{text} lab:Site rdfs:subClassOf lab:Sensor .",
        "partial.ttl": f"{text} <https://example.org/lab> owl:imports <urn:x:absent> .",
    }
    write(examples / "other", files)

    with pytest.raises(Refused, match="Nothing could be “site”"):
        bare.onto_import(examples / "other/bad.ttl")
    with pytest.raises(UsageError, match="urn:x:absent"):
        bare.onto_import(examples / "other/partial.ttl")
    assert not stated(bare)


def test_importing_again_replaces_the_earlier_version_and_can_be_reverted(lab, examples):
    first, file = stated(lab), examples / "lab.ttl"
    assert lab.onto_import(file, shapes=[examples / "lab-shapes.ttl"])["state"] == "unchanged"
    file.write_text(file.read_text().replace("; owl:disjointWith lab:Device", ""))

    again = lab.onto_import(file, shapes=[examples / "lab-shapes.ttl"])

    assert (again["adds"], again["removes"]) == ([], ["lab:Site owl:disjointWith lab:Device ."])
    assert lab.onto_revert(again["id"])["state"] == "reverted"
    assert stated(lab) == first
    assert [each["state"] for each in lab.onto_changes()["changes"]] == ["reverted", "applied"]


def test_a_revert_that_would_bring_a_clash_back_is_refused(lab):
    loosened = lab.assert_turtle("lab:Gateway owl:disjointWith lab:Sensor", remove=True)
    lab.assert_turtle("lab:Hybrid rdfs:subClassOf lab:Sensor, lab:Gateway")

    with pytest.raises(Refused, match="Nothing could be Hybrid"):
        lab.onto_revert(loosened["id"])


@pytest.mark.parametrize(
    "turtle",
    [
        "eg:Claim rdfs:subClassOf lab:Device",
        "eg:defaultPolicy eg:relatedFrom 0.1",
        "lab:mine a eg:Policy",
        "lab:Fake rdfs:subClassOf eg:Resolution . lab:x a lab:Fake",
        "lab:x owl:sameAs <urn:epigraph:agent:person>",
        "lab:x eg:overrules lab:y",
        "prov:wasGeneratedBy a owl:InverseFunctionalProperty",
        "prov:wasGeneratedBy a owl:DatatypeProperty",
        "prov:SoftwareAgent rdfs:subClassOf prov:Person",
        "prov:wasAttributedTo rdfs:subPropertyOf lab:installedAt",
        "lab:Both owl:equivalentClass eg:Memo, eg:Active",
        "owl:Thing rdfs:subClassOf [ a owl:Class ; owl:oneOf (lab:only) ]",
        "lab:S a sh:NodeShape ; sh:targetClass eg:Refusal ; sh:closed true",
        "<urn:epigraph:shapes#Claim> sh:deactivated true",
    ],
)
def test_our_vocabulary_records_and_provenance_are_out_of_reach(lab, turtle):
    before = stated(lab)

    with pytest.raises(Refused, match="Epigraph"):
        lab.assert_turtle(turtle)
    assert stated(lab) == before


def test_our_classes_can_be_refined_and_given_other_names(lab):
    lab.remember("The pump is loud.")
    lab.assert_turtle(
        "lab:Decision rdfs:subClassOf eg:Claim . lab:Note owl:equivalentClass eg:Memo"
    )
    lab.assert_turtle(
        "lab:from a owl:ObjectProperty . prov:wasDerivedFrom rdfs:subPropertyOf lab:from"
    )

    assert lab.column("SELECT ?text { ?memo a lab:Note ; eg:text ?text }") == ["The pump is loud."]


def test_a_shape_on_memos_governs_remember_until_it_is_reverted(lab):
    lab.remember("The pump is loud.")
    shape = "lab:S a sh:NodeShape ; sh:targetClass eg:Memo ; sh:property [ sh:path eg:text ; {} ]"
    with pytest.raises(Refused, match="violates"):
        lab.assert_turtle(shape.format("sh:maxLength 5"))
    rule = lab.assert_turtle(shape.format(r'sh:pattern "\\.$" ; sh:message "End with a stop."'))

    with pytest.raises(Refused, match="End with a stop"):
        lab.remember("The fan is quiet")
    lab.remember("The fan is quiet.")
    lab.onto_revert(rule["id"])
    assert lab.remember("The valve is new")["id"]


def test_an_agents_axioms_wait_for_the_person(lab):
    agent, before = lab.called_by("coder"), stated(lab)
    wanted = agent.assert_turtle("lab:Probe rdfs:subClassOf lab:Sensor")
    unwanted = agent.update("DELETE WHERE { ?a owl:disjointWith ?b }")
    with pytest.raises(Refused):
        agent.assert_turtle("lab:Site rdfs:subClassOf lab:Device")
    with pytest.raises(NotPermitted):
        agent.onto_accept(wanted["id"])
    assert (wanted["state"], unwanted["removed"], stated(lab)) == ("pending", 2, before)

    assert lab.onto_reject(unwanted["id"])["state"] == "rejected"
    assert lab.onto_accept(wanted["id"])["by"] == "coder"
    assert lab.holds("lab:Probe rdfs:subClassOf lab:Device")
    with pytest.raises(UsageError, match="is rejected"):
        lab.onto_accept(unwanted["id"])


def test_blank_nodes_can_be_removed_both_ways(lab):
    before, axiom = stated(lab), f"lab:Gateway rdfs:subClassOf {SOME_SITE}"
    lab.assert_turtle(axiom)
    assert lab.holds("lab:Gateway rdfs:subClassOf ?r FILTER isBlank(?r)")
    lab.assert_turtle(axiom, remove=True)
    assert stated(lab) == before

    lab.assert_turtle(axiom)
    lab.update(
        "DELETE { ?c rdfs:subClassOf ?r } WHERE { ?c rdfs:subClassOf ?r FILTER isBlank(?r) }"
    )
    assert stated(lab) == before
    assert not lab.holds("lab:Gateway rdfs:subClassOf ?r FILTER isBlank(?r)")


def test_an_axiom_takes_its_annotation_with_it(lab):
    before = stated(lab)
    lab.assert_turtle("""lab:Site rdfs:subClassOf owl:Thing . [] a owl:Axiom ; rdfs:comment "So." ;
        owl:annotatedSource lab:Site ; owl:annotatedProperty rdfs:subClassOf ;
        owl:annotatedTarget owl:Thing""")

    lab.update("DELETE DATA { lab:Site rdfs:subClassOf owl:Thing }")

    assert stated(lab) == before


def test_an_update_edits_inside_an_expression_and_keeps_datatypes(lab):
    edit = lab.update("""
        DELETE { ?r owl:minCardinality 1 } INSERT { ?r owl:cardinality 1 }
        WHERE { ?r owl:onProperty lab:installedAt } ;
        INSERT DATA { lab:x lab:channels "3"^^xsd:int }""")

    assert edit["removed"] == 1
    assert 'lab:x lab:channels "3"^^xsd:int .' in edit["adds"]
    assert 'owl:cardinality "1"^^xsd:nonNegativeInteger' in "".join(edit["adds"])
    assert lab.update("DELETE DATA { lab:x lab:channels 3 }")["removed"] == 1


def test_an_update_cannot_touch_records_or_leave_the_workspace(lab):
    lab.remember("The pump is loud.")

    for update in (
        "DELETE WHERE { ?memo eg:text ?text }",
        "INSERT { ?m a lab:Site } WHERE { ?m a eg:Memo }",
    ):
        with pytest.raises(Refused, match="Epigraph's own"):
            lab.update(update)
    for update, reason in {
        "LOAD <urn:x:elsewhere>": "cannot reach the network",
        "INSERT { ?s ?p ?o } WHERE { SERVICE <urn:x:y> { ?s ?p ?o } }": "cannot reach the network",
        "INSERT DATA { GRAPH graph:inferred { lab:a a lab:Site } }": "default graph only",
        "SELECT * {}": "not a SPARQL Update",
    }.items():
        with pytest.raises(UsageError, match=reason):
            lab.update(update)
    assert lab.memos()["total"] == 1


def test_bad_turtle_and_bad_shapes_name_the_cause(lab):
    with pytest.raises(UsageError, match=r"line 2.*prefix"):
        lab.assert_turtle("lab:a a lab:Site .\nunknown:b a lab:Site .")
    with pytest.raises(UsageError, match="not valid SHACL"):
        lab.assert_turtle('lab:S sh:targetNode lab:x ; sh:property [ sh:minCount "many" ]')
    with pytest.raises(Refused, match="not complete OWL"):
        lab.assert_turtle(
            "lab:A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty lab:channels ]"
        )


def test_ordinary_commits_never_ask_about_the_users_ontology(lab, monkeypatch):
    lab.remember("The pump is loud.")
    lab.remember("The valve is new.")
    lab.assert_turtle("lab:Probe rdfs:subClassOf lab:Sensor")
    monkeypatch.setattr(lab.memory.graph.hermit, "ask", None)
    monkeypatch.setattr("epigraph.reasoning.draft.Draft.whole", None)

    assert lab.remember("The fan is quiet.")["id"]


@given(st.lists(st.tuples(*[st.integers(0, 7)] * 3), max_size=12), st.permutations(range(8)))
def test_statements_do_not_depend_on_the_names_of_blank_nodes(edges, renaming):
    def facts(names):
        def node(n):
            return BlankNode(f"n{names[n]}") if n < 5 else NamedNode(f"urn:x:{n}")

        return [(node(s), NamedNode(f"urn:p:{p % 2}"), node(o)) for s, p, o in edges]

    statements = statements_of(facts(range(8)))

    assert statements_of(reversed(facts(renaming))) == statements
    assert statements_of(facts_in_statements(statements)) == statements


def test_an_asserted_file_leaves_its_header_out(lab, examples):
    assert lab.assert_turtle(str(examples / "lab.ttl"))["state"] == "unchanged"
    with pytest.raises(Refused, match="onto import"):
        lab.assert_turtle("<urn:mine> a owl:Ontology ; owl:imports <urn:theirs>")


def test_the_gate_refuses_what_the_reasoner_would_misread(lab):
    lab.assert_turtle("lab:level a owl:DatatypeProperty . lab:a lab:level 0e0")

    with pytest.raises(Refused, match="two different terms"):
        lab.assert_turtle("[] a owl:AllDifferent ; owl:distinctMembers (lab:a lab:a)")
    with pytest.raises(Refused, match="for both"):
        lab.assert_turtle("lab:a lab:level -0e0")


def test_an_axiom_from_functional_syntax_can_be_removed_in_turtle(bare, tmp_path):
    (path := tmp_path / "x.ofn").write_text(
        "Prefix(:=<urn:x#>) Ontology(SubClassOf(:A ObjectUnionOf(:B :C)))"
    )
    turtle = "<urn:x#A> rdfs:subClassOf [ a owl:Class ; owl:unionOf ( <urn:x#B> <urn:x#C> ) ] ."

    assert turtle in bare.onto_import(path)["adds"]
    assert bare.assert_turtle(turtle, remove=True)["removes"] == [turtle]
