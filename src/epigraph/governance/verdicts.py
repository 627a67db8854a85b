"""Has HermiT classify a candidate from the facts of its review."""

from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from epigraph.api.operations.governance_results import ReviewVerdict
from epigraph.kg.schema import Schema
from epigraph.kg.terms import Description, Fact, Term
from epigraph.kg.vocabulary import EG, RDFS
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.hermit.client import Hermit, Undecided, document_of

CLASSES: dict[ReviewVerdict, NamedNode] = {
    "blocked": EG.BlockedCandidate,
    "needs_person": EG.CandidateForPerson,
    "promotable": EG.PromotableCandidate,
}
_CANDIDATE, _REVIEW = NamedNode("urn:epigraph:candidate"), NamedNode("urn:epigraph:review")

Ruling = tuple[ReviewVerdict, list[str]]


def classify(graph: Graph, review: Description) -> Ruling:
    """The verdict and its justification. The axioms read only codes, so like reviews share one."""
    codes = frozenset(
        (predicate, value)
        for predicate, values in review.items()
        for value in values
        if value in graph.schema.described
    )
    try:
        return _ruling(graph.hermit, graph.schema, codes)
    except Undecided as error:
        return "undecided", [f"HermiT could not decide. {error}"]


@lru_cache(maxsize=512)
def _ruling(hermit: Hermit, schema: Schema, codes: frozenset[tuple[NamedNode, Term]]) -> Ruling:
    facts: list[Fact] = [
        (_CANDIDATE, EG.status, EG.proposed),
        (_CANDIDATE, RDFS.label, Literal("the candidate")),
        (_REVIEW, RDFS.label, Literal("its review")),
        (_REVIEW, EG.reviewOf, _CANDIDATE),
        *((_REVIEW, predicate, value) for predicate, value in codes),
    ]
    question = document_of([*schema.facts, *facts]), _CANDIDATE.value
    found = hermit.ask(
        f"{__package__}.reasons:classify", *question, [c.value for c in CLASSES.values()]
    )
    if found is None:
        return "undecided", ["The axioms put the candidate in none of the three classes."]
    place, sentences = found
    facts_first = sorted(sentences, key=lambda each: not each.startswith(("“its ", "“the ")))
    return list(CLASSES)[place], facts_first
