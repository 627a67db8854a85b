"""Remembers a claim directly, and tells the caller what it conflicts with or repeats."""

from pyoxigraph import NamedNode

from epigraph.api.errors import ModelUnavailable, UsageError
from epigraph.api.results import RememberResult
from epigraph.claims.concepts import concepts
from epigraph.claims.contradictions import Critic, Ends, propose
from epigraph.claims.detector.pairs import Judgement
from epigraph.claims.detector.screen import NEIGHBOURS
from epigraph.claims.names import names_in
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import unhandled
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG, PROV
from epigraph.retrieval.entries import scope_of, text_key
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.nearest import Neighbours
from epigraph.sources.language import is_english
from epigraph.sources.secrets import mask
from epigraph.sources.text import clean, normalized

MAX_CHARACTERS = 10_000
REPEAT_COSINE = 0.95


def remember(
    memory: Memory, principal: Principal, text: str, project: str | None, seen_from: str | None
) -> RememberResult:
    """`project` is where the memo applies; `seen_from` is the project that the caller is in."""
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"A memo has at most {MAX_CHARACTERS:,} characters. Ingest it as a file.")
    if not (text := " ".join(mask(normalized(clean(text))).split())):
        raise UsageError("There is nothing to remember: the text is empty.")
    store, reader, scope = memory.store, Reader(memory.store), scope_of(seen_from)
    change, memo = Change(EG.Remembering, principal), mint("claim")
    near, judged, unchecked = _compare(memory, reader, memo, text, scope)
    conflicts = {
        other: judgement.score
        for ends, judgement in judged.items()
        for other in ends
        if other != memo.value and judgement.verdict == "contradiction"
    }
    with memory.graph.lock:
        twins = memory.indexes.claims.twins(text_key(text), scope)
        repeats = dict.fromkeys(twins[:NEIGHBOURS], 1.0) | {
            other: cosine
            for other, cosine in near
            if cosine >= REPEAT_COSINE
            and other not in conflicts
            and _same_figures(reader, other, text)
        }
        retired = {other for other, _ in near if not store.is_active(NamedNode(other))}
        change.note({EG.unchecked: unchecked})
        change.create(
            memo,
            [EG.Claim, EG.Memo],
            {
                EG.text: text,
                EG.time: now(),
                EG.timeOrigin: EG.fromClock,
                EG.project: change.in_project(project),
                EG.mentions: concepts(store, change, EG.NamedThing, names_in(text)),
                PROV.wasAttributedTo: principal.iri,
            },
        )
        propose(reader, change, {e: j for e, j in judged.items() if retired.isdisjoint(e)})
        memory.graph.commit(change)
    conflicting, repeated = (
        [reader.hit(reader.node(iri), score) for iri, score in scores.items() if iri not in retired]
        for scores in (conflicts, repeats)
    )
    return {
        "id": memo.value,
        "project": project,
        "conflicts": sorted(conflicting, key=lambda hit: -hit["score"]),
        "repeats": repeated,
        "unchecked": unchecked,
    }


def _compare(
    memory: Memory, reader: Reader, memo: NamedNode, text: str, scope: str
) -> tuple[Neighbours[str], dict[Ends, Judgement], list[str]]:
    """The nearest claims, the judgements on them, and what could not be checked."""
    near: Neighbours[str] = []
    unchecked = []
    critic = Critic(reader, memory.shelf)
    critic.introduce(memo.value, text)
    try:
        (vector,) = memory.embedding.embed([text])
        if len(vector):
            rows = memory.indexes.claims.search(vector, NEIGHBOURS, scope)
            near = [(members[0], cosine) for members, cosine in rows]
        judged = critic.judge({memo.value: near})
    except ModelUnavailable as error:
        return near, {}, [f"It was not checked for conflicts; the next shift will try. {error}"]
    if not is_english(text):
        unchecked.append("It is not in English, so it was not checked for conflicts.")
    if waiting := memory.indexes.claims.waiting:
        unchecked.append(f"{waiting} claims have no vector yet; the next shift compares them.")
    if unhandled(memory.store, EG.Cataloguing, EG.Scouting):
        unchecked.append(
            "Files ingested since the last shift were not compared; the next one will."
        )
    return near, judged, unchecked


def _same_figures(reader: Reader, other: str, text: str) -> bool:
    """Vectors barely tell one number from another."""
    digits = (list(filter(str.isdigit, each)) for each in (reader.node(other)[EG.text], text))
    return next(digits) == next(digits)
