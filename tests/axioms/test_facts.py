import subprocess

import pytest
from support import contents, write

from epigraph import UsageError
from epigraph.api.errors import Refused

AT = "thing:rain-gauge lab:installedAt thing:{}"


def clashes(workspace):
    found = workspace.contradictions()["findings"]
    return [(each["a"]["text"], each["b"]["text"]) for each in found]


def test_two_values_of_a_functional_property_are_a_contradiction_to_resolve(lab, examples):
    briefing = lab.shift(examples / "notes")["text"]

    (finding,) = lab.contradictions()["findings"]
    assert "nothing has more than one value of “installed at”" in finding["reason"]
    assert "more than one value" in briefing and "orchard" in briefing
    assert (finding["a"]["text"], finding["a"]["line"]) == ("installed at: [[North field]]", 3)
    assert not lab.holds("?device lab:installedAt ?site")
    assert lab.check()["consistent"]

    lab.resolve(finding["id"], "keep", winner="b")

    assert clashes(lab) == []
    assert lab.holds(f"{AT.format('orchard')} ; a lab:FieldSensor")
    assert not lab.holds(AT.format("north-field"))


def test_a_clash_follows_the_notes_and_the_ontology(bare, examples):
    bare.ingest([examples / "notes"])
    assert clashes(bare) == []

    bare.onto_import(examples / "lab.ttl")
    assert len(clashes(bare)) == 1
    loosened = bare.assert_turtle("lab:installedAt a owl:FunctionalProperty", remove=True)
    assert clashes(bare) == []
    bare.onto_revert(loosened["id"])
    assert len(clashes(bare)) == 1

    note = examples / "notes" / "Spring check.md"
    note.write_text(note.read_text().replace("Orchard", "North field"))
    bare.ingest([examples / "notes"])
    assert clashes(bare) == []


def test_the_winner_is_checked_against_a_third_value(lab):
    for site in "abc":
        lab.remember(triples=AT.format(site))
    first = next(f for f in lab.contradictions()["findings"] if f["b"]["text"].endswith(" b"))

    lab.resolve(first["id"], "keep", winner="b")

    proved = [pair for pair in clashes(lab) if not pair[0].endswith(".")]
    assert [[text[-1] for text in pair] for pair in proved] == [["b", "c"]]


def test_one_fact_can_clash_with_the_ontology_and_cannot_win(lab, vault):
    notes = {"Probe.md": "---\nchannels: many\n---\n", "Mast.md": "type:: Sensor\nchannels:: 40\n"}
    shifted = lab.shift(write(vault, notes))

    (finding,) = lab.contradictions()["findings"]
    (fact,) = (name for name in "ab" if finding[name]["text"] == "channels: many")
    assert "xsd:int" in finding["reason"] and "Your ontology" in shifted["text"]
    assert "at most 16 channels" in shifted["warnings"][0]["reason"]
    with pytest.raises(UsageError, match="cannot win"):
        lab.resolve(finding["id"], "keep", winner=fact)


def test_a_malformed_value_is_a_clash_and_stops_nothing_else(lab, vault):
    lab.assert_turtle("lab:page a owl:DatatypeProperty ; rdfs:range xsd:anyURI")
    lab.assert_turtle(
        "lab:built a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:range xsd:date"
    )
    lab.ingest([write(vault, {"A.md": "---\npage: a b %\nbuilt: [2020-01-01, 2021-01-01]\n---\n"})])

    reasons = sorted(each["reason"] for each in lab.contradictions()["findings"])

    assert "more than one value of built" in reasons[0] and "not one of its datatype" in reasons[1]
    assert lab.check()["consistent"]


def test_an_agents_triples_are_checked_as_it_remembers_them(lab):
    agent = lab.called_by("coder")
    first = agent.remember("Unit 7 measures wind.", triples="thing:u7 a lab:Sensor")

    second = agent.remember("It relays readings.", triples="thing:u7 a lab:Gateway")

    assert [hit["text"] for hit in second["conflicts"]] == ["u7 is sensor"]
    assert not lab.holds("thing:u7 a lab:Device")
    agent.retire(first["id"])
    assert lab.holds("thing:u7 a lab:Gateway, lab:Device") and clashes(lab) == []
    assert (
        agent.correct(second["id"], "A probe.", triples="thing:u7 a lab:Sensor")["conflicts"] == []
    )
    with pytest.raises(Refused, match="at most 16 channels"):
        agent.remember(triples="thing:u7 lab:channels 99")
    for triples in ("lab:Sensor rdfs:subClassOf lab:Site", "thing:x a eg:Policy", "[] a lab:Site"):
        with pytest.raises(UsageError):
            agent.remember(triples=triples)


def test_facts_of_two_projects_do_not_clash(lab, tmp_path):
    for name in ("one", "two"):
        subprocess.run(["git", "init", "-q", tmp_path / name], check=True)
    one, two = (lab.called_by("coder", tmp_path / name) for name in ("one", "two"))

    one.remember("Here.", triples=AT.format("a"))

    assert two.remember("There.", triples=AT.format("b"))["conflicts"] == []
    assert [each.holds(AT.format("a")) for each in (one, two, lab)] == [True, False, False]
    lab.remember("Everywhere.", triples=AT.format("a"))
    assert (len(clashes(one)), len(clashes(two))) == (0, 1)


def test_forgetting_a_note_leaves_nothing_of_its_facts(lab, examples):
    lab.shift(examples / "notes")
    lab.resolve(lab.contradictions()["findings"][0]["id"], "keep", winner="b")
    assert lab.holds("thing:orchard a lab:Site")

    lab.forget(str(examples / "notes" / "Spring check.md"), yes=True)

    assert [p for p, data in contents(lab.memory.folder).items() if b"rchard" in data] == []
    assert lab.holds(AT.format("north-field"))


def test_forgetting_takes_clashes_warnings_and_what_was_inferred_too(lab, vault):
    lab.assert_turtle(
        "lab:port a owl:DatatypeProperty . "
        "lab:Hub rdfs:subClassOf [ a owl:Restriction ; owl:onProperty lab:port ; "
        'owl:maxCardinality "1"^^xsd:nonNegativeInteger ]'
    )
    notes = {
        "A.md": '---\nabout: Unit\ntype: hub\ninstalled at: "[[Zanzibar]]"\n---\n',
        "B.md": "---\nabout: Unit\nport: 1\n---\n",
        "C.md": "---\nabout: Unit\nport: 2\n---\n",
        "D.md": "---\nabout: Quokka\ntype: sensor\nchannels: [wombat, 40]\n---\n",
    }
    assert lab.shift(write(vault, notes))["warnings"]
    lab.remember(triples="thing:unit lab:installedAt thing:roof")
    lab.ingest([write(vault, {"D.md": notes["D.md"].replace("wombat", "numbat")})])
    assert "it is Hub" in str(lab.contradictions())
    assert len(clashes(lab)) == 3 and lab.holds("thing:quokka a lab:Device")

    for name in ("A.md", "D.md"):
        lab.forget(str(vault / name), yes=True)

    files, words = contents(lab.memory.folder), (b"anzibar", b"mbat", b"it is Hub", b"uokka")
    assert [(p, w) for p, data in files.items() for w in words if w in data] == []
    assert not any(w in str(quad).encode() for quad in lab.memory.store._quads for w in words)
    assert clashes(lab) == [] and not lab.holds("thing:quokka ?p ?o")
    assert lab.holds("thing:unit lab:port 1, 2 ; lab:installedAt thing:roof")


def test_the_ontology_tools_see_the_facts_of_notes_that_no_shift_has_read(lab, vault):
    lab.ingest([write(vault, {"Mast.md": "---\ntype: sensor\n---\n"})])

    individuals = lab.onto_realize()["individuals"]

    assert any(each["iri"].endswith("mast") for each in individuals)


def test_a_memo_is_not_refused_for_a_shape_that_a_note_breaks(lab, vault):
    lab.ingest([write(vault, {"Mast.md": "---\ntype: sensor\nchannels: 40\n---\n"})])

    lab.remember(triples="thing:mast lab:installedAt thing:roof")

    assert lab.holds("thing:mast a lab:FieldSensor")
    with pytest.raises(Refused, match="at most 16 channels"):
        lab.remember(triples="thing:mast a lab:Sensor ; lab:channels 99")
