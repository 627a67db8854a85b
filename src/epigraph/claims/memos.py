"""Remembers a claim directly, and tells the caller what it conflicts with or repeats."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from pyoxigraph import NamedNode

from epigraph.api.errors import ModelUnavailable, UsageError
from epigraph.api.results import Hit, RememberResult
from epigraph.claims.conflicts.critic import Critic, Ends
from epigraph.claims.conflicts.proposing import propose
from epigraph.claims.detector.pairs import Judgement
from epigraph.claims.detector.screen import NEIGHBOURS
from epigraph.claims.reconcile import read_from
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import awaiting
from epigraph.kg.node import Node
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG, PROV
from epigraph.retrieval.entries import scope_of, text_key
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.marks import Marker
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.nearest import Neighbours
from epigraph.sources.language import is_english
from epigraph.sources.secrets import mask
from epigraph.sources.text import clean, normalized

MAX_CHARACTERS = 10_000
REPEAT_COSINE = 0.95


@dataclass(frozen=True)
class Memo:
    """`project` is where it applies, and `seen_from` the project that the caller is in."""

    text: str
    project: str | None = None
    seen_from: str | None = None
    said: datetime | None = None
    corrects: NamedNode | None = None
    # Adds its triples to its change, and returns the claims that they clash with.
    facts: Callable[[Change, Node], list[Node]] | None = None


def storable(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The text has over {MAX_CHARACTERS:,} characters. Ingest it as a file.")
    return " ".join(mask(normalized(clean(text))).split())


def remember(memory: Memory, principal: Principal, memo: Memo) -> RememberResult:
    if not (text := storable(memo.text)):
        raise UsageError("There is nothing to remember: the text is empty.")
    store, scope = memory.store, scope_of(memo.project or memo.seen_from)
    change, said = Change(EG.Remembering, principal), memo.said or now()
    iri = change.create(
        mint("claim"),
        [EG.Claim, EG.Memo],
        {
            EG.text: text,
            EG.time: said,
            EG.timeOrigin: EG.fromProperty if memo.said else EG.fromClock,
            EG.project: change.in_project(memo.project),
            PROV.wasAttributedTo: principal.iri,
            PROV.wasRevisionOf: memo.corrects,
        },
    )
    reader = Reader(store, Node(iri, change.added[iri]))
    comparison = _Comparison(memory, reader, iri, scope, memo.corrects)
    comparison.extend()
    # Under the lock nothing can come or go, so two callers at once still hear of each other.
    with memory.graph.lock:
        comparison.extend()
        if memo.corrects:
            change.retire(memo.corrects)
        change.add(iri, read_from(store, change, text, said))
        change.add(iri, {EG.unreadIn: None if is_english(text) else change.activity})
        change.note({EG.unchecked: (unchecked := comparison.unchecked())})
        propose(reader, change, comparison.conflicts())
        conflicts, repeats = comparison.conflicting_hits(), comparison.repeating_hits()
        if memo.facts:
            conflicts[:0] = [reader.hit(each, 1.0) for each in memo.facts(change, reader.node(iri))]
        memory.graph.commit(change)
    return {
        "id": iri.value,
        "project": memo.project,
        "conflicts": conflicts,
        "repeats": repeats,
        "unchecked": unchecked,
    }


class _Comparison:
    """A memo that is not stored yet, against the claims that its scope sees."""

    def __init__(
        self, memory: Memory, reader: Reader, memo: NamedNode, scope: str, ignored: NamedNode | None
    ) -> None:
        self._memory = memory
        self._reader = reader
        self._memo = memo.value
        self._text: str = reader.node(memo)[EG.text]
        self._scope = scope
        self._ignored = ignored.value if ignored else None
        self._critic = Critic(memory, reader)
        self._near: Neighbours[str] = []
        self._judged: dict[Ends, Judgement] = {}
        self._failure: str | None = None
        self._version = -1

    def extend(self) -> None:
        """Compare with the nearest claims, unless they are as they were the last time."""
        if self._version == (version := self._memory.indexes.version):
            return
        self._version = version
        try:
            (vector,) = self._memory.embedding.vectors([self._text])
            if len(vector):
                rows = self._memory.indexes.claims.search(vector, NEIGHBOURS, self._scope)
                self._near = [(c, cosine) for cs, cosine in rows for c in self._others(cs)[:1]]
            self._judged |= self._critic.conflicts({self._memo: self._near})
        except ModelUnavailable as error:
            self._failure = f"It was not checked for conflicts; the next shift will try. {error}"

    def conflicts(self) -> dict[Ends, Judgement]:
        def stands(claim: str) -> bool:
            current = claim != self._ignored and self._memory.store.is_active(NamedNode(claim))
            return claim == self._memo or current

        return {e: j for e, j in self._judged.items() if all(map(stands, e))}

    def conflicting_hits(self) -> list[Hit]:
        scores = {end: j.score for ends, j in self.conflicts().items() for end in ends}
        return self._hits({claim: score for claim, score in scores.items() if claim != self._memo})

    def repeating_hits(self) -> list[Hit]:
        twins = self._memory.indexes.claims.twins(text_key(self._text), self._scope)
        opposed = {end for ends in self.conflicts() for end in ends}
        # Vectors barely tell one number from another.
        close = {
            claim: cosine
            for claim, cosine in self._near
            if cosine >= REPEAT_COSINE and claim not in opposed
            if _digits(self._reader.node(claim)[EG.text]) == _digits(self._text)
        }
        return self._hits(close | dict.fromkeys(self._others(twins)[:NEIGHBOURS], 1.0))

    def unchecked(self) -> list[str]:
        behind = self._memory.indexes.claims.waiting or any(
            awaiting(self._memory.store, EG.Cataloguing)
        )
        foreign = not is_english(self._text)
        reasons = [
            self._failure,
            foreign and "It is not in English, so it was not checked for conflicts.",
            behind and "Files ingested since the last shift were not compared; the next one will.",
        ]
        return [reason for reason in reasons if isinstance(reason, str)]

    def _others(self, claims: list[str]) -> list[str]:
        return [claim for claim in claims if claim != self._ignored]

    def _hits(self, scores: dict[str, float]) -> list[Hit]:
        best_first = sorted(scores, key=lambda claim: -scores[claim])
        marker = Marker(self._reader, self._memory.indexes.claims, self._scope, None)
        return [
            {**self._reader.hit(claim, scores[claim.iri.value]), "marks": marker.marks(claim)}
            for claim in map(self._reader.node, best_first)
        ]


def _digits(text: str) -> list[str]:
    return list(filter(str.isdigit, text))
