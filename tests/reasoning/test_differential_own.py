"""With a user's ontology too, the verdict is that of pySHACL and HermiT on the whole graph."""

import os
import random
from collections import Counter

import pyshacl
import pytest
import rdflib
from sample_graph import add_memo, add_source, change_of
from support import PERSON

from epigraph.api.errors import Refused
from epigraph.axioms.editing import decide, submit
from epigraph.axioms.reading import Proposal, read_turtle
from epigraph.kg.own import OwnOntology
from epigraph.kg.statements import facts_in_statements, is_shape, statements_of
from epigraph.kg.store import ntriples

STEPS = 36
SEEDS = range(1, 1 + int(os.environ.get("EPIGRAPH_TEST_SEEDS", "1")))
CLASS = "owl#Class> .\n"
START = """@prefix : <urn:own:> .
:A a owl:Class . :B a owl:Class ; owl:disjointWith :A . :C a owl:Class .
:r a owl:ObjectProperty ; rdfs:range :A . :s a owl:ObjectProperty .
:n a owl:DatatypeProperty, owl:FunctionalProperty ."""


def random_turtle(rng, classes):
    pick, new = rng.choice, f":N{len(classes)}"

    def expression(depth=0):
        if depth > 1 or rng.random() < 0.55:
            return pick(classes[:2] * 6 + classes * 2 + ["eg:Concept", "prov:Activity"])
        on = f"[ a owl:Restriction ; owl:onProperty {pick([':r', ':s'])} ;"
        return pick(
            [
                f"{on} owl:someValuesFrom {expression(depth + 1)} ]",
                f"{on} owl:allValuesFrom {expression(depth + 1)} ]",
                f'{on} owl:maxCardinality "{pick([0, 1])}"^^xsd:nonNegativeInteger ]',
                f"[ a owl:Class ; owl:complementOf {expression(depth + 1)} ]",
                f"[ a owl:Class ; owl:intersectionOf ( {pick(classes)} {expression(depth + 1)} ) ]",
            ]
        )

    one, other = pick([":x", ":y", ":z"]), pick([":x", ":y", ":z"])
    fresh = [
        f"{new} a owl:Class ; rdfs:subClassOf {expression()}, {expression()}",
        f"{new} a owl:Class ; rdfs:subClassOf {pick(classes)} ; owl:disjointWith {pick(classes)}",
        f"{new} a owl:Class ; owl:equivalentClass {expression()}",
    ]
    shape = "[] sh:targetClass {} ; sh:property [ sh:path {} ; {} ]"
    others = [
        f"{pick(classes)} rdfs:subClassOf {expression()}",
        f"{pick(classes)} rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :s ; "
        f"owl:hasValue {one} ]",
        f"{one} a {expression()}",
        f"{one} {pick([':r', ':s'])} {other}",
        f'{one} :n "{pick([1, 2])}"^^xsd:int',
        shape.format(pick(classes), ":n", pick(["sh:minCount 1", "sh:maxInclusive 1"])),
        shape.format("eg:Memo", "eg:text", pick(["sh:maxLength 8", 'sh:pattern "^A"'])),
    ]
    return pick(fresh * 2 + others), new


def passes_on_the_whole_graph(graph, statements, records):
    def as_rdflib(facts):
        return rdflib.Graph().parse(data=ntriples(facts), format="nt")

    shapes = set(filter(is_shape, statements))
    whole = [*graph.schema.facts, *facts_in_statements(statements - shapes), *records]
    shacl = as_rdflib(facts_in_statements(shapes))
    conforms = not shapes or pyshacl.validate(as_rdflib(whole), shacl_graph=shacl)[0]
    return conforms and graph.hermit.is_coherent(whole)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gate_agrees_on_additions_deletions_reverts_and_records(graph, seed):
    rng, classes, seen = random.Random(seed), [":A", ":B", ":C"], Counter()
    facts, prefixes = read_turtle(START, graph.own)
    submit(graph, PERSON, Proposal("Start", statements_of(facts), prefixes=prefixes))
    for step in range(STEPS):
        after, records, new = graph.own.statements, list(graph.store.facts()), None
        # Without its declaration, a class in use would be outside OWL 2 DL.
        edits = [
            e
            for e in graph.own.edits
            if not any(s.endswith(CLASS) and s.count("\n") == 1 for s in e.adds)
        ]
        action = rng.choice(["add"] * 5 + ["remove", "record"] + ["revert"] * bool(edits))
        if action == "add":
            turtle, new = random_turtle(rng, classes)
            given = Proposal("Add", statements_of(read_turtle(turtle, graph.own)[0]))
            after, new = after | given.adds, new if turtle.startswith(new) else None
        elif action == "remove":
            axioms = sorted(s for s in after if s.count("\n") > 1 or "#type>" not in s)
            given = Proposal("Remove", removes={rng.choice(axioms)})
            after = after - given.removes
        elif action == "revert":
            given = rng.choice(edits)
            after = OwnOntology(each for each in graph.own.edits if each is not given).statements
        else:
            given = change_of()
            add_source(given, f"source{step}")
            add_memo(given, f"memo{step}", rng.choice(["A memo.", "Another memo.", "Brief."]))
            records += [(s, p, o) for s, d in given.added.items() for p in d for o in d[p]]
        expected = passes_on_the_whole_graph(graph, after, records)
        try:
            if action == "record":
                graph.commit(given)
            elif action == "revert":
                decide(graph, PERSON, given.record.iri, "revert")
            else:
                submit(graph, PERSON, given)
            verdict = True
        except Refused as refusal:
            if "Epigraph's own" in str(refusal):
                continue  # Coherent or not, it would constrain our terms.
            verdict = False
        assert verdict == expected, (step, action, given)
        assert not verdict or graph.own.statements == after
        classes += [new] * bool(verdict and new)
        seen.update([verdict, action])

    assert min(seen[each] for each in (True, False)) >= 3
    assert min(seen[each] for each in ("remove", "revert", "record")) >= 1
    assert OwnOntology.read(graph.store).statements == graph.own.statements
