"""Each way to score an answer. One that cannot be scored as right is wrong."""

import ast
import math
import re
import secrets
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import Any, Protocol

import re2

from epigraph.evaluation.cases.case import Case, ScorerName
from epigraph.sandbox.running import run_python
from epigraph.sources.document import Unreadable
from epigraph.sources.text import normalized

RELATIVE_TOLERANCE = 1e-6

_NUMBER = re.compile(
    r"(?:(?<![\dA-Za-z_)])-[$€£]?)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:[eE][-+]?\d+)?"
)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_FENCED = re2.compile(r"(?ms)^```(?:python3?|py)?[ \t]*\n(.*?)^```")
# Exiting before the tests must not look like passing them, so the end is marked.
_CHECKING = """
import os
parts = [open(name).read() for name in ("task", "answer", "tests")]
for name in ("task", "answer", "tests", "main.py"):
    os.remove(name)
try:
    answer = compile("\\n".join(parts[:2]), "answer", "exec")
except SyntaxError:
    answer = compile(parts[1], "answer", "exec")
tests, names = compile(parts[2], "tests", "exec"), {{"__name__": "answer"}}
del parts
exec(answer, names)
exec(tests, names)
print("{mark}")
"""


@dataclass(frozen=True)
class Mark:
    """Without `lasting`, the same answer might do better another time, and is scored again."""

    passed: bool
    reason: str | None = None
    lasting: bool = True


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def __call__(self, case: Case, answer: str) -> Mark: ...


def score(case: Case, answer: str, judge: Judge | None = None) -> Mark:
    expected = case.expected or ""
    match case.scorer:
        case "exact":
            return _mark(same_words(answer, expected), "It is not the expected answer.")
        case "numeric":
            return _mark(_same_number(answer, expected), "Its last number is not the expected one.")
        case "regex":
            return _mark(bool(_pattern(expected).search(answer.strip())), "It does not match.")
        case "code":
            return _run_tests(case.task, answer, expected)
        case "differs" if any(same_words(answer, wrong) for wrong in case.wrong):
            return Mark(False, "It repeats an answer that has failed.")
        case "differs" if judge is None:
            return Mark(True)
    if judge is None:
        raise ValueError("A judge is needed.")
    return judge(case, answer)


def scorer_for(expected: str | None, failed_answer: str | None = None) -> ScorerName:
    """The most lenient scorer that still fails the answer that failed.

    >>> scorer_for("4", "It is 5."), scorer_for("4", "It is 4."), scorer_for(None)
    ('numeric', 'exact', 'differs')
    """
    if expected is None:
        return "differs"
    is_number = _NUMBER.fullmatch(expected.strip())
    return "numeric" if is_number and not _same_number(failed_answer or "", expected) else "exact"


def check_usable(scorer: ScorerName, expected: str | None) -> None:
    if scorer != "differs" and expected is None:
        raise Unreadable(f'the scorer {scorer} needs "expected"; add it')
    if scorer == "numeric" and _last_number(expected or "") is None:
        raise Unreadable('its "expected" holds no number; add one, or choose another scorer')
    if scorer == "code" and (fault := _fault_of_tests(expected or "")):
        raise Unreadable(f"its tests {fault}")
    if scorer == "regex":
        try:
            _pattern(expected or "")
        except (re2.error, UnicodeError):
            raise Unreadable('its "expected" is not a pattern in RE2 syntax; mend it') from None


def same_words(one: str, other: str) -> bool:
    return normalized(one).split() == normalized(other).split()


def _mark(passed: bool, otherwise: str) -> Mark:
    return Mark(passed, None if passed else otherwise)


def _pattern(source: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    return re2.compile(source, options)


def _last_number(text: str) -> str | None:
    """
    >>> [_last_number(text) for text in ("3 of them cost $1,250.50.", "pages 4-5", "x = -2")]
    ['1250.50', '5', '-2']
    """
    found = _NUMBER.findall(text.replace("−", "-"))
    return re.sub("[,$€£]", "", found[-1]) if found else None


def _same_number(answer: str, expected: str) -> bool:
    """A whole number must be met exactly: one in a million is a wrong count."""
    given, wanted = _last_number(answer), _last_number(expected)
    if given is None or wanted is None:
        return False
    if wanted.lstrip("-").isdigit():
        return Decimal(given, Context(traps=[])) == Decimal(wanted)
    return math.isclose(float(given), float(wanted), rel_tol=RELATIVE_TOLERANCE)


def _fault_of_tests(tests: str) -> str | None:
    """They run as an imported module does, so no runner finds and calls their functions."""
    try:
        statements = ast.parse(tests).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"are not Python ({error}); mend them"
    for statement in statements:
        is_main = isinstance(statement, ast.If) and any(
            isinstance(each, ast.Name) and each.id == "__name__"
            for each in ast.walk(statement.test)
        )
        if not (is_main or isinstance(statement, _DEFINITIONS)) and any(
            isinstance(each, ast.Assert | ast.Raise | ast.Call) for each in ast.walk(statement)
        ):
            return None
    return "run nothing, so any answer would pass; assert or call them at the top level"


def _run_tests(task: str, answer: str, tests: str) -> Mark:
    """A task that is the start of a program is put before the answer, which may complete it."""
    if fault := _fault_of_tests(tests):
        return Mark(False, f"The case's tests {fault}.")
    code = "\n".join(_FENCED.findall(answer)[:1]) or answer
    files = {"task": task if "def " in task else "", "answer": code, "tests": tests}
    mark = secrets.token_hex(16)
    outcome = run_python(_CHECKING.format(mark=mark), files=files)
    if outcome.ok and mark in outcome.stdout:
        return Mark(True)
    return Mark(False, outcome.fault or "It exited before the tests.", outcome.ending == "exit")
