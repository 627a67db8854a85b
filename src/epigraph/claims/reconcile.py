"""Claims as triples: adding a passage's claims, and keeping them through an edit of their note."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime

from pyoxigraph import NamedNode

from epigraph.claims.concepts import concepts
from epigraph.claims.detector.periods import held
from epigraph.claims.extraction import Sentence
from epigraph.claims.names import names_in
from epigraph.kg.change import Change, Properties
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import statement_of
from epigraph.retrieval.hits import Reader, said_time


def read_from(store: Store, change: Change, text: str, said: datetime | None) -> Properties:
    """What the words of any claim tell: the things that they name, and when they held."""
    start, end = held(text, said)
    return {
        EG.text: text,
        EG.mentions: concepts(store, change, EG.NamedThing, names_in(text)),
        EG.heldFrom: start,
        EG.heldUntil: end,
    }


class Withdrawn:
    """The claims that were retired on request, which are not made again."""

    def __init__(self, store: Store) -> None:
        rows = store.select("retired_on_request")
        self._statements = {row["statement"] or row["text"] for row in rows}
        # Once its note is renamed or edited, the same words may stand alone in another way.
        self._displaced = {row["text"] for row in rows if not row["stillThere"]}

    def covers(self, sentence: Sentence) -> bool:
        return sentence.statement in self._statements or sentence.text in self._displaced


def add_claims(
    reader: Reader,
    change: Change,
    passage: Node,
    sentences: Iterable[Sentence],
    withdrawn: Withdrawn,
) -> None:
    """Leaves out those that the passage has kept through an edit, and those retired on request."""
    store, said = reader.store, said_time(reader.in_context(passage))
    kept = Counter(store.value(c, EG.text) for c in store.active_subjects(EG.passage, passage.iri))
    seen: Counter[str] = Counter()
    for sentence in sentences:
        text, statement = sentence.text, sentence.statement
        seen[text] += 1
        if seen[text] > kept[text] and not withdrawn.covers(sentence):
            change.create(
                store.unused_iri("claim", passage.iri, text, seen[text]),
                EG.Claim,
                {
                    **read_from(store, change, text, said),
                    EG.statement: statement if statement != text else None,
                    EG.source: passage[EG.source],
                    EG.passage: passage.iri,
                    EG.line: sentence.line,
                },
            )


def carry_over(
    store: Store,
    change: Change,
    source: NamedNode,
    moved_by: Mapping[NamedNode, int],
    in_new_passages: Iterable[tuple[NamedNode, Sentence]],
) -> None:
    """`moved_by` says by how many lines each surviving passage has moved.

    A claim of another passage follows its words into a new one, or is retired with its own.
    """
    homeless: dict[tuple[str, str], list[Node]] = defaultdict(list)
    for row in reversed(store.select("claims_of_source", source=source)):
        claim = store.node(row["claim"])
        if claim[EG.passage] not in moved_by:
            homeless[claim[EG.text], statement_of(claim)].append(claim)
        elif lines := moved_by[claim[EG.passage]]:
            change.replace(claim.iri, {EG.line: claim[EG.line] + lines})
    for passage, sentence in in_new_passages if homeless else ():
        if same := homeless.get((sentence.text, sentence.statement)):
            change.replace(same.pop().iri, {EG.passage: passage, EG.line: sentence.line})
