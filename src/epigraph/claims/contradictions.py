"""Proposes contradictions between neighbouring claims, and lists the open ones."""

from collections.abc import Iterable, Mapping

from pyoxigraph import NamedNode

from epigraph.api.progress import report
from epigraph.api.results import Finding
from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Judgement, Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS, worth_judging
from epigraph.claims.reconcile import statement_of
from epigraph.kg.change import Change
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG
from epigraph.models.shelf import Shelf
from epigraph.retrieval.entries import GLOBAL, entry_of
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.nearest import Neighbours
from epigraph.retrieval.stored_passages import holds_records

PAIRS_AT_ONCE = 128

Ends = tuple[str, str]


class Critic:
    """Judges each pair once, however many times it comes up."""

    def __init__(self, reader: Reader, shelf: Shelf) -> None:
        self._reader = reader
        self._shelf = shelf
        self._seen: set[Ends] = set()
        self._sides: dict[str, tuple[Side, object]] = {}

    def introduce(self, claim: str, text: str) -> None:
        """Make known a claim that is not in the graph yet."""
        self._sides[claim] = Side(text, text), claim

    def judge(self, neighbours: Mapping[str, Neighbours[str]]) -> dict[Ends, Judgement]:
        pairs = list(self._candidates(neighbours))
        judged: dict[Ends, Judgement] = {}
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            report("Checking claims against each other", start, len(pairs))
            some = dict(pairs[start : start + PAIRS_AT_ONCE])
            judged.update(zip(some, judge(list(some.values()), self._shelf.nli()), strict=True))
        return judged

    def _candidates(self, neighbours: Mapping[str, Neighbours[str]]) -> Iterable[tuple[Ends, Pair]]:
        for claim, near in neighbours.items():
            for other, cosine in near[:NEIGHBOURS]:
                ends = (min(claim, other), max(claim, other))
                if cosine < MIN_COSINE or ends in self._seen:
                    continue
                self._seen.add(ends)
                (a, a_section), (b, b_section) = map(self._side, ends)
                # Within a section, an author who says two things is drawing a contrast.
                if a_section != b_section and worth_judging(pair := Pair(a, b, cosine)):
                    yield ends, pair

    def _side(self, iri: str) -> tuple[Side, object]:
        if iri not in self._sides:
            claim = self._reader.node(iri)
            found = self._reader.in_context(claim)
            title, heading = found[EG.title] or "", found[EG.heading] or ""
            place = found[EG.line] if holds_records(found[EG.path]) else (heading, found[EG.page])
            side = Side(claim[EG.text], statement_of(claim), title, heading.replace("\n", " › "))
            self._sides[iri] = side, (claim[EG.source] or iri, place)
        return self._sides[iri]


def propose(reader: Reader, change: Change, judged: Mapping[Ends, Judgement]) -> None:
    """Record the contradictions. One that was retired is not proposed again."""
    for ends, judgement in judged.items():
        iri = mint("contradiction", *ends)
        if judgement.verdict == "contradiction" and reader.store.value(iri, EG.status) is None:
            change.create(
                iri,
                EG.Contradiction,
                {
                    EG.side: map(NamedNode, ends),
                    EG.score: round(judgement.score, 4),
                    EG.reason: judgement.reason,
                },
            )


def sides_of(reader: Reader, contradiction: Node) -> list[Node]:
    """The earlier claim, then the later."""

    def when(claim: Node) -> tuple[object, str]:
        found = reader.in_context(claim)
        return found[EG.time], found[EG.path] or ""

    return sorted(map(reader.node, contradiction.all(EG.side)), key=when)


def open_contradictions(reader: Reader, scope: str = GLOBAL) -> list[Node]:
    """Those whose two sides the scope sees, likeliest first."""
    visible = [
        contradiction
        for contradiction in map(reader.node, active(reader.store, EG.Contradiction))
        if {entry_of(reader.node(side)).scope for side in contradiction.all(EG.side)}
        <= {GLOBAL, scope}
    ]
    return sorted(visible, key=lambda contradiction: -contradiction[EG.score])


def finding_of(reader: Reader, contradiction: Node) -> Finding:
    score = contradiction[EG.score]
    a, b = (reader.hit(side, score) for side in sides_of(reader, contradiction))
    return {
        "id": contradiction.iri.value,
        "verdict": "contradiction",
        "score": score,
        "reason": contradiction[EG.reason],
        "a": a,
        "b": b,
    }
