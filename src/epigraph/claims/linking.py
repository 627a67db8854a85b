"""Links claims to their peers and to their repeats."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from epigraph.claims.neighbourhood import Neighbourhood
from epigraph.kg.change import Change, Values
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import entry_of
from epigraph.retrieval.hits import Reader


def links_of(reader: Reader, claim: NamedNode) -> dict[NamedNode, NamedNode]:
    """Each peer of a claim, and the active link that joins them."""
    return {
        peer: link
        for link in reader.store.active_subjects(EG.end, claim)
        for peer in reader.node(link).facts[EG.end]
        if peer != claim and isinstance(peer, NamedNode)
    }


def add_link(
    store: Store, change: Change, kind: NamedNode, a: str, b: str, score: Values = None
) -> None:
    ends = [NamedNode(end) for end in sorted((a, b))]
    change.create(store.unused_iri("link", *ends), kind, {EG.end: ends, EG.score: score})


class Linker:
    def __init__(self, around: Neighbourhood) -> None:
        self._around = around
        self._memory = around.memory
        self._peers: dict[str, set[str]] = {}

    def link(self, change: Change, claims: Sequence[str], still_to_come: Sequence[str]) -> None:
        wanted, floor = self._memory.settings.min_links, self._memory.policy[EG.relatedFrom]
        for claim in claims:
            self._link_repeats(change, claim)
        related = {
            claim: sorted((n for n in near if n[1] >= floor), key=lambda n: self._apart(claim, n))
            for claim, near in self._around.near(claims).items()
        }
        for claim, near in related.items():
            for other, cosine in near:
                if len(self._peers_of(claim)) < wanted:
                    self._join(change, EG.RelatedLink, claim, other, cosine)
        # An older claim that had too few peers may have found one among these.
        later = set(still_to_come)
        for claim, near in related.items():
            for other, cosine in near:
                if other not in later and len(self._peers_of(other)) < wanted:
                    self._join(change, EG.RelatedLink, claim, other, cosine)

    def _apart(self, claim: str, neighbour: tuple[str, float]) -> tuple[bool, float]:
        """A peer in another note comes first: those in its own, a reader has before their eyes."""
        node = self._around.reader.node
        return node(claim)[EG.source] == node(neighbour[0])[EG.source], -neighbour[1]

    def _link_repeats(self, change: Change, claim: str) -> None:
        entry = entry_of(self._around.reader.node(claim))
        twins = self._memory.indexes.claims.twins(entry.key, entry.scope)
        for twin in [twin for twin in twins[:3] if twin != claim][:2]:
            self._join(change, EG.RepeatLink, claim, twin, None)

    def _join(self, change: Change, kind: NamedNode, a: str, b: str, cosine: float | None) -> None:
        if b not in self._peers_of(a):
            self._peers_of(b).add(a)
            self._peers_of(a).add(b)
            add_link(self._memory.store, change, kind, a, b, cosine and round(cosine, 3))

    def _peers_of(self, claim: str) -> set[str]:
        if claim not in self._peers:
            peers = links_of(self._around.reader, NamedNode(claim))
            self._peers[claim] = {peer.value for peer in peers}
        return self._peers[claim]
