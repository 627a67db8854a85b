"""The third stage: links between claims, and the authors' own links between notes."""

from epigraph.api.progress import report
from epigraph.claims.author_links import resolve_author_links
from epigraph.claims.linking import Linker
from epigraph.claims.neighbourhood import CLAIMS_AT_ONCE, Neighbourhood
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.backlog import Backlog, Night


def cartograph(night: Night, around: Neighbourhood) -> None:
    around.refresh()
    linker, lost = Linker(around), (EG.RelatedLink, EG.RepeatLink)
    backlog = Backlog(night, EG.Cartography, lambda each: around.unsettled_by(each, *lost))
    for change, claims, done in backlog.work_through(CLAIMS_AT_ONCE):
        report("Linking claims", done, len(backlog.items))
        if not done:
            resolve_author_links(night.memory.store, change)
        change.note({EG.model: night.memory.embedding.name})
        linker.link(change, claims, backlog.items[done + len(claims) :])
