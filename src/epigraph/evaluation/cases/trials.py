"""Has a subject answer cases, and scores the answers. Nothing here writes to the graph."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from epigraph.api.errors import UsageError
from epigraph.api.progress import report
from epigraph.evaluation.cases.case import Case
from epigraph.evaluation.cases.scorers import Judge, Mark, score
from epigraph.evaluation.cases.subjects import NoAnswer, Subject
from epigraph.evaluation.records import storable
from epigraph.kg.store import Store
from epigraph.kg.terms import mint
from epigraph.kg.vocabulary import EG
from epigraph.models.language.failures import SETTINGS


@dataclass(frozen=True)
class Trial:
    """`iri` names the score by all that it depends on, so a stored one is the cache."""

    iri: NamedNode
    answer: str | None
    mark: Mark
    cached: bool = False


@dataclass(frozen=True)
class Examiner:
    """With `judge_corrections`, an answer that differs must also satisfy the case's correction."""

    store: Store
    judge: Judge | None = None
    judge_corrections: bool = False
    jobs: int = 1

    def trials(self, subject: Subject, cases: Sequence[tuple[NamedNode, Case]]) -> list[Trial]:
        if self.judge is None and any(case.scorer == "judge" for _, case in cases):
            raise UsageError(f"Some cases need a judge. Choose a language model {SETTINGS}.")
        pool = ThreadPoolExecutor(self.jobs)
        try:
            pending = [pool.submit(self._trial, subject, *each) for each in cases]
            done: list[Trial] = []
            for future in pending:
                report("Running cases", len(done), len(cases))
                while not wait([future], 0.25).done:
                    report("Running cases", len(done), len(cases))
                done.append(future.result())
            return done
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def judge_for(self, case: Case) -> Judge | None:
        corrected = self.judge_corrections and case.scorer == "differs" and case.expected
        return self.judge if corrected or case.scorer == "judge" else None

    def _trial(self, subject: Subject, owner: NamedNode, case: Case) -> Trial:
        try:
            # What was expected has been masked, so the answer must be too.
            if not (answer := storable(subject(case.task))).strip():
                raise NoAnswer("The answer is empty.")
        except NoAnswer as error:
            return Trial(mint("score"), None, Mark(False, storable(str(error))))
        judge = self.judge_for(case)
        iri = mint("score", owner, case.scorer, case.wrong, judge and judge.name, answer)
        if (stored := self.store.node(iri)).facts:
            return Trial(iri, answer, Mark(stored[EG.score] == 1, stored[EG.reason]), cached=True)
        mark = score(case, answer, judge)
        mark = replace(mark, reason=mark.reason and storable(mark.reason))
        return Trial(iri if mark.lasting else mint("score"), answer, mark)
