"""The fifth stage, before the briefing: threads grow along tonight's links."""

from epigraph.api.progress import report
from epigraph.claims.neighbourhood import Neighbourhood
from epigraph.claims.threads.growing import Threader
from epigraph.kg.change import Change
from epigraph.kg.history import awaiting, generated
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.backlog import Night


def edit(night: Night, around: Neighbourhood) -> None:
    memory, store = around.memory, around.memory.store
    around.refresh()
    if mapped := list(awaiting(store, EG.Editing)):
        report("Growing threads")
        change = Change(EG.Editing, night.principal)
        change.handle(mapped)
        links = (link for each in mapped for link in generated(store, each, EG.RelatedLink))
        Threader(memory, around.reader).grow(change, links)
        memory.graph.commit(change)
