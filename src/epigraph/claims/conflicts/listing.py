"""Which contradictions a caller sees, and each as a result."""

from collections.abc import Iterable

from epigraph.api.results import Decision, Finding
from epigraph.kg.history import active
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG, PROV, RDFS
from epigraph.retrieval.entries import GLOBAL, statement_of
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.marks import Visibility


def sides_of(reader: Reader, contradiction: Node) -> list[Node]:
    """The earlier claim, then the later."""

    def when(claim: Node) -> tuple[bool, object, str]:
        found = reader.in_context(claim)
        return claim.iri == contradiction[EG.later], found[EG.time], found[EG.path] or ""

    return sorted(map(reader.node, contradiction.all(EG.side)), key=when)


def statements_of(sides: Iterable[Node]) -> frozenset[str]:
    return frozenset(map(statement_of, sides))


def span_of(contradiction: Node, side: Node) -> str:
    is_first = side.iri.value == min(each.value for each in contradiction.all(EG.side))
    return str(contradiction[EG.firstSpan if is_first else EG.secondSpan] or side[EG.text])


def open_contradictions(reader: Reader, scope: str = GLOBAL) -> list[Node]:
    """Likeliest first."""
    rows = reader.store.select("open_contradictions")
    return _visible(reader, (reader.node(row["contradiction"]) for row in rows), scope)


def resolved_contradictions(reader: Reader, scope: str) -> list[Node]:
    every = map(reader.node, active(reader.store, EG.Contradiction))
    return _visible(reader, (each for each in every if each[EG.settledBy]), scope)


def _visible(reader: Reader, contradictions: Iterable[Node], scope: str) -> list[Node]:
    """Of those between the same words, only the first."""
    firsts: dict[object, Node] = {}
    for contradiction in filter(Visibility(reader, scope).shows, contradictions):
        words = contradiction[EG.pair], statements_of(sides_of(reader, contradiction))
        firsts.setdefault(words, contradiction)
    return list(firsts.values())


def finding_of(reader: Reader, contradiction: Node) -> Finding:
    score, (a, b) = contradiction[EG.score], sides_of(reader, contradiction)
    return {
        "id": contradiction.iri.value,
        "verdict": "update" if contradiction[EG.later] else "contradiction",
        "score": score,
        "reason": contradiction[EG.reason],
        "a": reader.hit(a, score),
        "b": reader.hit(b, score),
        "spans": {"a": span_of(contradiction, a), "b": span_of(contradiction, b)},
        "resolution": _decision(reader, contradiction, a, b),
    }


def _decision(reader: Reader, contradiction: Node, a: Node, b: Node) -> Decision | None:
    if not contradiction[EG.settledBy]:
        return None
    resolution = reader.node(contradiction[EG.settledBy])
    activity = reader.node(resolution[PROV.wasGeneratedBy])
    return {
        "outcome": resolution[EG.outcome],
        "kept": {a.iri: "b", b.iri: "a"}.get(contradiction[EG.loser]),
        "reason": resolution[EG.reason],
        "by": reader.node(activity[PROV.wasAssociatedWith])[RDFS.label],
        "time": activity[PROV.endedAtTime].isoformat(),
    }
