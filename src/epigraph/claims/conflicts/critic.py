"""Picks the pairs of neighbouring claims that are worth judging, and judges them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from epigraph.api.progress import report
from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Judgement, Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS, worth_judging
from epigraph.claims.reconcile import statement_of
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.models.shelf import Shelf
from epigraph.retrieval.hits import Reader, said_time
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.nearest import Neighbours
from epigraph.retrieval.stored_passages import holds_records

PAIRS_AT_ONCE = 128

# The IRIs of two claims, in sorted order.
Ends = tuple[str, str]


def side_of(reader: Reader, claim: Node) -> Side:
    found = reader.in_context(claim)
    heading = (found[EG.heading] or "").replace("\n", " › ")
    return Side(
        claim[EG.text], statement_of(claim), found[EG.title] or "", heading, said_time(found)
    )


def judge_sentences(memory: Memory, pairs: Sequence[tuple[str, str]]) -> Iterator[Judgement]:
    """Pairs that somebody asks about: there is no context to read, and no screen."""
    embedder = memory.embedding.model()
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        report("Judging pairs", start, len(pairs))
        firsts, seconds = zip(*pairs[start : start + PAIRS_AT_ONCE], strict=True)
        cosines = (embedder.embed(firsts) * embedder.embed(seconds)).sum(axis=1)
        asked = zip(firsts, seconds, map(float, cosines), strict=True)
        yield from judge([Pair(Side(a, a), Side(b, b), c) for a, b, c in asked], memory.shelf.nli())


class Critic:
    """Judges each pair once, however many times it comes up."""

    def __init__(self, reader: Reader, shelf: Shelf) -> None:
        self._reader = reader
        self._shelf = shelf
        self._seen: set[Ends] = set()
        self._sides: dict[str, tuple[Side, object]] = {}

    def judge(self, neighbours: Mapping[str, Neighbours[str]]) -> dict[Ends, Judgement]:
        pairs = list(self._candidates(neighbours))
        judged: dict[Ends, Judgement] = {}
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            report("Looking for contradictions")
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
            in_records = holds_records(found[EG.path])
            section = found[EG.line] if in_records else (found[EG.heading], found[EG.page])
            self._sides[iri] = side_of(self._reader, claim), (claim[EG.source] or iri, section)
        return self._sides[iri]
