"""Marks hits useful or not. A mark keeps a copy of its search, which no retention ends."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import timedelta

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.kg.change import Principal, Properties
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG, PROV
from epigraph.reasoning.graph import Graph
from epigraph.recommendation.catalogue import Catalogue, Item
from epigraph.recommendation.history import Mark, standing_marks
from epigraph.recommendation.references import Reference
from epigraph.retrieval.entries import scope_of, sees

# A mark given later than this is taken to be about the note, not about the search.
SEARCH_IS_RECENT = timedelta(hours=1)
# The mode of a recommendation that was not asked for in words, so has no query to learn from.
WORDLESS = "related"


@dataclass(frozen=True)
class Judged:
    """A passage, and the hit and the search that returned it, if there are such."""

    passage: str
    hit: Node | None = None
    search: Node | None = None

    @property
    def query(self) -> str | None:
        return self.search[EG.query] if self.search else None


@dataclass(frozen=True)
class Judge:
    graph: Graph
    principal: Principal
    project: str | None

    def judged(self, named: Reference, search: NamedNode | None) -> Judged:
        """Ties it to the given search, or else to the caller's latest that found it."""
        passages = (named.passage,) if named.passage else named.item.passages
        found = [
            (each.search[PROV.startedAtTime], -each.hit[EG.rank], each)
            for each in _hits_on(self.graph.store, passages)
            if each.search and each.hit and self._may_tie(each.search, search)
        ]
        if found:
            return max(found, key=lambda each: each[:2])[2]
        if search:
            raise UsageError(
                f"{search.value} is no kept search in words that returned {passages[0]}. Take the "
                "`id` of the search's result, or leave it out."
            )
        return Judged(passages[0])

    def mark(self, judged: Judged, useful: bool) -> str:
        """It takes the place of the caller's earlier mark on that passage for that query."""
        passage = NamedNode(judged.passage)
        kind = EG.JudgedSearch if judged.search else EG.Marking
        with self.graph.changing(kind, self.principal) as change:
            scoped: Properties = {EG.project: change.in_project(self.project)}
            for earlier in self._own(passage):
                if (earlier.query, earlier.project) == (judged.query, scoped[EG.project]):
                    change.add(earlier.iri, {EG.withdrawnBy: change.activity})
            if judged.search and judged.hit:
                change.note({EG.query: judged.query, EG.mode: judged.search[EG.mode], **scoped})
                placed = {fact: judged.hit[fact] for fact in (EG.found, EG.rank, EG.score)}
                change.generate(mint("hit", change.activity), EG.Hit, placed)
            facts = {EG.judges: passage, EG.useful: useful, **scoped}
            return change.generate(mint("feedback"), EG.Feedback, facts).value

    def withdraw(self, catalogue: Catalogue, items: Collection[Item]) -> int:
        """Take back the caller's own marks on these, and say how many there were."""
        with self.graph.lock:
            if own := [mark for mark in self._own() if catalogue.heir_of(mark.passage) in items]:
                with self.graph.changing(EG.Marking, self.principal) as change:
                    for mark in own:
                        change.add(mark.iri, {EG.withdrawnBy: change.activity})
        return len(own)

    def _own(self, passage: NamedNode | None = None) -> list[Mark]:
        marks = standing_marks(self.graph.store, scope_of(self.project), passage)
        return [mark for mark in marks if mark.by == self.principal.iri]

    def _may_tie(self, search: Node, wanted: NamedNode | None) -> bool:
        if search[EG.mode] == WORDLESS or not sees(scope_of(self.project), search):
            return False
        if wanted:
            return search.iri == wanted
        own = search[PROV.wasAssociatedWith] == self.principal.iri
        recent: bool = now() - search[PROV.startedAtTime] < SEARCH_IS_RECENT
        return own and recent and not search.is_a(EG.JudgedSearch)


def _hits_on(store: Store, passages: tuple[str, ...]) -> Iterator[Judged]:
    for passage in passages:
        for hit in map(store.node, store.subjects(EG.found, NamedNode(passage))):
            # What a round of `adore` graded was not returned, and has no rank.
            if hit.is_a(EG.Hit) and (search := store.node(hit[PROV.wasGeneratedBy]))[EG.query]:
                yield Judged(passage, hit, search)
