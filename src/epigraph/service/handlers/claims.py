from pathlib import Path

from pydantic import BaseModel

from epigraph.api.errors import UsageError
from epigraph.api.operations import Scope
from epigraph.api.progress import report
from epigraph.api.results import ContradictionsResult, PairVerdict, RememberResult
from epigraph.claims import memos
from epigraph.claims.contradictions import PAIRS_AT_ONCE, finding_of, open_contradictions
from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.kg.history import unhandled
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import scope_of
from epigraph.retrieval.hits import Reader
from epigraph.service.callers import Call
from epigraph.service.inputs import check_top_k, rows_in

__all__ = ["contradictions", "judge_pairs", "remember"]


class SentencePair(BaseModel):
    id: str | int
    a: str
    b: str


def contradictions(call: Call, top_k: int | None) -> ContradictionsResult:
    if top_k is not None:
        check_top_k(top_k)
    store = call.memory.store
    reader = Reader(store)
    found = open_contradictions(reader, scope_of(call.caller.project))
    behind = unhandled(store, EG.Critique, EG.Scouting, EG.Cataloguing)
    return {
        "findings": [finding_of(reader, each) for each in found[:top_k]],
        "open": len(found),
        "unchecked": ["Some files have not been checked yet. Run `epigraph shift`."] * bool(behind),
    }


def judge_pairs(call: Call, pairs: Path) -> list[PairVerdict]:
    rows = rows_in(pairs, SentencePair)
    embedder, nli = call.memory.embedding.model(), call.memory.shelf.nli()
    verdicts: list[PairVerdict] = []
    for start in range(0, len(rows), PAIRS_AT_ONCE):
        report("Judging pairs", start, len(rows))
        some = rows[start : start + PAIRS_AT_ONCE]
        cosines = (embedder.embed([r.a for r in some]) * embedder.embed([r.b for r in some])).sum(1)
        asked = [
            Pair(Side(row.a, row.a), Side(row.b, row.b), float(cosine))
            for row, cosine in zip(some, cosines, strict=True)
        ]
        verdicts += [
            {"id": row.id, "verdict": j.verdict, "score": round(j.score, 4), "reason": j.reason}
            for row, j in zip(some, judge(asked, nli), strict=True)
        ]
    return verdicts


def remember(call: Call, text: str, scope: Scope | None) -> RememberResult:
    here = call.caller.project
    if scope == "project" and here is None:
        raise UsageError(f"{call.caller.cwd} is in no git repository. Use the scope `global`.")
    return memos.remember(
        call.memory, call.principal, text, None if scope == "global" else here, here
    )
