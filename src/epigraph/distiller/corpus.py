"""The evidence of a round: its traces, and every failure that still stands, classified."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import fmean

from pyoxigraph import NamedNode

from epigraph.evaluation.records import of_scope, shortened
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, RDF

# The embedder reads no more than this.
LONGEST_READ = 1000
# A pass with no time counts as later than any failure.
_UNDATED = datetime.max.replace(tzinfo=UTC)
_TIMEOUT = re.compile(r"time[ds]?[ _-]?out|deadline|no answer within", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Failure:
    """As much of a failed trace as triage reads. `task_key` stands for its whole task."""

    iri: NamedNode
    id: str
    task: str
    task_key: int
    error: str
    correction: str
    kind: str
    pile: NamedNode | None
    imported_in: NamedNode


@dataclass(frozen=True)
class Marks:
    """For each task, 1 for each of its traces that did not fail and 0 for each that did."""

    by_task: dict[int, list[int]]
    # The tasks that are known to have succeeded every time, and when they last did.
    mastered: dict[int, datetime]

    def mend(self, store: Store, failure: Failure) -> bool:
        """An old log that is imported late shows what has broken, not what is mended."""
        if (passed := self.mastered.get(failure.task_key)) is None:
            return False
        return passed >= (store.value(failure.iri, EG.ranAt) or passed)

    @property
    def all(self) -> list[int]:
        return [mark for marks in self.by_task.values() for mark in marks]

    def on(self, tasks: Iterable[int]) -> list[float]:
        return [fmean(self.by_task[task]) for task in tasks]


def rounds_of(store: Store, project: str | None) -> list[Node]:
    """Oldest first."""
    rounds = of_scope(store, store.subjects(RDF.type, EG.Distillation), project)
    return sorted(rounds, key=lambda each: each[EG.roundNumber])


def marks_of(store: Store, imports: Iterable[NamedNode]) -> Marks:
    by_task: dict[int, list[int]] = defaultdict(list)
    succeeded: dict[int, datetime] = {}
    for activity in imports:
        for row in store.select("traces_of_import", activity=activity):
            by_task[key := hash(row["task"])].append(int(row["grade"] != EG.failed))
            if row["grade"] == EG.succeeded:
                when = row["time"] or _UNDATED
                succeeded[key] = max(when, succeeded.get(key, when))
    return Marks(by_task, {task: when for task, when in succeeded.items() if all(by_task[task])})


def standing_failures(store: Store, imports: Iterable[NamedNode]) -> list[Failure]:
    """In an order that depends only on what they say, so that equal traces give equal piles."""
    rows = (row for each in imports for row in store.select("standing_failures", activity=each))
    failures = [
        Failure(
            iri=row["trace"],
            id=row["id"],
            task=shortened(row["task"], 2 * LONGEST_READ),
            task_key=hash(row["task"]),
            error=shortened(row["error"] or "", LONGEST_READ // 2),
            correction=(row["correction"] or "")[:LONGEST_READ],
            kind=kind_of(row["error"], row["correction"]),
            pile=row["pile"],
            imported_in=row["activity"],
        )
        for row in rows
    ]
    return sorted(failures, key=lambda each: (each.task, each.id, each.iri.value))


def kind_of(error: str | None, correction: str | None) -> str:
    """
    >>> kind_of("Request timed out", None), kind_of(None, "No, use pnpm."), kind_of(None, None)
    ('timeout', 'corrected', 'wrong_answer')
    """
    if correction:
        return "fixed" if error else "corrected"
    if error:
        return "timeout" if _TIMEOUT.search(error) else "error"
    return "wrong_answer"


def without_boilerplate(texts: list[str]) -> list[str]:
    """Drops the lines that most of the distinct texts have, such as a prompt's template.

    >>> without_boilerplate([f"Be brief.\\n{word}" for word in ("one", "two", "three")])
    ['one', 'two', 'three']
    """
    distinct = set(texts)
    holders = Counter(line for text in distinct for line in set(text.splitlines()))
    common = {line for line, count in holders.items() if count > max(2, 0.8 * len(distinct))}
    kept = ("\n".join(line for line in text.splitlines() if line not in common) for text in texts)
    return [(own or text)[:LONGEST_READ] for own, text in zip(kept, texts, strict=True)]
