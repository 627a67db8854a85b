from pathlib import Path

from pydantic import BaseModel

from epigraph.api.errors import UsageError
from epigraph.api.operations import Outcome, SideName
from epigraph.api.progress import report
from epigraph.api.results import ContradictionsResult, Finding, MuteResult, PairVerdict
from epigraph.claims.conflicts import resolving
from epigraph.claims.conflicts.critic import PAIRS_AT_ONCE
from epigraph.claims.conflicts.listing import (
    finding_of,
    open_contradictions,
    resolved_contradictions,
    sides_of,
)
from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.memos import storable
from epigraph.kg.change import Change
from epigraph.kg.history import unhandled
from epigraph.kg.node import Node
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import scope_of
from epigraph.retrieval.hits import Reader
from epigraph.service.callers import Call
from epigraph.service.inputs import check_top_k, iri_in, rows_in

__all__ = ["contradictions", "judge_pairs", "mute", "reopen", "resolve"]


class SentencePair(BaseModel):
    id: str | int
    a: str
    b: str


def contradictions(call: Call, top_k: int | None, resolved: bool) -> ContradictionsResult:
    check_top_k(top_k)
    store = call.memory.store
    reader, listing = Reader(store), resolved_contradictions if resolved else open_contradictions
    found = listing(reader, scope_of(call.caller.project))
    behind = unhandled(store, EG.Cataloguing, EG.Scouting) or unhandled(
        store, EG.Critique, EG.Cataloguing
    )
    return {
        "findings": [finding_of(reader, each) for each in found[:top_k]],
        "total": len(found),
        "muted": sorted(row["path"] for row in store.select("mutes")),
        "unchecked": ["Some files have not been checked yet. Run `epigraph shift`."] * bool(behind),
    }


def judge_pairs(call: Call, pairs: Path) -> list[PairVerdict]:
    rows = rows_in(pairs, SentencePair)
    embedder, nli = call.memory.embedding.model(), call.memory.shelf.nli()
    verdicts: list[PairVerdict] = []
    for start in range(0, len(rows), PAIRS_AT_ONCE):
        report("Judging pairs", start, len(rows))
        some = rows[start : start + PAIRS_AT_ONCE]
        firsts, seconds = [storable(row.a) for row in some], [storable(row.b) for row in some]
        cosines = (embedder.embed(firsts) * embedder.embed(seconds)).sum(axis=1)
        asked = [
            Pair(Side(a, a), Side(b, b), float(cosine))
            for a, b, cosine in zip(firsts, seconds, cosines, strict=True)
        ]
        verdicts += [
            {"id": row.id, "verdict": j.verdict, "score": round(j.score, 4), "reason": j.reason}
            for row, j in zip(some, judge(asked, nli), strict=True)
        ]
    return verdicts


def resolve(
    call: Call, node_id: str, outcome: Outcome, winner: SideName | None, reason: str | None
) -> Finding:
    store, change = call.memory.store, Change(EG.Resolving, call.principal)
    with call.memory.graph.lock:
        contradiction = _contradiction(call, node_id)
        if outcome == "supersede" and winner is None and contradiction[EG.later]:
            winner = "b"
        if (winner is None) == (outcome in ("keep", "supersede")):
            needs = "needs a winner, a or b" if winner is None else "takes no winner"
            raise UsageError(f"The outcome {outcome} {needs}. `contradictions` shows the sides.")
        loser = sides_of(Reader(store), contradiction)[winner == "a"] if winner else None
        why = storable(reason or "") or None
        resolving.resolve(store, change, contradiction, outcome, loser, why)
        call.memory.graph.commit(change)
    return finding_of(Reader(store), store.node(contradiction.iri))


def reopen(call: Call, node_id: str) -> Finding:
    store, change = call.memory.store, Change(EG.Resolving, call.principal)
    with call.memory.graph.lock:
        contradiction = _contradiction(call, node_id)
        if not contradiction[EG.settledBy]:
            raise UsageError(
                "It has no resolution. `contradictions --resolved` lists those that do."
            )
        resolving.undo(store, change, contradiction[EG.settledBy])
        call.memory.graph.commit(change)
    return finding_of(Reader(store), store.node(contradiction.iri))


def mute(call: Call, folder: Path, undo: bool) -> MuteResult:
    store, change = call.memory.store, Change(EG.Resolving, call.principal)
    with call.memory.graph.lock:
        mutes = {row["path"]: row["mute"] for row in store.select("mutes")}
        if undo and str(folder) not in mutes:
            raise UsageError(f"{folder} is not muted. `contradictions` lists the folders that are.")
        if not (undo or folder.exists()):
            raise UsageError(f"{folder} does not exist. Check the path.")
        if undo:
            change.retire(mutes[str(folder)])
        elif str(folder) not in mutes:
            change.create(mint("mute"), EG.Mute, {EG.path: str(folder)})
        call.memory.graph.commit(change)
    return {"muted": sorted(row["path"] for row in store.select("mutes"))}


def _contradiction(call: Call, node_id: str) -> Node:
    node = call.memory.store.node(iri_in(node_id))
    if not node.is_a(EG.Contradiction):
        raise UsageError(f"{node_id} is not a contradiction. `contradictions` shows their ids.")
    if not node.active:
        raise UsageError("That contradiction has closed: one of its claims is no longer there.")
    return node
