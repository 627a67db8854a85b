"""Runs an experiment in a scratch graph, archives it, and records its outcomes in the real one."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import closing
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from epigraph.api.operations.governance_results import CaseOutcome, ExperimentResult, Mode, Rates
from epigraph.api.progress import report
from epigraph.carriers.meanings import Meanings
from epigraph.evaluation.records import write_file
from epigraph.kg.change import Change, Principal
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG
from epigraph.learning.experiment.cases import ExperimentCase
from epigraph.learning.experiment.trial import Trial
from epigraph.retrieval.memory import Memory


def run_experiment(
    memory: Memory,
    principal: Principal,
    cases: Sequence[ExperimentCase],
    modes: Sequence[Mode],
    archive: Path,
) -> ExperimentResult:
    change, outcomes = Change(EG.Experiment, principal), list[CaseOutcome]()
    with (
        TemporaryDirectory() as folder,
        closing(Memory(Path(folder), memory.shelf, memory.graph.hermit)) as scratch,
    ):
        meanings = Meanings(scratch.embedding)
        for case, mode in product(cases, modes):
            report("Running the experiment", len(outcomes), len(cases) * len(modes))
            outcomes.append(Trial(scratch, meanings, case, mode).run())
    dated = archive / f"{now():%Y-%m-%d}" / f"{now():%H%M%S}Z-{change.activity.value[-6:]}"
    families = dict.fromkeys(case.family for case in cases)
    result: ExperimentResult = {
        "id": change.activity.value,
        "modes": _by_mode(outcomes),
        "families": {f: _by_mode([o for o in outcomes if o["family"] == f]) for f in families},
        "cases": outcomes,
        "report": str(dated / "report.json"),
        "results": str(dated / "results.csv"),
    }
    write_file(Path(result["report"]), ".json", json.dumps(result, indent=2) + "\n")
    write_file(Path(result["results"]), ".csv", _table(outcomes))
    for each in outcomes:
        facts = {
            EG.experimentCase: each["case"],
            EG.experimentFamily: each["family"],
            EG.experimentMode: each["mode"],
            EG.successBefore: each["before_success"],
            EG.score: each["after_success"],
            EG.harmfulPromotion: bool(each["harmful_promotion"]),
        }
        change.generate(mint("outcome"), EG.ExperimentOutcome, facts)  # type: ignore[arg-type]
    memory.graph.commit(change)
    return result


def _by_mode(outcomes: Sequence[CaseOutcome]) -> dict[str, Rates]:
    def rates(own: list[CaseOutcome]) -> Rates:
        return {
            "before_success": fmean(each["before_success"] for each in own),
            "after_success": fmean(each["after_success"] for each in own),
            "harmful_promotion": fmean(each["harmful_promotion"] for each in own),
        }

    modes = dict.fromkeys(each["mode"] for each in outcomes)
    return {mode: rates([each for each in outcomes if each["mode"] == mode]) for mode in modes}


def _table(outcomes: Sequence[CaseOutcome]) -> str:
    writer = csv.DictWriter(text := io.StringIO(), list(outcomes[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(outcomes)
    return text.getvalue()
