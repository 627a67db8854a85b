"""The judge scorer: a language model says whether an answer meets a case's criterion."""

from dataclasses import dataclass

from pydantic import BaseModel, StrictBool

from epigraph.evaluation.cases.case import Case
from epigraph.evaluation.cases.scorers import Mark
from epigraph.models.language.asking import ask, one_line
from epigraph.models.language.protocol import LanguageModel


class _Ruling(BaseModel):
    reason: str = ""
    passed: StrictBool


@dataclass(frozen=True)
class ModelJudge:
    model: LanguageModel

    @property
    def name(self) -> str:
        return self.model.name

    def __call__(self, case: Case, answer: str) -> Mark:
        material = {"task": case.task, "criterion": case.expected, "answer": answer}
        if (ruling := ask(self.model, "judge_answer", material, _Ruling, 300)) is None:
            return Mark(False, "The judge gave no ruling that could be read.", lasting=False)
        return Mark(ruling.passed, one_line(ruling.reason) or None)
