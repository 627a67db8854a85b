import pytest
import rdflib
from support import contents

from epigraph import UsageError
from epigraph.axioms.reading import statements_in
from epigraph.ontologies.closure import read_closure
from epigraph.reasoning.hermit.client import document_of

EG = rdflib.Namespace("urn:epigraph:ontology#")


def saved_by_protege(path, hermit, edit=lambda text: text):
    """Protégé reads and writes through the OWL API, which spells many axioms in its own way."""
    document = document_of(read_closure(path, hermit).facts)
    turtle = hermit.ask("epigraph.axioms.jvm.documents:written", document, "FunctionalSyntax")
    path.write_text(edit(turtle.decode()))


@pytest.mark.parametrize("suffix", [".ttl", ".owl", ".ofn", ".owx"])
def test_the_users_axioms_come_out_as_they_went_in(lab, examples, hermit, suffix):
    lab.export(out := examples / f"out{suffix}", part="ontology")

    documents = [read_closure(path, hermit) for path in (out, examples / "lab.ttl")]
    ours, theirs = ("".join(statements_in(each)).encode() for each in documents)
    written = "epigraph.axioms.jvm.documents:written"
    ours, theirs = (hermit.ask(written, each, "FunctionalSyntax") for each in (ours, theirs))
    assert ours == theirs and b"ObjectMinCardinality(1" in ours and b"xsd:int)" in ours


def test_rdf_xml_is_well_formed_or_refused(lab, tmp_path):
    lab.assert_turtle(r'lab:x a <urn:kind:7> ; rdfs:comment "one\r\ntwo"')
    lab.export(tmp_path / "out.owl")

    graph = rdflib.Graph().parse(tmp_path / "out.owl")
    (x,) = graph.subjects(rdflib.RDF.type, rdflib.URIRef("urn:kind:7"))
    assert str(graph.value(x, rdflib.RDFS.comment)) == "one\r\ntwo"
    lab.assert_turtle("lab:x <urn:link:7> lab:x")
    with pytest.raises(UsageError, match=r"urn:link:7.*Turtle"):
        lab.export(tmp_path / "out.owl")


def test_an_export_is_labelled_consistent_in_the_profile_and_the_same_twice(
    lab, examples, hermit, reopened
):
    lab.shift(examples / "notes")
    lab.search("rain")
    lab.export(examples / "one")
    reopened().export(examples / "two")

    assert sorted(contents(examples / "one").values()) == sorted(
        contents(examples / "two").values()
    )
    closure = read_closure(examples / "one" / "graph.ttl", hermit)
    assert (len(closure.documents), closure.missing) == (3, {})
    assert hermit.profile_violations(closure.facts) == [] and hermit.is_consistent(closure.facts)
    graph = rdflib.Graph().parse(data=document_of(closure.facts), format="nt")
    named = {s for s in graph.subjects(rdflib.RDF.type) if isinstance(s, rdflib.URIRef)}
    assert {
        s for s in named if not graph.value(s, rdflib.RDFS.label) and "export" not in s
    } == set()


def test_a_part_holds_one_kind_or_one_thread(bare, example, tmp_path):
    bare.shift(example)
    thread = bare.query("threads")["results"]["bindings"][0]

    def with_text(part):
        bare.export(tmp_path / "part.ttl", part=part)
        graph = rdflib.Graph().parse(tmp_path / "part.ttl")
        return {s for s in graph.subjects(EG.text) if (s, rdflib.RDF.type, EG.Claim) in graph}

    assert len(with_text("claims")) == bare.status()["claims"]
    assert len(with_text(thread["name"]["value"])) == int(thread["size"]["value"])
    assert with_text("eg:Source") == set()
    with pytest.raises(UsageError, match="no part"):
        with_text("everything")


def test_edits_come_back_as_a_diff_to_confirm(lab, examples, hermit):
    lab.remember("The pump is loud.", triples="thing:pump a lab:Device")
    lab.assert_turtle("[] a owl:AllDisjointClasses ; owl:members (lab:Site lab:Sensor)")
    lab.export(path := examples / "graph.owl")
    lab.assert_turtle("lab:Later rdfs:subClassOf lab:Site")
    saved_by_protege(path, hermit)
    assert lab.onto_import(path)["state"] == "unchanged"
    before = lab.memory.graph.own.statements

    def edit(text):
        moved = "SubClassOf(<https://example.org/lab#Gateway> <https://example.org/lab#{}>)"
        return text.replace(moved.format("Device"), moved.format("Site")).replace("is loud", "hums")

    saved_by_protege(path, hermit, edit)
    diff = lab.onto_import(path)

    assert diff["adds"] == ["lab:Gateway rdfs:subClassOf lab:Site ."]
    assert diff["removes"] == ["lab:Gateway rdfs:subClassOf lab:Device ."]
    assert "Records cannot be edited" in diff["notes"][0]
    assert lab.memory.graph.own.statements == before
    lab.onto_accept(diff["id"])
    assert lab.holds("lab:Gateway rdfs:subClassOf lab:Site . lab:Later rdfs:subClassOf lab:Site")
    with pytest.raises(UsageError, match="was edited since"):
        lab.export(path)


def test_an_export_is_written_again_until_it_is_edited(lab, tmp_path, hermit):
    names = ["g.ttl", "g.nt", "g.nq", "g.trig", "g.jsonld", "g.owl", "g.ofn", "g.owx", "folder"]
    first = [lab.export(tmp_path / name)["triples"] for name in names]
    lab.assert_turtle("lab:Buoy rdfs:subClassOf lab:Site")

    again = [lab.export(tmp_path / name)["triples"] for name in names]

    assert all(after > before for before, after in zip(first, again, strict=True))
    unsealed, header = tmp_path / "old.ttl", f"<urn:epigraph:export> a <{rdflib.OWL.Ontology}> ."
    unsealed.write_text(header)
    assert lab.export(unsealed)["triples"] == again[0]
    unsealed.write_text(f"{header}\n# Generated by the OWL API (version 4.5.29)")
    with pytest.raises(UsageError, match="was edited since"):
        lab.export(unsealed)
