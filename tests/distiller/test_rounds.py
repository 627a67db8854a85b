import shutil
import time
from datetime import timedelta

import pytest
from eval_support import HELPDESK, imported, jsonl
from support import PERSON, claims, contents, shift, write

from epigraph.api.errors import Cancelled, UsageError
from epigraph.distiller.rounds import HOLDS, distill
from epigraph.evaluation.cases.eval_set import EvalSet
from epigraph.evaluation.forecasts.board import ForecastBoard
from epigraph.evaluation.research import ResearchLog
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.forgetting.erasure import forget
from epigraph.nightshift.forgetting.targets import records_at

LENGTHS, RIVERS, EXPORTS = {"t1", "t2", "t3", "t4", "t5"}, {"t6", "t7", "t8"}, {"t11", "t12"}


def piles(result):
    return [set(pile["traces"]) for pile in result["piles"]]


def batch(path, failing, tasks):
    lines = (
        {"id": f"{path.stem}{n}", "task": t, "passed": n >= failing} for n, t in enumerate(tasks)
    )
    return jsonl(path, lines)


def test_a_round_piles_the_failures_and_makes_each_a_case_once(memory):
    assert imported(memory.graph, HELPDESK)["added"] == 12
    first = distill(memory, PERSON, None)
    revision = memory.graph.revision

    assert piles(first) == [LENGTHS, RIVERS, EXPORTS]
    assert "centimetres" in first["piles"][0]["name"].lower()
    assert (first["eval_cases"], first["piles"][2]["kinds"]) == (10, {"timeout": 2})
    assert imported(memory.graph, HELPDESK)["added"] == 0
    assert distill(memory, PERSON, None)["piles"] == first["piles"]
    assert memory.graph.revision == revision


def test_state_lasts_across_rounds_and_restarts(open_memory, tmp_path):
    memory = open_memory()
    imported(memory.graph, HELPDESK)
    first = distill(memory, PERSON, None)
    later = [
        {"id": "n1", "task": "Convert 9 metres to millimetres.", "passed": False},
        {"id": "n2", "task": "Which river is the Quarry Bridge station on?", "passed": True},
    ]
    memory = open_memory()
    imported(memory.graph, jsonl(tmp_path / "later.jsonl", later))

    second = distill(memory, PERSON, None)

    assert piles(second)[0] == LENGTHS | {"n1"} and RIVERS - {"t7"} in piles(second)
    assert (second["piles"][0]["id"], second["piles"][0]["new"]) == (first["piles"][0]["id"], 1)
    assert (second["eval_cases"], second["new_cases"]) == (11, 1)
    assert second["rounds"][0]["forecast"] == first["rounds"][0]["next_forecast"] == 3 / 14
    assert [f["outcome"] for f in ForecastBoard(memory.graph, PERSON, None).forecasts()] == [
        0.5,
        None,
    ]
    log = [h for h in ResearchLog(memory.graph, PERSON, None).hypotheses() if h["text"] != HOLDS]
    assert sorted(len(h["supporting"]) - len(h["disconfirming"]) for h in log) == [-1, -1, 1]
    assert distill(memory, PERSON, None)["piles"] == second["piles"]


@pytest.mark.parametrize("same_tasks", [True, False])
def test_a_worse_round_is_a_regression_and_contests_the_hypothesis(memory, tmp_path, same_tasks):
    verdicts = []
    for name, failing in (("a", 10), ("b", 11), ("c", 18 if same_tasks else 28)):
        tasks = [f"Task {'' if same_tasks else name}{n}" for n in range(40)]
        imported(memory.graph, batch(tmp_path / f"{name}.jsonl", failing, tasks))
        verdicts.append(distill(memory, PERSON, None)["rounds"][0]["regressed"])

    assert verdicts == [False, False, True]
    log = ResearchLog(memory.graph, PERSON, None).hypotheses()
    assert next(each for each in log if each["text"] == HOLDS)["contested"]


def test_a_pile_whose_tasks_now_pass_is_retired_and_its_cases_stay(memory, tmp_path):
    for name, failing in (("before", 2), ("after", 0)):
        tasks = ["Reset my password", "Reset the password"]
        imported(memory.graph, batch(tmp_path / f"{name}.jsonl", failing, tasks))
        result = distill(memory, PERSON, None)

    assert (result["piles"], result["eval_cases"]) == ([], 2)
    assert [h["text"] for h in ResearchLog(memory.graph, PERSON, None).hypotheses()] == [HOLDS]


def test_only_a_pass_that_came_later_mends_a_failure(memory, tmp_path):
    sizes = []
    for day, passed in ((2, False), (1, True), (3, True)):
        line = {"task": "Reset my password", "passed": passed, "time": f"2025-05-0{day}"}
        imported(memory.graph, jsonl(tmp_path / "log.jsonl", [line]))
        sizes.append(len(distill(memory, PERSON, None)["piles"]))

    assert sizes == [1, 1, 0]


def test_a_forgotten_trace_with_a_time_is_not_imported_again(memory, tmp_path):
    line = {"task": "Where does Ada live?", "error": "No.", "time": "2025-05-01T10:00:00.120+02:00"}
    imported(memory.graph, log := jsonl(tmp_path / "log.jsonl", [line]))
    ((trace, _, _),) = memory.store.facts(EG.task)

    forget(memory, PERSON, records_at(memory.store, trace))

    assert imported(memory.graph, log)["added"] == 0


def test_a_round_that_was_cut_short_is_run_again_whole(memory, monkeypatch):
    def cancel(*_):
        raise Cancelled

    imported(memory.graph, HELPDESK)
    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(EvalSet, "add", cancel)
        distill(memory, PERSON, None)

    result = distill(memory, PERSON, None)

    assert piles(result) == [LENGTHS, RIVERS, EXPORTS]
    assert (result["rounds"][0]["number"], result["eval_cases"]) == (1, 10)


def test_a_projects_failures_reach_no_other_project_and_no_briefing(memory, vault):
    imported(memory.graph, HELPDESK, project="app")

    assert distill(memory, PERSON, "app")["eval_cases"] == 10
    for other in ("site", None):
        assert not any(distill(memory, PERSON, other).values())
        assert ResearchLog(memory.graph, PERSON, other).hypotheses() == []
    text = shift(memory, write(vault, {"a.md": "Hello."}))["text"]
    assert "Round 1 of app: 10 of 12 traces failed" in text and "entimetres" not in text


def test_the_briefing_has_piles_and_overdue_forecasts_unless_it_may_be_shared(memory, vault):
    board = ForecastBoard(memory.graph, PERSON, None)
    board.predict("We ship [[soon]]", 0.8, due := now() + timedelta(seconds=3))
    board.predict("Next year", 0.5, now() + timedelta(days=365))
    imported(memory.graph, HELPDESK)
    name = distill(memory, PERSON, None)["piles"][0]["name"]
    time.sleep(max(0, (due - now()).total_seconds()))

    text = shift(memory, write(vault, {"a.md": "Hello."}))["text"]
    shared = shift(memory, vault, vault / "out")["text"]

    assert f"{name}: 5 failures" in text and "10 eval cases" in text
    assert r"We ship \[\[soon\]\] (80%" in text and "Next year" not in text
    assert "Overdue" in shared and name not in shared and "ship" not in shared
    assert claims(memory) == []


def test_secrets_are_masked_and_a_forgotten_file_is_in_no_file(memory, vault, tmp_path):
    def holders(word):
        return [path for path, data in contents(memory.folder).items() if word in data.lower()]

    key, logs = "ghp_" + "a1B2" * 9, tmp_path / "logs"
    tasks = [f"Convert {n} quorvex metres to quorvex centimetres." for n in range(9)]
    tasks += ["Reset the zanthic password", "Change my zanthic password"]
    lines = ({"task": task, "output": f"Try {key}", "passed": False} for task in tasks)
    logs.mkdir()
    shutil.copy(HELPDESK, logs)
    file = jsonl(logs / "private.jsonl", lines)
    imported(memory.graph, logs)
    distill(memory, PERSON, None)
    assert "uorvex" in shift(memory, write(vault, {"a.md": "Hello."}))["text"]
    assert holders(b"zanthic") and not holders(key.lower().encode())

    forget(memory, PERSON, records_at(memory.store, file))

    assert holders(b"quorvex") + holders(b"zanthic") + holders(b"private.jsonl") == []
    result = distill(memory, PERSON, None)
    assert (set().union(*piles(result)), result["eval_cases"]) == (LENGTHS | RIVERS | EXPORTS, 10)
    assert [imported(memory.graph, path)["added"] for path in (logs, file)] == [0, 11]


def test_a_forgotten_case_does_not_come_back_and_a_copy_can_be_forgotten(memory, tmp_path):
    copy = shutil.copy(HELPDESK, tmp_path / "copy.jsonl")
    assert imported(memory.graph, HELPDESK, copy)["added"] == 12
    distill(memory, PERSON, None)

    case = EvalSet(memory.graph, PERSON, None).cases()[0]
    forget(memory, PERSON, records_at(memory.store, case.iri))
    assert [imported(memory.graph, copy, project=each)["added"] for each in (None, "app")] == [
        0,
        11,
    ]
    assert distill(memory, PERSON, None)["eval_cases"] == 9
    forget(memory, PERSON, records_at(memory.store, copy))
    assert list(memory.store.facts(EG.task)) == list(memory.store.facts(EG.aboutPile)) == []


def test_one_bad_file_stops_no_other_and_a_link_is_not_followed(graph, tmp_path):
    logs = write(tmp_path / "logs", {"a.jsonl": "{}".encode("utf-16"), "b.jsonl": "oops"})
    (logs / "c.jsonl").symlink_to(HELPDESK)
    with pytest.raises(UsageError, match="UTF-8"):
        imported(graph, logs)

    result = imported(graph, logs, HELPDESK)

    assert (result["added"], len(result["skipped"])) == (12, 2)
