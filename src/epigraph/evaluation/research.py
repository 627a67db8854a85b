"""The research log: hypotheses, with the evidence for them and against them."""

from dataclasses import dataclass

from pyoxigraph import BlankNode, NamedNode

from epigraph.api.errors import EpigraphError
from epigraph.api.operations.evaluation_results import Hypothesis, Observation
from epigraph.evaluation.records import find, made_at, project_of, storable, visible
from epigraph.kg.change import Change, Principal, Properties
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import Fact, mint
from epigraph.kg.vocabulary import EG, OWL, RDF, RDFS
from epigraph.reasoning.graph import Graph
from epigraph.reasoning.hermit.client import Undecided

_SIDES = (EG.speaksFor, EG.speaksAgainst)


@dataclass(frozen=True)
class ResearchLog:
    graph: Graph
    principal: Principal
    project: str | None

    def record(self, hypothesis: str | NamedNode, observed: list[tuple[str, bool]]) -> Hypothesis:
        """`observed` says of each piece of evidence whether it supports the hypothesis."""
        store = self.graph.store
        with self.graph.changing(EG.Researching, self.principal) as change:
            project = self.project
            if isinstance(hypothesis, str):
                iri = add_hypothesis(store, change, storable(hypothesis).strip(), project)
            else:
                stored = find(store, hypothesis, EG.Hypothesis, project, "research log")
                iri, project = stored.iri, project_of(store, stored)
            for text, supports in observed:
                add_observation(store, change, iri, storable(text).strip(), supports, project)
        return self._entries([store.node(iri)])[0]

    def hypotheses(self) -> list[Hypothesis]:
        """The contested ones first, then the newest."""
        store = self.graph.store
        held = [each for each in visible(store, EG.Hypothesis, self.project) if each.active]
        held.sort(key=lambda each: made_at(store, each), reverse=True)
        return sorted(self._entries(held), key=lambda entry: not entry["contested"])

    def _entries(self, hypotheses: list[Node]) -> list[Hypothesis]:
        store, entries = self.graph.store, list[Hypothesis]()
        # Hypotheses with the same kinds of evidence look alike to the reasoner.
        contested: dict[tuple[NamedNode, ...], bool] = {}
        for node in hypotheses:
            evidence = {side: _observations(store, side, node.iri) for side in _SIDES}
            sides = tuple(side for side in _SIDES if evidence[side])
            if sides not in contested:
                contested[sides] = self._is_contested(node.iri)
            pile = node[EG.aboutPile] and store.value(node[EG.aboutPile], RDFS.label)
            entries.append(
                {
                    "id": node.iri.value,
                    "text": f"{pile}: {node[EG.text]}" if pile else node[EG.text],
                    "supporting": evidence[EG.speaksFor],
                    "disconfirming": evidence[EG.speaksAgainst],
                    "contested": contested[sides],
                }
            )
        return entries

    def _is_contested(self, hypothesis: NamedNode) -> bool:
        """HermiT infers it if saying otherwise is inconsistent."""
        store, otherwise = self.graph.store, BlankNode()
        facts: list[Fact] = [
            *(fact for side in _SIDES for fact in store.facts(side, hypothesis)),
            (otherwise, RDF.type, OWL.Class),
            (otherwise, OWL.complementOf, EG.ContestedHypothesis),
            (hypothesis, RDF.type, otherwise),
        ]
        try:
            return not self.graph.hermit.is_consistent([*self.graph.schema.facts, *facts])
        except Undecided as error:
            raise EpigraphError(f"HermiT could not say what is contested. {error}") from None


def add_hypothesis(
    store: Store, change: Change, text: str, project: str | None, pile: NamedNode | None = None
) -> NamedNode:
    """The same words in one scope are one hypothesis, whatever their case and spacing."""
    iri = mint("hypothesis", project, pile, text.casefold().rstrip(".").split())
    if not store.describe(iri):
        stated = {EG.text: text, EG.aboutPile: pile, EG.project: change.in_project(project)}
        change.create(iri, EG.Hypothesis, stated)
    return iri


def add_observation(
    store: Store,
    change: Change,
    hypothesis: NamedNode,
    text: str,
    supports: bool,
    project: str | None,
) -> None:
    side = EG.speaksFor if supports else EG.speaksAgainst
    if not store.describe(iri := mint("observation", hypothesis, side, text)):
        seen: Properties = {EG.text: text, side: hypothesis, EG.project: change.in_project(project)}
        change.generate(iri, EG.Observation, seen)


def _observations(store: Store, side: NamedNode, hypothesis: NamedNode) -> list[Observation]:
    nodes = map(store.node, store.subjects(side, hypothesis))
    dated = sorted((made_at(store, node), node[EG.text], node.iri.value) for node in nodes)
    return [{"id": iri, "text": text, "time": time.isoformat()} for time, text, iri in dated]
