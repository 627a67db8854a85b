"""Retires a claim, or the sources of a folder that is gone, on request."""

import os
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.errors import NotPermitted, UsageError
from epigraph.kg.change import Change, Principal
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV
from epigraph.retrieval.memory import Memory


def retire(memory: Memory, principal: Principal, target: NamedNode | Path) -> int:
    """Returns how many records were retired, not counting those that rested on them."""
    store = memory.store
    check_owner(store, principal, target)
    with memory.pipeline.held():
        records = _lost_sources(store, target) if isinstance(target, Path) else _one(store, target)
        change = Change(EG.Retirement, principal)
        for record in records:
            change.retire(record)
        if records:
            memory.graph.commit(change)
    return len(records)


def check_owner(store: Store, principal: Principal, target: NamedNode | Path) -> None:
    if principal.agent and (
        isinstance(target, Path) or store.value(target, PROV.wasAttributedTo) != principal.iri
    ):
        raise NotPermitted("An agent can change only what it remembered itself. Ask the user.")


def _one(store: Store, iri: NamedNode) -> list[NamedNode]:
    node = store.node(iri)
    if not (node.is_a(EG.Claim) or node.is_a(EG.Fact)):
        raise UsageError(
            f"{iri.value} is not a claim. `epigraph memos` and `epigraph contradictions --json` "
            "show the ids of claims."
        )
    return [iri] if node.active else []


def _lost_sources(store: Store, path: Path) -> list[NamedNode]:
    held = [row for row in store.select("sources") if Path(row["path"]).is_relative_to(path)]
    if not held:
        raise UsageError(f"No source lies at {path}. `epigraph query sources` lists them.")
    if not (lost := [row["source"] for row in held if not os.path.lexists(row["path"])]):
        raise UsageError(
            f"{path} is still there, so the next ingest would bring it back. Name it in "
            ".epigraphignore, or use `epigraph forget`."
        )
    return lost
