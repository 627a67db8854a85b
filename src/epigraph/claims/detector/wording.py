"""What the detector needs to know about one text, worked out once."""

from dataclasses import dataclass
from functools import lru_cache

from epigraph.claims.detector import english
from epigraph.claims.detector.quantities import Quantity, read_quantities
from epigraph.claims.names import names_in

NEGATIONS = english.word_set("not no never none nobody nothing neither nor without")


@dataclass(frozen=True, slots=True)
class Wording:
    """`topics`, `subject` and `names` are stems of words that carry meaning."""

    words: tuple[str, ...]
    topics: frozenset[str]
    subject: frozenset[str]
    names: frozenset[str]
    negations: tuple[str, ...]
    quantities: tuple[Quantity, ...]


@lru_cache(maxsize=16_384)
def wording_of(text: str) -> Wording:
    quantities, rest = read_quantities(text)
    words = english.words_of(rest)
    verb = english.verb_index(words)
    return Wording(
        words=tuple(words),
        topics=topics_in(words),
        subject=topics_in(words[: verb or 0]),
        names=topics_in(english.words_of(" ".join(names_in(text)))),
        negations=tuple(word for word in words if word in NEGATIONS),
        quantities=quantities,
    )


def topics_in(words: list[str]) -> frozenset[str]:
    return frozenset(
        english.stem(part)
        for word in words
        for part in word.split("-")
        if part[0].isalnum() and part not in english.FUNCTION_WORDS and part not in NEGATIONS
    )
