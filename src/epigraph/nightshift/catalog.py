"""The second stage: claims from the passages of each source that was read since the last."""

from epigraph.api.progress import report
from epigraph.claims.reconcile import Placed, catalogue
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import generated, unhandled
from epigraph.kg.vocabulary import EG, PROV
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.stored_passages import holds_records, passage_from, stored_passages


def catalog(memory: Memory, principal: Principal) -> None:
    store = memory.store
    batches = unhandled(store, EG.Cataloguing, EG.Scouting)
    withdrawn = {row["statement"] for row in store.select("retired_on_request")} if batches else ()
    for done, scouting in enumerate(batches):
        report("Making claims", done, len(batches))
        change = Change(EG.Cataloguing, principal)
        change.note({PROV.wasInformedBy: scouting})
        for snapshot in generated(store, scouting, EG.Snapshot):
            source = store.node(store.value(snapshot, EG.snapshotOf))
            if source.active and source[EG.snapshot] == snapshot:
                in_records = holds_records(source[EG.path])
                placed = (
                    Placed(node.iri, passage_from(node, in_records), node[EG.title])
                    for node in stored_passages(store, source.iri)
                )
                catalogue(store, change, source.iri, placed, withdrawn)
        memory.graph.commit(change)
