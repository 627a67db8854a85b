"""A small valid graph with an individual of every kind. Each file of samples/ adds its own."""

from pathlib import Path
from runpy import run_path

from pyoxigraph import NamedNode
from support import PERSON

from epigraph.kg.change import Change
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, PROV, RDF, RDFS, SKOS


def iri(name):
    return NamedNode(f"urn:test:{name}")


def change_of(kind=EG.Remembering):
    return Change(kind, PERSON)


def add_memo(change, name, text="A memo."):
    said = {EG.text: text, PROV.wasAttributedTo: PERSON.iri}
    return change.create(iri(name), [EG.Claim, EG.Memo], said)


def add_source(change, name):
    source, snapshot, passage = (iri(name + part) for part in ("", "-snapshot", "-passage"))
    dated = {EG.time: now(), EG.timeOrigin: EG.fromProperty}
    change.create(
        source, EG.Source, {EG.path: name, EG.title: name, EG.snapshot: snapshot, **dated}
    )
    change.generate(snapshot, EG.Snapshot, {EG.snapshotOf: source, EG.contentHash: "00"})
    placed = {EG.source: source, EG.line: 1}
    change.create(passage, EG.Passage, {EG.text: "Words.", EG.layout: "pro:0:0", **placed})
    claim = {EG.text: "Words.", EG.passage: passage, **placed}
    return change.create(iri(f"{name}-claim"), EG.Claim, claim)


def add_contradiction(change, name, *sides):
    found = {EG.side: sides, EG.score: 0.9, EG.reason: "They clash.", EG.pair: name}
    return change.create(iri(name), EG.Contradiction, found)


def sample():
    change = change_of()
    a, b, memo = add_source(change, "a"), add_source(change, "b"), add_memo(change, "memo")
    change.add(memo, {EG.project: change.in_project("example.org/app")})
    change.add(iri("vault"), {RDF.type: EG.Vault, EG.path: "/notes"})
    change.add(iri("tag"), {RDF.type: EG.Tag, SKOS.prefLabel: "tag"})
    change.create(iri("link"), EG.RelatedLink, {EG.end: [a, b], EG.score: 0.7})
    change.create(iri("authors"), EG.AuthorLink, {EG["from"]: iri("a"), EG.to: iri("b")})
    add_contradiction(change, "clash", a, memo)
    thread = change.create(iri("thread"), EG.Thread, {RDFS.label: "Topic"})
    for claim in (a, b, memo):
        change.add(claim, {EG.thread: thread})
    change.create(iri("resolution"), EG.Resolution, {EG.pair: "other", EG.outcome: "both"})
    change.create(iri("mute"), EG.Mute, {EG.path: "/notes/drafts"})
    change.generate(iri("growth"), EG.Growth, {EG.grew: thread, EG.gained: 3})
    change.generate(iri("hit"), EG.Hit, {EG.found: memo, EG.rank: 1, EG.score: -0.5})
    ran = {PROV.wasAssociatedWith: PERSON.iri, PROV.startedAtTime: now(), PROV.endedAtTime: now()}
    change.add(iri("search"), {RDF.type: EG.Search, EG.query: "words", EG.mode: "fast", **ran})
    change.add(iri("refusal"), {RDF.type: EG.Refusal, EG.reason: "Because.", **ran})
    for path in sorted(Path(__file__).with_name("samples").glob("*.py")):
        run_path(str(path))["add_to"](change)
    return change
