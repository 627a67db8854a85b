"""The fifth stage, before the briefing: threads grow along tonight's links."""

from epigraph.api.progress import report
from epigraph.claims.neighbourhood import Neighbourhood
from epigraph.claims.threads.growing import Threader
from epigraph.kg.change import Change
from epigraph.kg.history import generated, unhandled
from epigraph.kg.vocabulary import EG, PROV
from epigraph.nightshift.backlog import Night


def edit(night: Night, around: Neighbourhood) -> None:
    memory, store = around.memory, around.memory.store
    if mapped := unhandled(store, EG.Editing, EG.Cartography):
        report("Growing threads")
        change = Change(EG.Editing, night.principal)
        change.note({PROV.wasInformedBy: mapped})
        links = (link for each in mapped for link in generated(store, each, EG.RelatedLink))
        Threader(memory, around.reader).grow(change, links)
        memory.graph.commit(change)
