"""The experience buffer: a scope's standing failures, gathered by what would put them right."""

import re
from collections import defaultdict
from dataclasses import dataclass

from pyoxigraph import NamedNode

from epigraph.claims.detector.english import FUNCTION_WORDS, word_set, words_of
from epigraph.evaluation.records import of_scope
from epigraph.governance.overlap import jaccard, tokens
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.vocabulary import EG, PROV

SAME_LESSON = 0.6
_PROTEST = re.compile(
    r"^(?:(?:no+|nope|nah|wrong|stop|wait|ugh|hm+|sorry|actually|again"
    r"|i (?:already )?(?:said|told you)"
    r"|(?:that|this|it)(?:['’]s| is| was) (?:still )?(?:wrong|incorrect|not right))"
    r"\s*[,.!:;—-]+\s*)+",
    re.IGNORECASE,
)
_SAYS_NOTHING = FUNCTION_WORDS | word_set(
    "no not nope wrong incorrect right correct still again try work works working fails failing "
    "broken broke stop undo revert please said asked meant told want wanted 's"
)


@dataclass(frozen=True)
class Attempt:
    """`lesson` is what a correction teaches. `held_out` keeps its answer out of any carrier."""

    iri: NamedNode
    task: str
    output: str | None
    expected: str | None
    error: str | None
    lesson: str | None
    agent: str | None
    held_out: bool
    pile: NamedNode | None


def lesson_in(correction: str) -> str | None:
    """A correction without its protest; None if it only protests.

    >>> lesson_in("No, use pnpm."), lesson_in("No, that's still wrong.")
    ('use pnpm.', None)
    """
    rest = _PROTEST.sub("", correction.strip())
    says = any(word not in _SAYS_NOTHING and word[0].isalnum() for word in words_of(rest))
    return rest if says else None


def attempts(store: Store, grade: NamedNode, project: str | None) -> list[Attempt]:
    """Oldest first, without the failures that have been mended since."""

    def age(node: Node) -> tuple[object, str, str]:
        when = node[EG.ranAt] or store.value(node[PROV.wasGeneratedBy], PROV.endedAtTime)
        return when, node[EG.traceId], node[EG.task]

    traces = sorted(of_scope(store, store.subjects(EG.grade, grade), project), key=age)
    return [_attempt(store, each) for each in traces if not each[EG.mendedIn]]


def gathered(failures: list[Attempt]) -> list[list[Attempt]]:
    """Those with like corrections; in each pile, those with one right answer; and its rest."""
    corrected: list[list[Attempt]] = []
    answered: dict[tuple[NamedNode | None, str | None], list[Attempt]] = defaultdict(list)
    for each in failures:
        if not each.lesson:
            answered[each.pile, each.expected].append(each)
        elif like := next((group for group in corrected if _teach_alike(group[-1], each)), None):
            like.append(each)
        else:
            corrected.append([each])
    for (pile, expected), group in list(answered.items()):
        if expected and len(group) == 1:
            answered[pile, None] += answered.pop((pile, expected))
    return [*corrected, *answered.values()]


def _teach_alike(one: Attempt, other: Attempt) -> bool:
    return jaccard(tokens(one.lesson or ""), tokens(other.lesson or "")) >= SAME_LESSON


def _attempt(store: Store, trace: Node) -> Attempt:
    cases = store.subjects(EG.fromTrace, trace.iri)
    return Attempt(
        iri=trace.iri,
        task=trace[EG.task],
        output=trace[EG.response],
        # For the other scorers, what is expected is a pattern, tests or a criterion.
        expected=trace[EG.expected] if trace[EG.scorer] in (None, "exact", "numeric") else None,
        error=trace[EG.errorMessage],
        lesson=lesson_in(trace[EG.correction] or ""),
        agent=trace[EG.agentName],
        held_out=any(store.value(case, EG.inSplit) == EG.heldOut for case in cases),
        pile=trace[EG.pile],
    )
