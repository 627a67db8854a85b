"""From well-graded passages to the next round's query."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from epigraph.retrieval.keywords import KeywordIndex, terms
from epigraph.retrieval.ranking.question import ASKING, Question

ALPHA = 5
WORDS_OF_A_LEAD = 8
_NOT_A_NAME = 2 / 3


class RareWord(NamedTuple):
    weight: float  # up to 1
    term: str
    written: str


def rare_words(text: str, question: Question, index: KeywordIndex) -> list[RareWord]:
    """The words of a text that could lead on: rare, not in the question, and in another passage."""
    known = {*ASKING, *question.keywords}
    # In a script without spaces, a run is many terms, and its rarest pairs are seldom words.
    analysed = ((terms(word), word) for word in re.findall(r"\w+", text))
    written = {found[0]: word for found, word in analysed if len(found) == 1}
    new = [term for term in written if term not in known and not term.isdigit()]
    rarest = index.weight_of_rarest()
    words = (
        RareWord(
            (rarity / rarest) ** 2 * (_NOT_A_NAME if written[term].islower() else 1),
            term,
            written[term],
        )
        for term, rarity in zip(new, index.weights(new), strict=True)
        if rarity < rarest
    )
    return sorted(words, reverse=True)[:WORDS_OF_A_LEAD]


def expanded_query(query: str, passages: Sequence[str], alpha: int = ALPHA) -> str:
    """The query is repeated, so that what is added to it cannot drown it.

    >>> expanded_query("who wrote it", ["Ada Byron"], alpha=2)
    'who wrote it who wrote it Ada Byron'
    """
    return " ".join([*[query] * alpha, *passages])
