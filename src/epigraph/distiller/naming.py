"""Names each pile after the phrases that its failures share and the other piles lack."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from epigraph.claims.threads.naming import FALLBACK, name_for
from epigraph.evaluation.records import shortened

TEXTS_READ = 60
_WORD = re.compile(r"[\w'-]+")


def pile_names(piles: Sequence[Sequence[str]]) -> list[str]:
    """Each pile is given as its texts, the most typical first. No two names are the same.

    >>> pile_names([["My card is lost.", "Lost card!"], ["What is 2 + 2?"]])
    ['Card and lost', 'What is 2 + 2?']
    """
    samples = [list(dict.fromkeys(texts))[:TEXTS_READ] for texts in piles]
    holders = Counter(
        word for texts in samples for text in texts for word in set(_WORD.findall(text.casefold()))
    )
    total = sum(map(len, samples))

    def rarity(word: str) -> float:
        return math.log(1 + total / max(holders[word.casefold()], 1)) ** 2

    names: dict[str, str] = {}
    for texts in samples:
        name = name_for(texts, [], rarity, names) if len(texts) > 1 else FALLBACK
        if name == FALLBACK:
            name = shortened(" ".join(texts[0].split()), 60)
        if name.casefold() in names:
            name = f"{name} ({len(names) + 1})"
        names[name.casefold()] = name
    return list(names.values())
