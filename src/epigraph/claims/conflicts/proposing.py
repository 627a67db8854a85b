"""Judgements as triples. The detector only proposes; what was decided before still stands."""

from collections.abc import Mapping

from pyoxigraph import NamedNode

from epigraph.claims.conflicts.critic import Ends
from epigraph.claims.conflicts.resolving import apply_resolution, pair_key, resolution_for
from epigraph.claims.detector.pairs import Judgement
from epigraph.kg.change import Change, Properties
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.hits import Reader


def is_conflict(judgement: Judgement) -> bool:
    return judgement.verdict in ("contradiction", "update")


def propose(reader: Reader, change: Change, judged: Mapping[Ends, Judgement]) -> None:
    for ends, judgement in judged.items():
        iri = mint("contradiction", *ends)
        if is_conflict(judgement) and reader.store.value(iri, EG.status) is None:
            sides = [reader.node(end) for end in ends]
            change.create(
                iri,
                EG.Contradiction,
                {
                    EG.side: map(NamedNode, ends),
                    EG.pair: pair_key(sides),
                    EG.score: round(judgement.score, 4),
                    **explanation(ends, judgement),
                },
            )
            if resolution := resolution_for(reader.store, pair_key(sides)):
                apply_resolution(change, resolution, iri, sides)


def explanation(ends: Ends, judgement: Judgement) -> Properties:
    return {
        EG.reason: judgement.reason,
        EG.firstSpan: judgement.spans[0] or None,
        EG.secondSpan: judgement.spans[1] or None,
        EG.later: NamedNode(ends[judgement.later == "b"]) if judgement.later else None,
    }
