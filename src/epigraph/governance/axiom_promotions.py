"""Edits of the user's ontology in the review flow. The gate has tried each before it waits."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from epigraph.api.operations.axioms import EditResult, EditState
from epigraph.api.operations.governance_results import ReviewDetail, ReviewLine, ReviewState
from epigraph.axioms.editing import edit_at
from epigraph.axioms.history import described, result_of
from epigraph.governance.promotions import bare_detail
from epigraph.kg.vocabulary import EG, PROV, RDF
from epigraph.reasoning.graph import Graph

_STATES: dict[EditState, ReviewState] = {
    "pending": "waiting",
    "applied": "approved",
    "rejected": "rejected",
    "reverted": "rolled_back",
}
_WHY = [
    "An edit that waits is applied only by the person.",
    "It passed the gate when it was proposed, and must pass again when it is approved.",
]


@dataclass(frozen=True)
class AxiomPromotions:
    """`decide` takes an edit and accept, reject or revert, and sees to what follows from that."""

    graph: Graph
    decide: Callable[[NamedNode, str], EditResult]

    def lines(self) -> list[ReviewLine]:
        store = self.graph.store
        records = map(store.node, store.subjects(RDF.type, EG.OntologyEdit))
        waited = (each for each in records if each[EG.appliedIn] != each[PROV.wasGeneratedBy])
        return [_line(result_of(self.graph, each, set(), set())) for each in waited]

    def detail(self, line: ReviewLine) -> ReviewDetail:
        edit = described(self.graph, edit_at(self.graph, NamedNode(line["id"])), sys.maxsize)
        diff = [*(f"-{each}" for each in edit["removes"]), *(f"+{each}" for each in edit["adds"])]
        return {**bare_detail(line, "\n".join(diff)), "justification": _WHY}

    def approve(self, iri: NamedNode) -> list[str]:
        return self.decide(iri, "accept")["notes"]

    def reject(self, iri: NamedNode, reason: str | None) -> list[str]:
        unkept = ["An ontology edit keeps no reason."] if reason else []
        return self.decide(iri, "reject")["notes"] + unkept

    def roll_back(self, iri: NamedNode) -> list[str]:
        return self.decide(iri, "revert")["notes"]


def _line(edit: EditResult) -> ReviewLine:
    return {
        "id": str(edit["id"]),
        "kind": "axioms",
        "name": f"edit by {edit['by']}",
        "summary": edit["summary"],
        "state": _STATES[edit["state"]],
        "verdict": "needs_person",
        "project": None,
        "time": edit["time"],
    }
