"""The cases in the graph. Its protections let the set only grow, and a rule fixes each split."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pyoxigraph import NamedNode

from epigraph.api.progress import report
from epigraph.evaluation.cases.case import Case, StoredCase
from epigraph.evaluation.cases.scorers import scorer_for
from epigraph.evaluation.records import RECORDS_AT_ONCE, imported_file, visible
from epigraph.kg.change import Change, Principal, project_iri
from epigraph.kg.node import Node
from epigraph.kg.terms import Value, mint
from epigraph.kg.vocabulary import EG, RDF
from epigraph.reasoning.graph import Graph
from epigraph.sources.text import normalized

FROM_FAILURE, IMPORTED = "production_failure", "imported"
BASELINE_NAME = re.compile(r"[\w.:/-]{1,100}")


@dataclass(frozen=True)
class EvalSet:
    """A project's set holds its own cases and the global ones."""

    graph: Graph
    principal: Principal
    project: str | None

    def cases(self, split: str = "all") -> list[StoredCase]:
        stored = map(self._stored, visible(self.graph.store, EG.EvalCase, self.project))
        wanted = (each for each in stored if split in ("all", each.split))
        return sorted(wanted, key=lambda each: each.iri.value)

    def size(self) -> int:
        store, scopes = self.graph.store, (None, self.project and project_iri(self.project))
        cases = store.subjects(RDF.type, EG.EvalCase)
        return sum(store.value(each, EG.project) in scopes for each in cases)

    def add(self, cases: Iterable[Case], path: Path | None = None) -> int:
        """Returns how many were new. A case that is there gains only provenance."""
        added, waiting = 0, iter(cases)
        while batch := list(islice(waiting, RECORDS_AT_ONCE)):
            report("Adding eval cases")
            with self.graph.lock:
                added += self._commit(batch, path)
        return added

    def iri_of(self, case: Case) -> NamedNode:
        """Its task and what is expected make a case, whatever their spacing.

        A project's failure or wrong answer never joins a global case, which others would read.
        """
        content = [normalized(text).split() for text in (case.task, case.expected or "")]
        own, shared = mint("case", self.project, *content), mint("case", None, *content)
        twin = self.graph.store.node(shared)
        adds_words = case.traces or not set(case.wrong) <= set(twin.all(EG.wrongAnswer))
        return shared if twin.facts and not adds_words else own

    def set_baseline(self, change: Change, case: NamedNode, name: str, passes: bool) -> None:
        """Projects may share a case, but each has its own baselines."""
        name = f"{name} @{self.project}" if self.project else name
        change.add(case, {EG.passesIn if passes else EG.failsIn: name})
        change.remove(case, {EG.failsIn if passes else EG.passesIn: name})

    def _commit(self, batch: list[Case], path: Path | None) -> int:
        store, change = self.graph.store, Change(EG.CaseIntake, self.principal)
        scope, file = change.in_project(self.project), imported_file(store, change, path)
        added, changed = 0, False
        for case in batch:
            stored = store.node(iri := self.iri_of(case))
            if not stored.facts and iri not in change.added:
                content = {EG.task: case.task, EG.expected: case.expected, EG.scorer: case.scorer}
                origin = FROM_FAILURE if case.traces else IMPORTED
                change.generate(iri, EG.EvalCase, {**content, EG.caseOrigin: origin})
                change.add(iri, {EG.project: scope})
                added += 1
            for name, passes in case.baselines.items():
                if self._baselines(stored).get(name) != passes:
                    self.set_baseline(change, iri, name, passes)
                    changed = True
            told: dict[NamedNode, set[Value]] = {
                EG.wrongAnswer: set(case.wrong),
                EG.fromTrace: set(case.traces),
                EG.importedFrom: {file} if file else set(),
            }
            if any(values - set(stored.all(key)) for key, values in told.items()):
                change.add(iri, told)
                changed = True
        if added or changed:
            self.graph.commit(change)
        return added

    def _stored(self, node: Node) -> StoredCase:
        wrong, traces = tuple(node.all(EG.wrongAnswer)), tuple(node.all(EG.fromTrace))
        content = node[EG.task], node[EG.expected], node[EG.scorer]
        case = Case(*content, wrong, self._baselines(node), traces)
        split = "held_out" if node[EG.inSplit] == EG.heldOut else "search"
        return StoredCase(node.iri, case, split, node[EG.caseOrigin])

    def _baselines(self, node: Node) -> dict[str, bool]:
        sides = ((EG.failsIn, False), (EG.passesIn, True))
        held = ((each.partition(" @"), passes) for side, passes in sides for each in node.all(side))
        return {name: passes for (name, _, owner), passes in held if owner == (self.project or "")}


def case_from(failure: Node) -> Case:
    """With no right answer on record, the test is that the wrong one is not given again."""
    answer, expected = failure[EG.response], failure[EG.expected]
    scorer = failure[EG.scorer] or scorer_for(expected, answer)
    wrong = (answer,) if answer and scorer == "differs" else ()
    expected = expected or failure[EG.correction]
    return Case(failure[EG.task], expected, scorer, wrong, traces=(failure.iri,))
