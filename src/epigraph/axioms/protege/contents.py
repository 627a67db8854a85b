"""What an export holds: which records, and a label for each class and individual."""

from collections.abc import Iterable, Iterator

from pyoxigraph import Literal, NamedNode

from epigraph.api.errors import UsageError
from epigraph.axioms.facts.vocabulary import name_key, plain_name, vocabulary_of
from epigraph.axioms.reading import uses_in
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.own import OwnOntology
from epigraph.kg.schema import Schema, by_subject, facts_of
from epigraph.kg.statements import Statement, facts_in_statements
from epigraph.kg.store import Store
from epigraph.kg.terms import Fact, Subject
from epigraph.kg.vocabulary import EG, OURS, OWL, PROV, RDF, RDFS, RESERVED, SKOS

LABEL_CHARACTERS = 80
_NAMING = (SKOS.prefLabel, EG.statement, EG.text, EG.title, EG.query, EG.reason, EG.path)


def records_in(store: Store, schema: Schema, part: str | None) -> list[Fact]:
    """With their labels. What a part only points at comes with just its types and its label."""
    if part is None:
        described = by_subject(store.facts())
        chosen = set(described)
    else:
        chosen = _thread(store, part) or _kind(store, schema, part)
        described = {node: store.describe(node) for node in chosen}
        values = {v for facts in described.values() for each in facts.values() for v in each}
        beyond = (v for v in values - chosen if isinstance(v, NamedNode))
        described |= {node: facts for node in beyond if (facts := store.describe(node))}
    records: list[Fact] = []
    for node, facts in described.items():
        records += facts_of(
            node, facts if node in chosen else {RDF.type: facts.get(RDF.type, set())}
        )
        if isinstance(node, NamedNode) and (RDFS.label not in facts or node not in chosen):
            records.append((node, RDFS.label, Literal(_label(Node(node, facts), schema))))
    return records


def _thread(store: Store, part: str) -> set[Subject]:
    """Its claims, where they come from, and the links and contradictions between them."""
    named = (
        thread
        for thread in active(store, EG.Thread)
        if part == thread.value or name_key(part) == name_key(store.value(thread, RDFS.label))
    )
    chosen: set[Subject] = set()
    for thread in named:
        claims = set(store.active_subjects(EG.thread, thread))
        chosen |= {thread, *claims}
        for claim in claims:
            chosen.update(filter(None, (store.value(claim, p) for p in (EG.passage, EG.source))))
            chosen.update(store.active_subjects(EG.side, claim))
            links = map(store.node, store.active_subjects(EG.end, claim))
            chosen.update(link.iri for link in links if claims.issuperset(link.all(EG.end)))
    return chosen


def _kind(store: Store, schema: Schema, part: str) -> set[Subject]:
    kinds = {
        s: plain_name(s) for s, _, o in schema.facts if o == OWL.Class if isinstance(s, NamedNode)
    }
    name = name_key(part.removeprefix(EG.base).rpartition(":")[2])
    for kind in (k for k in kinds if name in (key := name_key(kinds[k]), f"{key}s")):
        below = (each for each in kinds if kind in schema.classes_of({RDF.type: {each}}))
        return {record for each in below for record in store.subjects(RDF.type, each)}
    raise UsageError(
        f"{part!a} is no part of the graph. Give `ontology`, a kind such as claims or sources, or "
        "the name or id of a thread, which `epigraph query threads` lists."
    )


def _label(record: Node, schema: Schema) -> str:
    if label := record[RDFS.label]:
        return str(label)
    types = sorted(record.all(RDF.type), key=lambda t: len(schema.classes_of({RDF.type: {t}})))
    kind = Node(types[-1], schema.described.get(types[-1], {}))[RDFS.label] if types else "record"
    if said := next((values[0] for values in map(record.all, _NAMING) if values), None):
        start = " ".join(said[:LABEL_CHARACTERS].split())
        return f"{kind}: {start}{'…' * (len(said) > LABEL_CHARACTERS)}"
    when = record[PROV.startedAtTime] or record[EG.time]
    return f"{kind} of {when:%Y-%m-%d %H:%M:%S}" if when else f"{kind} {record.iri.value[-6:]}"


def extras_for(own: OwnOntology, facts: Iterable[Statement]) -> Iterator[Fact]:
    """Labels for the user's classes and individuals that lack one, and lacking declarations."""
    stated, vocabulary = facts_in_statements(facts), vocabulary_of(own)
    for term, kind in uses_in(stated):
        if not vocabulary.is_a(term, OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty):
            yield term, RDF.type, kind
    every = facts_in_statements(own.axioms) + stated
    named: set[object] = set()
    for subject, predicate, value in every:
        is_typing = value in (OWL.Class, OWL.NamedIndividual) or not _is_language(value)
        if predicate == RDF.type and is_typing:
            named.add(subject)
        elif vocabulary.is_a(predicate, OWL.ObjectProperty, OWL.DatatypeProperty):
            named.update((subject, value))
    for each in named - {subject for subject, predicate, _ in every if predicate == RDFS.label}:
        if isinstance(each, NamedNode) and not each.value.startswith((OURS, *RESERVED)):
            yield each, RDFS.label, Literal(plain_name(each))


def _is_language(term: object) -> bool:
    return isinstance(term, NamedNode) and term.value.startswith(RESERVED)
