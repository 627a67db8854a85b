"""Says of a hit that one of its claims is contested or overruled, and by what."""

from collections.abc import Container, Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.results import Hit, Mark
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import GLOBAL, entry_of
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.vector_set import VectorSet


class Visibility:
    """A scope sees a contradiction if it sees both sides, and neither lies in a muted folder."""

    def __init__(self, reader: Reader, scope: str) -> None:
        self._reader = reader
        self._scopes = {GLOBAL, scope}
        self._muted = [Path(row["path"]) for row in reader.store.select("mutes")]

    def shows(self, contradiction: Node) -> bool:
        return all(self._shows(self._reader.node(side)) for side in contradiction.all(EG.side))

    def _shows(self, claim: Node) -> bool:
        path = self._muted and self._reader.in_context(claim)[EG.path]
        muted = path and any(map(Path(path).is_relative_to, self._muted))
        return not muted and entry_of(claim).scope in self._scopes


class Marker:
    """With `among`, only what those passages and memos say counts as the other side."""

    def __init__(
        self, reader: Reader, claims: VectorSet, scope: str, among: Container[str] | None
    ) -> None:
        self._reader = reader
        self._claims = claims
        self._visibility = Visibility(reader, scope)
        self._among = among

    def marks(self, found: Node) -> list[Mark]:
        store = self._reader.store
        claims = [found.iri] if found.is_a(EG.Memo) else store.subjects(EG.passage, found.iri)
        # Of claims that repeat each other, only one is the side of a contradiction.
        speakers = {self._claims.speaker_for(claim.value) for claim in claims}
        return [mark for iri in sorted(filter(None, speakers)) for mark in self._on(NamedNode(iri))]

    def _on(self, iri: NamedNode) -> Iterator[Mark]:
        reader = self._reader
        for contradiction in map(reader.node, reader.store.active_subjects(EG.side, iri)):
            claim = reader.node(iri)
            (other,) = (reader.node(side) for side in contradiction.all(EG.side) if side != iri)
            known = self._among is None or (other[EG.passage] or other.iri).value in self._among
            if not (known and self._visibility.shows(contradiction)):
                continue
            if contradiction[EG.standing] == EG.open:
                mark = "contested"
            elif (resolution := contradiction[EG.settledBy]) in claim.all(EG.overruledBy):
                superseded = reader.node(resolution)[EG.outcome] == "supersede"
                mark = "superseded" if superseded else "rejected"
            else:
                continue
            yield {
                "mark": mark,
                "claim": claim[EG.text],
                "other_is_later": other.iri == contradiction[EG.later],
                "other": reader.hit(other, contradiction[EG.score]),
                "finding": contradiction.iri.value,
            }


def below_what_overrules_them(hits: list[Hit]) -> list[Hit]:
    """Whoever reads only the first of two hits should get the one that stands."""

    def place(rank: int) -> float:
        winners = (m["other"]["text"] for m in hits[rank]["marks"] if m["mark"] != "contested")
        return max([rank, *(holder(text) + 0.5 for text in winners)])

    def holder(text: str) -> int:
        holding = (i for i, hit in enumerate(hits) if text in " ".join(hit["text"].split()))
        return next(holding, -1)

    return [hits[rank] for rank in sorted(range(len(hits)), key=place)]
