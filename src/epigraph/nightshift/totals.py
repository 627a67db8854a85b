"""How much the graph holds."""

from pyoxigraph import NamedNode

from epigraph.api.results import Totals
from epigraph.claims.conflicts.listing import open_contradictions
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.hits import Reader


def totals(store: Store) -> Totals:
    def count(*kinds: NamedNode) -> int:
        return sum(
            row["count"] for kind in kinds for row in store.select("count_active", kind=kind)
        )

    return {
        "sources": count(EG.Source),
        "claims": count(EG.Claim),
        "links": count(EG.RelatedLink, EG.RepeatLink, EG.AuthorLink),
        "contradictions": len(open_contradictions(Reader(store))),
        "threads": count(EG.Thread),
    }
