"""Says of a hit that one of its claims is contested or overruled, and by what."""

from collections.abc import Container, Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.results import Mark, SearchHit
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import sees
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.vector_set import VectorSet


class Visibility:
    """A scope sees a contradiction if it sees both sides, unless one is only in muted folders."""

    def __init__(self, reader: Reader, scope: str) -> None:
        self._reader = reader
        self._scope = scope
        self._muted = [Path(row["path"]) for row in reader.store.select("mutes")]

    def shows(self, contradiction: Node) -> bool:
        return all(
            sees(self._scope, side)
            and not (self._muted and all(map(self._is_muted, self._copies(side))))
            for side in map(self._reader.node, contradiction.all(EG.side))
        )

    def _copies(self, claim: Node) -> Iterator[Node]:
        yield claim
        for link in map(self._reader.node, self._reader.store.active_subjects(EG.end, claim.iri)):
            if link.is_a(EG.RepeatLink):
                yield from map(self._reader.node, link.all(EG.end))

    def _is_muted(self, claim: Node) -> bool:
        path = self._reader.in_context(claim)[EG.path]
        return path is not None and any(map(Path(path).is_relative_to, self._muted))


class Marker:
    """With `among`, only what those passages and memos say counts as the other side."""

    def __init__(
        self, reader: Reader, claims: VectorSet, scope: str, among: Container[str] | None
    ) -> None:
        self._reader = reader
        self._claims = claims
        self._scope = scope
        self._visibility = Visibility(reader, scope)
        self._among = among

    def marks(self, found: Node) -> list[Mark]:
        store = self._reader.store
        claims = [found.iri] if found.is_a(EG.Claim) else store.subjects(EG.passage, found.iri)
        # Of claims that repeat each other, only one is the side of a contradiction.
        twins = {twin for each in claims for twin in self._claims.twins_of(each.value, self._scope)}
        marks = [mark for iri in sorted(twins) for mark in self._on(NamedNode(iri))]
        for claim in claims if found.active else ():
            if not store.is_active(claim):
                text = store.value(claim, EG.text)
                marks.append({"mark": "retired", "claim": text, "other": None, "finding": None})
        return list({(m["mark"], m["claim"], _other_text(m)): m for m in marks}.values())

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
            elif contradiction[EG.loser] == iri:
                superseded = reader.node(contradiction[EG.settledBy])[EG.outcome] == "supersede"
                mark = "superseded" if superseded else "rejected"
            else:
                continue
            yield {
                "mark": mark,
                "claim": claim[EG.text],
                "other": reader.hit(other, contradiction[EG.score]),
                "finding": contradiction.iri.value,
            }


def _other_text(mark: Mark) -> str:
    return mark["other"]["text"] if mark["other"] else ""


def below_what_overrules_them(hits: list[SearchHit]) -> list[SearchHit]:
    """Whoever reads only the first of two hits should get the one that stands."""

    def place(rank: int) -> float:
        winners = (
            _other_text(m) for m in hits[rank]["marks"] if m["mark"] in ("superseded", "rejected")
        )
        return max([rank, *(holder(text) + 0.5 for text in winners)])

    def holder(text: str) -> int:
        holding = (i for i, hit in enumerate(hits) if text in " ".join(hit["text"].split()))
        return next(holding, -1)

    return [hits[rank] for rank in sorted(range(len(hits)), key=place)]
