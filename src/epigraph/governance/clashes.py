"""Whether a candidate contradicts an active carrier or a claim, by the detector that notes get."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from epigraph.api.errors import ModelUnavailable
from epigraph.carriers.carrier import Carrier
from epigraph.carriers.meanings import Meanings
from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, NEIGHBOURS, score_needed
from epigraph.kg.history import awaiting
from epigraph.kg.vocabulary import EG
from epigraph.retrieval.entries import scope_of, statement_of
from epigraph.retrieval.memory import Memory
from epigraph.retrieval.nearest import top
from epigraph.sources.language import is_english
from epigraph.sources.sentences import sentence_spans

_FENCED = re.compile(r"^(```|~~~).*?^\1", re.MULTILINE | re.DOTALL)
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")


@dataclass
class Clashes:
    """`unchecked` says what could not be compared."""

    found: set[NamedNode] = field(default_factory=set)
    unchecked: list[str] = field(default_factory=list)


def statements(carrier: Carrier) -> list[str]:
    r"""What it asserts or orders. Headings, code and quoted examples do neither.

    >>> statements(Carrier("a", "", "# Set-up\n- Use pnpm. Be brief.\n> Task: install"))
    ['Use pnpm.', 'Be brief.']
    """
    prose = carrier.description if carrier.type == "tool" else _FENCED.sub("", carrier.content)
    lines = (
        _BULLET.sub("", line) for line in prose.splitlines() if not line.startswith(("#", ">"))
    )
    return [line[start:end] for line in lines for start, end in sentence_spans(line)]


def clashes_of(
    memory: Memory, meanings: Meanings, candidate: Carrier, others: Sequence[Carrier]
) -> Clashes:
    result, own = Clashes(), statements(candidate)
    if not all(map(is_english, own)):
        result.unchecked.append("What is not in English was not checked for contradictions.")
    if own and (memory.indexes.claims.waiting or any(awaiting(memory.store, EG.Cataloguing))):
        result.unchecked.append("Files ingested since the last shift were not compared with it.")
    near = _neighbours(memory, meanings, list(filter(is_english, own)), candidate.project, others)
    doubts = [(iri, pair, bar) for iri, pair in near if (bar := score_needed(pair)) is not None]
    try:
        judged = judge([pair for _, pair, _ in doubts], memory.shelf.nli()) if doubts else []
        result.found = {d[0] for d, each in zip(doubts, judged, strict=True) if each.score > d[2]}
    except ModelUnavailable as error:
        result.unchecked.append(f"It was not checked for contradictions. {error}")
    return result


def _neighbours(
    memory: Memory,
    meanings: Meanings,
    own: list[str],
    project: str | None,
    others: Sequence[Carrier],
) -> Iterator[tuple[NamedNode, Pair]]:
    if not own:
        return
    theirs = [(each.iri, text) for each in others if each.iri for text in statements(each)]
    matrix = meanings.of_texts([text for _, text in theirs])
    for text, vector in zip(own, meanings.of_texts(own), strict=True):
        cosines = matrix @ vector
        near = [(*theirs[row], float(cosines[row])) for row in top(cosines, NEIGHBOURS)]
        for twins, cosine in memory.indexes.claims.search(vector, NEIGHBOURS, scope_of(project)):
            claims = (memory.store.node(NamedNode(each)) for each in twins)
            near += [(c.iri, statement_of(c), cosine) for c in claims if not c[EG.overruled]][:1]
        for iri, other, cosine in near:
            if cosine >= MIN_COSINE:
                yield iri, Pair(Side(text, text), Side(other, other), cosine)
