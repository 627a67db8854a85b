from dataclasses import replace

from epigraph.api.errors import UsageError
from epigraph.api.operations.memory import Scope
from epigraph.api.results import MemosResult, RememberResult
from epigraph.axioms.facts.remembering import Told
from epigraph.claims.memos import Memo
from epigraph.claims.memos import remember as store_memo
from epigraph.kg.history import active
from epigraph.kg.vocabulary import EG, PROV, RDFS
from epigraph.nightshift.retiring import check_owner
from epigraph.retrieval.entries import scope_of, sees
from epigraph.retrieval.hits import Reader
from epigraph.service.callers import Call
from epigraph.service.inputs import check_top_k, iri_in, time_in
from epigraph.service.scopes import project_for

__all__ = ["correct", "memos", "remember"]


def remember(
    call: Call, text: str, triples: str | None, scope: Scope | None, said: str | None
) -> RememberResult:
    project, time = project_for(call.caller, scope), time_in(said) if said else None
    return _store(call, Memo(text, project, call.caller.project, time), triples)


def correct(call: Call, node_id: str, text: str, triples: str | None) -> RememberResult:
    store = call.memory.store
    with call.memory.pipeline.held():
        old = store.node(iri_in(node_id))
        if not (old.is_a(EG.Memo) and old.active):
            raise UsageError(f"{node_id} is not a current memo. `memos` lists them.")
        check_owner(store, call.principal, old.iri)
        project = store.value(old[EG.project], RDFS.label) if old[EG.project] else None
        memo = Memo(text, project, call.caller.project, corrects=old.iri)
        return _store(call, memo, triples)


def _store(call: Call, memo: Memo, triples: str | None) -> RememberResult:
    if triples:
        told = Told(call.memory.graph, triples)
        memo = replace(memo, text=memo.text or told.text, facts=told.add_to)
    return store_memo(call.memory, call.principal, memo)


def memos(call: Call, top_k: int | None) -> MemosResult:
    check_top_k(top_k)
    reader, scope = Reader(call.memory.store), scope_of(call.caller.project)
    seen = [memo for memo in map(reader.node, active(reader.store, EG.Memo)) if sees(scope, memo)]
    seen.sort(key=lambda memo: memo[EG.time], reverse=True)
    return {
        "memos": [
            {
                "id": memo.iri.value,
                "text": memo[EG.text],
                "time": memo[EG.time].isoformat(),
                "by": reader.node(memo[PROV.wasAttributedTo])[RDFS.label],
                "project": call.caller.project if memo[EG.project] else None,
            }
            for memo in seen[:top_k]
        ],
        "total": len(seen),
    }
