"""From well-graded passages to the next round's query."""

import re
from collections.abc import Sequence

from epigraph.retrieval.keywords import KeywordIndex, terms
from epigraph.retrieval.ranking.question import ASKING, Question

ALPHA = 5
WORDS_OF_A_LEAD = 8
_NAME_BONUS = 1.5


def rare_words(text: str, question: Question, index: KeywordIndex) -> dict[str, float]:
    """The words of a text that could lead on: rare, not in the question, and found elsewhere too.

    Each is as written, with a weight up to 1. Names come before other words.
    """
    known = {*ASKING, *question.keywords}
    written = {term: word for word in re.findall(r"\w+", text) for term in terms(word)}
    new = [term for term in written if term not in known and not term.isdigit()]
    rarest, rarities = index.weight_of_rarest(), index.weights(new)
    weights = {
        written[term] if terms(written[term]) == [term] else term: (rarity / rarest) ** 2
        * (1 if written[term][0].isupper() else 1 / _NAME_BONUS)
        for term, rarity in zip(new, rarities, strict=True)
        if rarity < rarest
    }
    return dict(sorted(weights.items(), key=lambda each: -each[1])[:WORDS_OF_A_LEAD])


def expanded_query(query: str, passages: Sequence[str], alpha: int = ALPHA) -> str:
    """The query is repeated, so that what is added to it cannot drown it.

    >>> expanded_query("who wrote it", ["Ada Byron"], alpha=2)
    'who wrote it who wrote it Ada Byron'
    """
    return " ".join([*[query] * alpha, *passages])
