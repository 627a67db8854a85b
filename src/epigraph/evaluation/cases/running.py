"""One run of the eval set: its scores, whether they are a regression, and the new baseline."""

from dataclasses import dataclass

from epigraph.api.errors import UsageError
from epigraph.api.operations.evaluation_results import CaseResult, EvalRun
from epigraph.evaluation.cases.case import StoredCase
from epigraph.evaluation.cases.eval_set import BASELINE_NAME, EvalSet
from epigraph.evaluation.cases.subjects import Subject
from epigraph.evaluation.cases.trials import Examiner, Trial
from epigraph.evaluation.gates import baseline_gate
from epigraph.evaluation.records import shortened, storable
from epigraph.kg.change import Change
from epigraph.kg.vocabulary import EG, RDFS

LONGEST_KEPT = 1000
_WEAK = "Cases with no right answer on record ({:,}) passed unless they repeated the old failure."
_FIRST = "There was no baseline `{}` for these cases, so none could regress. This run is it now."


@dataclass(frozen=True)
class Baseline:
    """With `noisy`, only a fall that the gate is sure of counts. `accept` takes any result."""

    name: str = "default"
    noisy: bool = False
    accept: bool = False

    def __post_init__(self) -> None:
        if not BASELINE_NAME.fullmatch(self.name):
            raise UsageError("Name the baseline with letters, digits and . : / _ - only.")


def run_evals(
    eval_set: EvalSet, subject: Subject, examiner: Examiner, baseline: Baseline, split: str = "all"
) -> EvalRun:
    if not (cases := eval_set.cases(split)):
        raise UsageError("There are no eval cases here. Run `distill` or `eval import` first.")
    trials = examiner.trials(subject, [(each.iri, each.case) for each in cases])
    results = [_result(*each, baseline.name) for each in zip(cases, trials, strict=True)]
    known = [each for each in results if each["before"] is not None]
    gate = baseline_gate([each["passed"] for each in known], [each["before"] for each in known])
    broken = [each for each in known if each["before"] and not each["passed"]]
    regressed = not baseline.accept and (gate.regressed if baseline.noisy else bool(broken))
    dead = all(trial.answer is None for trial in trials)

    change = Change(EG.EvalRun, eval_set.principal)
    change.note({RDFS.label: baseline.name, EG.model: storable(subject.name)})
    change.note({EG.regressed: regressed, EG.scored: [trial.iri for trial in trials]})
    change.note({EG.project: (scope := change.in_project(eval_set.project))})
    # A baseline that kept each lucky pass would end above anything that a noisy system can do.
    moves = baseline.accept or not baseline.noisy or gate.passed
    with eval_set.graph.lock:
        for stored, trial, result in zip(cases, trials, results, strict=True):
            if not examiner.store.describe(trial.iri):
                scored = {EG.score: float(result["passed"]), EG.reason: result["reason"]}
                answered = {EG.ofCase: stored.iri, EG.text: result["output"], EG.project: scope}
                change.generate(trial.iri, EG.CaseScore, {**scored, **answered})
            differs = result["before"] != result["passed"]
            if differs and not (regressed or dead) and (moves or result["before"] is None):
                eval_set.set_baseline(change, stored.iri, baseline.name, result["passed"])
        eval_set.graph.commit(change)

    weak = sum(
        each.case.scorer == "differs" and not examiner.judge_for(each.case) for each in cases
    )
    notes = [_WEAK.format(weak)] if weak else []
    notes += [] if known else [_FIRST.format(baseline.name)]
    return {
        "id": change.activity.value,
        "cases": len(results),
        "passed": sum(each["passed"] for each in results),
        "cached": sum(trial.cached for trial in trials),
        "regressed": regressed,
        "broken": len(broken),
        "mended": sum(each["passed"] and not each["before"] for each in known),
        "comparison": gate.reason if len(known) > 1 else None,
        "results": results,
        "failed": [f"No case got an answer. {results[0]['reason']}"] if dead else [],
        "notes": [] if dead else notes,
    }


def _result(stored: StoredCase, trial: Trial, baseline: str) -> CaseResult:
    def short(text: str | None) -> str | None:
        return text and shortened(text.strip(), LONGEST_KEPT)

    return {
        "id": stored.iri.value,
        "task": shortened(stored.case.task, LONGEST_KEPT),
        "expected": short(stored.case.expected),
        "split": stored.split,
        "output": short(trial.answer),
        "passed": trial.mark.passed,
        "before": stored.case.baselines.get(baseline),
        "reason": short(trial.mark.reason),
    }
