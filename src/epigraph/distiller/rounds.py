"""A round: cluster, forecast, baseline gate, triage, research log, and grow the eval set.

Piles and cases are committed in batches, which a second try finds done. The round's own record
comes last, so one that is cut short is simply run again.
"""

from statistics import fmean

from pyoxigraph import NamedNode

from epigraph.api.operations.evaluation_results import DistillResult, Pile, Round
from epigraph.distiller.corpus import Marks, marks_of, rounds_of, standing_failures
from epigraph.distiller.triage import cluster, piles_of, store_piles
from epigraph.evaluation.cases.eval_set import EvalSet, case_from
from epigraph.evaluation.forecasts.board import add_forecast, add_outcome
from epigraph.evaluation.gates import Comparison, baseline_gate, unpaired_gate
from epigraph.evaluation.records import made_at, of_scope
from epigraph.evaluation.research import add_hypothesis, add_observation
from epigraph.kg.change import Change, Principal
from epigraph.kg.history import generated
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV, RDF
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.pipeline import Pipeline

PILES_WATCHED = 3
FEWEST_PAIRS = 10
HOLDS = "Each round does as well as the one before."
RECURS = "these failures will keep coming."

_ONE_ROUND = Pipeline()


def distill(memory: Memory, principal: Principal, project: str | None) -> DistillResult:
    """A project's traces and the global ones each have their own rounds, so nothing crosses."""
    result: DistillResult = {"piles": [], "eval_cases": 0, "new_cases": 0, "rounds": []}
    with _ONE_ROUND.held():
        for scope in dict.fromkeys([project, None]):
            distiller = _Distiller(memory, principal, scope)
            is_new = bool(distiller.marks.by_task)
            piles, gained = distiller.run_round() if is_new else distiller.look_again()
            result["piles"] += piles
            result["new_cases"] += gained
            for latest in rounds_of(memory.store, scope)[-1:]:
                result["rounds"].append(round_of(memory.store, latest, scope, is_new))
    result["piles"].sort(key=lambda pile: -pile["size"])
    result["eval_cases"] = EvalSet(memory.graph, principal, project).size()
    return result


class _Distiller:
    """One scope's evidence. Both ways to go on return its piles, and how many cases were added."""

    def __init__(self, memory: Memory, principal: Principal, project: str | None) -> None:
        self._memory, self._principal, self._project = memory, principal, project
        self._store = store = memory.store
        self._earlier = rounds_of(store, project)
        every = store.subjects(RDF.type, EG.TraceImport)
        imports = {each.iri for each in of_scope(store, every, project)}
        taken = [set(each.all(PROV.wasInformedBy)) for each in self._earlier]
        self._fresh, self._previous = imports.difference(*taken), taken[-1] if taken else set()
        self._failures = standing_failures(store, imports)
        self.marks = marks_of(store, self._fresh)

    def run_round(self) -> tuple[list[Pile], int]:
        store, project, marks = self._store, self._project, self.marks
        change, number = Change(EG.Distillation, self._principal), len(self._earlier) + 1
        mended = {each.iri for each in self._failures if marks.mend(store, each)}
        standing = [each for each in self._failures if each.iri not in mended]
        clusters = cluster(self._memory, standing)
        _forecast(store, change, project, self._earlier, self._fresh, marks)
        comparison = _compare(marks, marks_of(store, self._previous))
        store_piles(self._memory, self._principal, project, clusters)
        piles = piles_of(store, standing, self._fresh)
        _log(store, change, project, number, comparison, piles)
        gained = self._grow()

        for iri in mended:
            change.replace(iri, {EG.mendedIn: change.activity, EG.pile: None})
        change.note({PROV.wasInformedBy: self._fresh, EG.project: change.in_project(project)})
        change.note({EG.roundNumber: number, EG.casesGained: gained})
        change.note({EG.traceCount: len(marks.all), EG.failureCount: marks.all.count(0)})
        if comparison:
            change.note({EG.regressed: comparison.regressed, EG.reason: comparison.reason})
        self._memory.graph.commit(change)
        return piles, gained

    def look_again(self) -> tuple[list[Pile], int]:
        """With no new traces, only what `forget` has left without a pile or a case is redone."""
        if not all(each.pile and self._store.is_active(each.pile) for each in self._failures):
            clusters = cluster(self._memory, self._failures)
            store_piles(self._memory, self._principal, self._project, clusters)
        return piles_of(self._store, self._failures, self._previous), self._grow()

    def _grow(self) -> int:
        store, eval_set = self._store, EvalSet(self._memory.graph, self._principal, self._project)
        untested = (each for each in self._failures if not store.subjects(EG.fromTrace, each.iri))
        return eval_set.add(case_from(store.node(each.iri)) for each in untested)


def round_of(store: Store, node: Node, project: str | None, is_new: bool = False) -> Round:
    def probability(forecasts: list[NamedNode]) -> float | None:
        return store.value(forecasts[0], EG.probability) if forecasts else None

    outcomes = generated(store, node.iri, EG.ForecastOutcome)
    return {
        "id": node.iri.value,
        "number": node[EG.roundNumber],
        "project": project,
        "new": is_new,
        "traces": node[EG.traceCount],
        "failures": node[EG.failureCount],
        "score": 1 - node[EG.failureCount] / node[EG.traceCount],
        "forecast": probability([store.value(each, EG.outcomeOf) for each in outcomes]),
        "next_forecast": probability(generated(store, node.iri, EG.Forecast)),
        "regressed": bool(node[EG.regressed]),
        "comparison": node[EG.reason],
    }


def _forecast(
    store: Store,
    change: Change,
    project: str | None,
    earlier: list[Node],
    fresh: set[NamedNode],
    marks: Marks,
) -> None:
    """Resolve the last round's forecast, and predict the next round before its traces exist."""
    known = max(store.value(each, PROV.endedAtTime) for each in fresh)
    for iri in generated(store, earlier[-1].iri, EG.Forecast) if earlier else ():
        # Traces that came in while that round ran were there before its forecast.
        if made_at(store, forecast := store.node(iri)) <= known:
            add_outcome(change, forecast, fmean(marks.all), known)
    text = f"The share of round {len(earlier) + 2}'s traces that do not fail"
    add_forecast(change, text, (sum(marks.all) + 1) / (len(marks.all) + 2), project)


def _compare(now: Marks, before: Marks) -> Comparison | None:
    """Task by task where most of the round's tasks recur, since that is far more sensitive."""
    shared = now.by_task.keys() & before.by_task.keys()
    if 2 * len(shared) > len(now.by_task) and len(shared) >= FEWEST_PAIRS:
        return baseline_gate(now.on(shared), before.on(shared))
    return unpaired_gate(now.all, before.all) if min(len(now.all), len(before.all)) > 1 else None


def _log(
    store: Store,
    change: Change,
    project: str | None,
    number: int,
    comparison: Comparison | None,
    piles: list[Pile],
) -> None:
    """A hypothesis is tested only on rounds that came after it."""
    holds = add_hypothesis(store, change, HOLDS, project)
    if comparison:
        told = f"Round {number}: {comparison.reason}"
        add_observation(store, change, holds, told, not comparison.regressed, project)
    for place, pile in enumerate(piles):
        iri = NamedNode(pile["id"])
        for hypothesis in store.subjects(EG.aboutPile, iri):
            told = f"Round {number} added {pile['new']:,} to the pile."
            add_observation(store, change, hypothesis, told, pile["new"] > 0, project)
        if place < PILES_WATCHED and pile["size"] > 1:
            add_hypothesis(store, change, RECURS, project, iri)
