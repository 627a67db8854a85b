"""Which claims a stage must look at, and their nearest neighbours, found once for a shift."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS
from epigraph.kg.history import generated, retired
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import Collection
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.nearest import Neighbours

CLAIMS_AT_ONCE = 2048


class Neighbourhood:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.reader = Reader(memory.store)
        self._found: dict[str, Neighbours[str]] = {}
        self._version = memory.indexes.version

    def refresh(self) -> None:
        """Forget what was found, if passages or claims have come or gone since."""
        if self._version != (version := self.memory.indexes.version):
            self._version, self._found, self.reader = version, {}, Reader(self.memory.store)
            self.memory.embedding.fill(Collection.CLAIMS)

    def unsettled_by(self, activity: NamedNode, *link_kinds: NamedNode) -> list[str]:
        """The active claims that an activity made, or that it cost a link of these kinds."""
        store = self.memory.store
        claims = generated(store, activity, EG.Claim) + store.node(activity).all(EG.unlinked)
        for kind in link_kinds:
            for link in retired(store, activity, kind):
                claims += store.node(link).all(EG.end)
        return [claim.value for claim in dict.fromkeys(claims) if store.is_active(claim)]

    def near(self, claims: Sequence[str]) -> dict[str, Neighbours[str]]:
        missing = [claim for claim in claims if claim not in self._found]
        floor = min(MIN_COSINE, self.memory.policy[EG.relatedFrom])
        self._found |= self.memory.indexes.claims.neighbours(
            missing, max(NEIGHBOURS, 4 + 4 * self.memory.settings.min_links), floor
        )
        return {claim: self._found.get(claim, []) for claim in claims}
