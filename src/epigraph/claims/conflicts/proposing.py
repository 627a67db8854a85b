"""Judgements as triples. The detector only proposes; what was decided before still stands."""

from collections.abc import Mapping

from pyoxigraph import NamedNode

from epigraph.claims.conflicts.critic import Ends
from epigraph.claims.conflicts.resolving import pair_key, settle_as_before
from epigraph.claims.detector.pairs import Judgement
from epigraph.kg.change import Change
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.hits import Reader


def propose(reader: Reader, change: Change, judged: Mapping[Ends, Judgement]) -> None:
    for ends, judgement in judged.items():
        iri = mint("contradiction", *ends)
        if reader.store.value(iri, EG.status) is None:
            sides = [reader.node(end) for end in ends]
            change.create(
                iri,
                EG.Contradiction,
                {
                    EG.side: map(NamedNode, ends),
                    EG.pair: pair_key(sides),
                    EG.score: round(judgement.score, 4),
                    EG.reason: judgement.reason,
                    EG.firstSpan: judgement.spans[0] or None,
                    EG.secondSpan: judgement.spans[1] or None,
                    EG.later: sides[judgement.later == "b"].iri if judgement.later else None,
                },
            )
            settle_as_before(reader, change, iri, sides)
