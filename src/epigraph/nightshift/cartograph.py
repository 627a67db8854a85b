"""The third stage: links between claims, and the authors' own links between notes."""

from epigraph.api.progress import report
from epigraph.claims.author_links import resolve_author_links
from epigraph.claims.linking import Linker
from epigraph.claims.neighbourhood import Neighbourhood
from epigraph.kg.change import Principal
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.batches import batches


def cartograph(around: Neighbourhood, principal: Principal) -> None:
    memory, linker = around.memory, Linker(around)
    work = batches(around, principal, EG.Cartography, EG.RelatedLink, EG.RepeatLink)
    for number, (change, claims) in enumerate(work):
        report("Linking claims")
        if number == 0:
            resolve_author_links(memory.store, change)
        change.note({EG.model: memory.embedding.name})
        linker.link(change, claims)
        memory.graph.commit(change)
