"""Grows the eval set on purpose: try fresh tasks, keep the failures, and run the whole set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from epigraph.api.errors import EpigraphError
from epigraph.api.operations.evaluation_results import OptimizedRound
from epigraph.distiller.rounds import distill
from epigraph.evaluation.cases.case import Case
from epigraph.evaluation.cases.eval_set import EvalSet
from epigraph.evaluation.cases.running import Baseline, run_evals
from epigraph.evaluation.cases.subjects import Subject
from epigraph.evaluation.cases.trials import Examiner
from epigraph.evaluation.traces.storing import TraceWriter
from epigraph.evaluation.traces.trace import Trace
from epigraph.kg.terms import now
from epigraph.retrieval.memory import Memory


@dataclass(frozen=True)
class EvalSetOptimizer:
    """`path` is the file that the tasks came from, by which their traces can be forgotten."""

    memory: Memory
    eval_set: EvalSet
    examiner: Examiner
    baseline: Baseline
    path: Path | None = None

    def optimize_round(self, subject: Subject, tasks: Sequence[Case]) -> OptimizedRound:
        graph, principal, project = (
            self.memory.graph,
            self.eval_set.principal,
            self.eval_set.project,
        )
        trials = self.examiner.trials(subject, [(self.eval_set.iri_of(t), t) for t in tasks])
        # Or a mistyped command would make a permanent case of every task.
        if all(trial.answer is None for trial in trials):
            raise EpigraphError(f"No task got an answer, so none was kept. {trials[0].mark.reason}")
        traces = (
            Trace(
                id=None,
                task=task.task,
                output=trial.answer,
                passed=trial.mark.passed,
                expected=task.expected,
                scorer=task.scorer,
                error=None if trial.answer else trial.mark.reason,
                agent=subject.name,
                time=now(),
            )
            for task, trial in zip(tasks, trials, strict=True)
        )
        TraceWriter(graph, principal, lambda _: project).write(traces, self.path)
        distilled = distill(self.memory, principal, project)
        run = None
        if distilled["eval_cases"]:
            run = run_evals(self.eval_set, subject, self.examiner, self.baseline)
        return {
            "tried": len(tasks),
            "failures": sum(not trial.mark.passed for trial in trials),
            "new_cases": distilled["new_cases"],
            "eval_cases": distilled["eval_cases"],
            "passed": run["passed"] if run else 0,
            "regressed": bool(run and run["regressed"]),
        }

    def compounding_loop(
        self, subject: Subject, tasks: Sequence[Case], rounds: int
    ) -> Iterator[OptimizedRound]:
        """Deals the tasks out over the rounds. A caller may change its subject between them."""
        for number in range(min(rounds, len(tasks))):
            yield self.optimize_round(subject, tasks[number::rounds])
