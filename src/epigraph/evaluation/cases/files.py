"""Eval cases as JSON Lines, in and out."""

import json
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from epigraph.api.errors import UsageError
from epigraph.api.operations.evaluation_results import CaseLine, CasesImported
from epigraph.evaluation.cases.case import Case, ScorerName, StoredCase
from epigraph.evaluation.cases.eval_set import BASELINE_NAME, EvalSet
from epigraph.evaluation.cases.scorers import check_usable, scorer_for
from epigraph.evaluation.json_files import Fields, Text, read_each, skipped, validated
from epigraph.evaluation.records import storable, write_file
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG
from epigraph.sources.document import Unreadable


class _Line(BaseModel):
    task: Text = Field(validation_alias=AliasChoices("task", "input", "question"))
    expected: Text = Field(None, validation_alias=AliasChoices("expected", "target", "answer"))
    scorer: ScorerName | None = None
    wrong: list[str] = []
    baselines: dict[str, bool] = {}


def read_cases(path: Path, problems: list[str]) -> list[Case]:
    try:
        cases = list(read_each(path, _case, problems))
        if not cases:
            raise Unreadable(problems[0] if problems else "it is empty")
    except Unreadable as error:
        raise UsageError(f"No case could be read from {path}: {error}.") from None
    return cases


def import_cases(eval_set: EvalSet, path: Path) -> CasesImported:
    problems: list[str] = []
    cases = read_cases(path, problems)
    added = eval_set.add(cases, path)
    return {
        "added": added,
        "unchanged": len(cases) - added,
        "skipped": skipped(path, problems),
    }


def export_cases(eval_set: EvalSet, path: Path, split: str) -> int:
    cases = eval_set.cases(split)
    if path.is_file() and path.stat().st_size and not _is_covered(eval_set, cases, path):
        raise UsageError(
            f"{path} holds something that this export would lose. If that is cases, import them "
            "first; otherwise name another file."
        )
    lines = (line_of(eval_set.graph.store, each) for each in cases)
    write_file(path, ".jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    return len(cases)


def line_of(store: Store, stored: StoredCase) -> CaseLine:
    case = stored.case
    return {
        "id": stored.iri.value,
        "task": case.task,
        "expected": case.expected,
        "scorer": case.scorer,
        "wrong": list(case.wrong),
        "split": stored.split,
        "source": stored.origin,
        "traces": sorted(store.value(trace, EG.traceId) for trace in case.traces),
        "baselines": dict(sorted(case.baselines.items())),
    }


def _case(fields: Fields) -> Case:
    line = validated(_Line, fields)
    if not (task := storable(line.task or "")).strip():
        raise Unreadable('its "task" is empty; fill it in or remove the line')
    if not (line.expected or line.scorer or line.wrong):
        raise Unreadable('it has no "expected"; add the right answer')
    expected = storable(line.expected or "") or None
    check_usable(scorer := line.scorer or scorer_for(expected), expected)
    if not all(map(BASELINE_NAME.fullmatch, line.baselines)):
        raise Unreadable('its "baselines" has a name that no run can have; remove that')
    return Case(task, expected, scorer, tuple(map(storable, line.wrong)), line.baselines)


def _is_covered(eval_set: EvalSet, cases: list[StoredCase], path: Path) -> bool:
    """Whether the file is an earlier export, of cases that this one has too."""
    held, problems = {each.iri for each in cases}, list[str]()

    def is_held(fields: Fields) -> bool:
        return "split" in fields and eval_set.iri_of(_case(fields)) in held

    try:
        return all(read_each(path, is_held, problems)) and not problems
    except Unreadable:
        return False
