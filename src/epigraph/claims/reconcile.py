"""Brings a source's claims in line with its passages, keeping those whose words are the same."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from epigraph.claims.concepts import concepts
from epigraph.claims.extraction import Sentence, claims_in
from epigraph.claims.names import names_in
from epigraph.kg.change import Change
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.sources.passages import Passage, blocks_of


@dataclass(frozen=True, slots=True)
class Placed:
    """A passage with its IRI and the title that it stands under."""

    iri: NamedNode
    passage: Passage
    title: str | None


def statement_of(claim: Node) -> str:
    statement: str = claim[EG.statement] or claim[EG.text]
    return statement


def carry_over(store: Store, change: Change, source: NamedNode, placed: Iterable[Placed]) -> None:
    """After an edit, move the claims that are still there and retire the rest."""
    if claims := _stored_claims(store, source):
        _match(change, claims, placed)


def catalogue(
    store: Store,
    change: Change,
    source: NamedNode,
    placed: Iterable[Placed],
    withdrawn: Container[str],
) -> None:
    """Also add the claims that are new, unless their statement was retired on request."""
    seen: Counter[str] = Counter()
    for passage, sentence in _match(change, _stored_claims(store, source), placed):
        if sentence.statement in withdrawn:
            continue
        text, statement = sentence.text, sentence.statement
        seen[statement] += 1
        iri = store.unused_iri("claim", source, statement, seen[statement])
        change.create(
            iri,
            EG.Claim,
            {
                EG.text: text,
                EG.statement: statement if statement != text else None,
                EG.source: source,
                EG.passage: passage,
                EG.line: sentence.line,
                EG.mentions: concepts(store, change, EG.NamedThing, names_in(text)),
            },
        )


def _stored_claims(store: Store, source: NamedNode) -> list[Node]:
    return [store.node(row["claim"]) for row in store.select("claims_of_source", source=source)]


def _match(
    change: Change, claims: list[Node], placed: Iterable[Placed]
) -> list[tuple[NamedNode, Sentence]]:
    """Returns the sentences that no stored claim stands for."""
    waiting: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for claim in reversed(claims):
        waiting[claim[EG.text], statement_of(claim)].append(claim)
    unmatched = []
    for each in placed:
        for sentence in claims_in(blocks_of(each.passage), each.title or ""):
            if not (same := waiting.get((sentence.text, sentence.statement))):
                unmatched.append((each.iri, sentence))
            elif ((claim := same.pop())[EG.passage], claim[EG.line]) != (each.iri, sentence.line):
                change.replace(claim.iri, {EG.passage: each.iri, EG.line: sentence.line})
    for gone in waiting.values():
        for claim in gone:
            change.retire(claim.iri)
    return unmatched
