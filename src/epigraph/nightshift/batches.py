"""Splits a stage's unfinished work into commits of a bounded size."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from epigraph.claims.neighbourhood import CLAIMS_AT_ONCE, INTAKE, Neighbourhood
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import unhandled
from epigraph.kg.vocabulary import PROV


def batches(
    around: Neighbourhood, principal: Principal, stage: NamedNode, *link_kinds: NamedNode
) -> Iterator[tuple[Change, list[str]]]:
    """Changes to commit, each with its claims. The last says that the activities are handled."""
    activities = unhandled(around.memory.store, stage, *INTAKE)
    unsettled = (claim for each in activities for claim in around.unsettled_by(each, *link_kinds))
    claims = list(dict.fromkeys(unsettled))
    around.near(claims)
    for start in range(0, max(1, len(claims)), CLAIMS_AT_ONCE) if activities else ():
        change = Change(stage, principal)
        if start + CLAIMS_AT_ONCE >= len(claims):
            change.note({PROV.wasInformedBy: activities})
        yield change, claims[start : start + CLAIMS_AT_ONCE]
