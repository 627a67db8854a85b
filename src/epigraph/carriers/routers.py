"""Keeps each scope's router ready, until a commit touches a carrier."""

from weakref import WeakKeyDictionary

from epigraph.carriers.meanings import Meanings
from epigraph.carriers.registry import active_carriers
from epigraph.carriers.router import Router
from epigraph.kg.vocabulary import EG
from epigraph.reasoning.draft import Draft
from epigraph.retrieval.memory import Memory

_Routers = dict[tuple[str | None, str], Router]
_READY: WeakKeyDictionary[Memory, _Routers] = WeakKeyDictionary()


def router_for(memory: Memory, project: str | None) -> Router:
    key = (project, memory.embedding.name)
    if router := _READY.get(memory, {}).get(key):
        return router
    with memory.graph.lock:
        if memory not in _READY:
            _READY[memory] = _watched(memory)
        carriers = active_carriers(memory.store, project)
        router = _READY[memory][key] = Router(Meanings(memory.embedding), carriers)
    return router


def _watched(memory: Memory) -> _Routers:
    routers: _Routers = {}

    def follow(draft: Draft) -> None:
        touched = (d[node] for node in draft.after for d in (draft.before, draft.after))
        if any(EG.carrierName in facts or EG.switchedOff in facts for facts in touched):
            routers.clear()

    memory.graph.listeners.append(follow)
    return routers
