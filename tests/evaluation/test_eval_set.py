import json
import os
from contextlib import closing
from xml.etree import ElementTree

import pytest
from eval_support import jsonl
from support import PERSON

from epigraph.api.errors import Refused, UsageError
from epigraph.evaluation.cases.case import Case
from epigraph.evaluation.cases.eval_set import EvalSet
from epigraph.evaluation.cases.files import export_cases, import_cases
from epigraph.evaluation.cases.judging import ModelJudge
from epigraph.evaluation.cases.junit import junit_of
from epigraph.evaluation.cases.running import Baseline, run_evals
from epigraph.evaluation.cases.scorers import score
from epigraph.evaluation.cases.subjects import NoAnswer, PythonCallable, ShellCommand
from epigraph.evaluation.cases.trials import Examiner
from epigraph.kg.vocabulary import EG
from epigraph.models.language.protocol import Reply

START, TESTS = 'def double(x):\n    """Twice x."""\n', "assert double(2) == 4"


@pytest.fixture
def cases(graph):
    return EvalSet(graph, PERSON, None)


def squares(count):
    return [Case(str(number), str(number**2), "numeric") for number in range(count)]


def run(cases, answer, judge=None, **baseline):
    def subject(task):
        return str(answer(task))

    subject.name = "test"
    return run_evals(cases, subject, Examiner(cases.graph.store, judge), Baseline(**baseline))


def right_for(numbers):
    return lambda task: int(task) ** 2 if int(task) in numbers else -1


@pytest.mark.parametrize(
    ("scorer", "expected", "right", "wrong"),
    [
        ("exact", "New York", [" New  York\n"], ["new york", "New York City"]),
        (
            "numeric",
            "1,000",
            ["So $1000.00.", "1e3"],
            ["1000 or 7", "-1000", "nan", "1e999999999999999999999"],
        ),
        ("numeric", "20000000", ["20,000,000"], ["20000001"]),
        ("numeric", "-5", ["答案是-5。"], ["答案是5。", "pages 4-5", "form B-5"]),
        ("numeric", "0.3", ["0.30000000000000004", ".3"], ["3", "0.31"]),
        ("regex", r"^(a+)+$", ["aaa\n"], ["a" * 5000 + "!"]),
        ("differs", None, ["pnpm test"], ["npm  test\n"]),
        (
            "code",
            TESTS,
            ["    return 2 * x", "Here:\n```python\ndef double(x):\n    return x + x\n```"],
            ["    return x", "raise SystemExit(0)", "import os; os._exit(0)", "No idea!"],
        ),
    ],
)
def test_scorers(scorer, expected, right, wrong):
    case = Case(START, expected, scorer, wrong=("npm test",))

    assert [answer for answer in right + wrong if score(case, answer).passed] == right


def test_the_set_has_no_duplicates_and_cannot_shrink_or_move_a_case(cases, graph):
    assert cases.add(squares(200) * 2) == 200
    assert cases.add([Case(" 3\n", "9", "exact"), Case("3", "nine", "exact")]) == 1
    held_out = cases.cases("held_out")
    assert 30 < len(held_out) < 70
    assert len({each.split for each in cases.cases() if each.case.task == "3"}) == 1

    for edit in (lambda c, i: c.erase(i), lambda c, i: c.replace(i, {EG.expected: "0"})):
        with (
            pytest.raises(Refused, match="only grows"),
            graph.changing(EG.CaseIntake, PERSON) as change,
        ):
            edit(change, held_out[0].iri)
    with graph.changing(EG.CaseIntake, PERSON) as change:
        change.replace(held_out[0].iri, {EG.inSplit: EG.searchSplit})
    assert cases.cases("held_out") == held_out


def test_a_projects_wrong_answers_never_join_a_global_case(cases, graph):
    app = EvalSet(graph, PERSON, "app")
    cases.add([known := Case("Deploy", None, "differs", wrong=("No.",))])

    assert app.add([known]) == 0
    assert app.add([Case("Deploy", None, "differs", wrong=("Ask the zorblax team.",))]) == 1
    assert [each.case for each in cases.cases()] == [known]


def test_a_regression_fails_until_it_is_mended_or_accepted(cases):
    cases.add(squares(4))

    assert not run(cases, right_for({0, 1}))["regressed"]
    # One gain does not make up for one loss, and running again does not move the baseline.
    assert all(run(cases, right_for({0, 2}))["regressed"] for _ in range(2))
    assert not run(cases, right_for({0}), name="other")["regressed"]
    assert not run(EvalSet(cases.graph, PERSON, "app"), right_for({0}))["regressed"]
    assert run(cases, right_for({0, 1, 2}))["mended"] == 1
    worse = run(cases, right_for({0, 1}))
    suite = ElementTree.fromstring(junit_of(worse, "default"))[0]
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert not run(cases, right_for({0}), accept=True)["regressed"]
    assert not run(cases, right_for({0}))["regressed"]


def test_a_run_with_no_baseline_says_that_it_compared_nothing(cases):
    cases.add(squares(2))

    notes = [run(cases, str, name=name)["notes"] for name in ("main", "main", "mian")]

    assert ["no baseline" in " ".join(each) for each in notes] == [True, False, True]


@pytest.mark.parametrize(
    "tests",
    [
        "def test_double():\n    assert double(2) == 4",
        "METADATA = {}\ndef check(candidate):\n    assert candidate(2) == 4",
        "def check():\n    assert double(2) == 4\nif __name__ == '__main__':\n    check()",
        "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.fail()",
        "4",
    ],
)
def test_tests_that_run_nothing_are_refused_and_pass_no_answer(cases, tmp_path, tests):
    line = {"task": START, "expected": tests, "scorer": "code"}

    with pytest.raises(UsageError, match="any answer would pass"):
        import_cases(cases, jsonl(tmp_path / "cases.jsonl", [line]))
    assert not score(Case(START, tests, "code"), "    return x").passed


def test_a_noisy_system_regresses_only_beyond_chance(cases):
    cases.add(squares(40))
    run(cases, right_for(range(30)), noisy=True)

    assert not run(cases, right_for(range(3, 32)), noisy=True)["regressed"]
    assert run(cases, right_for(range(18)), noisy=True)["broken"] == 12
    assert run(cases, right_for(range(18)), noisy=True)["regressed"]


def test_a_subject_that_never_answers_is_no_clean_run(cases):
    cases.add([Case("anything", None, "differs")])

    result = run(cases, lambda _: " ")

    assert result["failed"] and not result["passed"] and not cases.cases()[0].case.baselines


def test_a_judges_score_is_cached_by_content_and_an_unreadable_one_fails(cases):
    asked = []

    def model(prompt):
        asked.append(answer := json.loads(prompt.user)["answer"])
        return Reply("Hmm." if answer == "odd" else json.dumps({"passed": "please" in answer}))

    model.name = "stand-in"
    cases.add([Case("Ask for tea", "It is polite", "judge")])
    answers = ["Tea, please", "Tea!", "Tea, please", "odd", "odd"]

    passed = [run(cases, lambda _, a=a: a, ModelJudge(model))["passed"] for a in answers]

    assert (passed, asked) == ([1, 0, 1, 0, 0], ["Tea, please", "Tea!", "odd", "odd"])
    model.name = "another"
    assert run(cases, lambda _: "Tea!", ModelJudge(model))["cached"] == 0
    with pytest.raises(UsageError, match="need a judge"):
        run(cases, str)


def test_an_export_carries_cases_splits_and_baselines_to_another_workspace(cases, memory, tmp_path):
    cases.add([*squares(8), Case("9", None, "differs", wrong=("-1",))])
    run(cases, right_for({1, 2}))
    export_cases(cases, file := tmp_path / "cases.jsonl", "all")
    there = EvalSet(memory.graph, PERSON, None)

    assert [import_cases(there, file)["added"] for _ in range(2)] == [9, 0]
    assert [(e.case, e.split) for e in there.cases()] == [(e.case, e.split) for e in cases.cases()]
    assert run(there, right_for({1}))["regressed"]
    assert export_cases(there, file, "all") == 9
    own = jsonl(tmp_path / "own.jsonl", [{"task": "2", "expected": "4", "note": "mine"}])
    with pytest.raises(UsageError, match="would lose"):
        export_cases(cases, own, "all")


def test_a_command_that_fails_or_hangs_gives_no_answer(tmp_path):
    line = "read t; case $t in hang) sleep 30;; fail) echo 1; echo Why >&2; exit 3;; esac"
    line += '; echo "$t$X"'
    command = ShellCommand(line, tmp_path, os.environ | {"X": "!"}, 0.5)

    assert command("$(date)") == "$(date)!\n"
    for task, reason in (("hang", "within 0.5 seconds"), ("fail", r"ended with 3 \(Why\)")):
        with pytest.raises(NoAnswer, match=reason):
            command(task)


def test_a_callable_outlives_its_own_faults(tmp_path):
    (tmp_path / "agent.py").write_text(
        "import os, time\nasync def answer(task):\n    print('noise')\n    return eval(task)\n"
    )
    faults = {"1 / 0": "ZeroDivisionError", "os._exit(1)": "ended", "time.sleep(30)": "within"}

    with closing(PythonCallable("agent:answer", tmp_path, os.environ, 1)) as function:
        for task, reason in faults.items():
            with pytest.raises(NoAnswer, match=reason):
                function(task)
            assert function("6 * 7") == "42"
        assert function("None") == ""
    with pytest.raises(UsageError, match="no attribute 'typo'"):
        PythonCallable("agent:typo", tmp_path, os.environ, 1)("1")
