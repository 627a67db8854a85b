"""A query, read once for all that ranking asks of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from epigraph.retrieval.keywords import KeywordIndex, terms
from epigraph.retrieval.profiles import Words, numbered
from epigraph.retrieval.ranking.periods import Span, spans_in
from epigraph.retrieval.vector_file import Vector

# They make a sentence a question, and say nothing of what it is about.
ASKING = frozenset(
    terms(
        "what when where which who whom whose why how did does do has have had been were would "
        "could should can about from his her him she he its them than i me my we our you your so am"
    )
)
_ROLES = frozenset({"user", "assistant", "system", "tool", "human", "agent", "model", "bot"})
_ASKS_WHEN = re.compile(
    r"^\W*(?:since )?when\b|\bhow long\b|\b(?:which|what) (?:year|month|week|day|date)\b", re.I
)


@dataclass(frozen=True)
class Question:
    text: str
    vector: Vector | None
    index: KeywordIndex
    speakers: frozenset[str]
    now: datetime

    @cached_property
    def sequence(self) -> Words:
        return numbered(self._terms)

    @cached_property
    def keywords(self) -> list[str]:
        """Each once, in the order of their numbers."""
        wanted = list({*self._terms} - ASKING or {*self._terms})
        return [wanted[at] for at in np.argsort(numbered(wanted))]

    @cached_property
    def numbers(self) -> Words:
        return numbered(self.keywords)

    @cached_property
    def rarities(self) -> NDArray[np.float64]:
        return np.array(self.index.weights(self.keywords))

    @cached_property
    def spans(self) -> list[Span]:
        return spans_in(self.text, self.now)

    @property
    def asks_when(self) -> bool:
        return bool(_ASKS_WHEN.search(self.text))

    @property
    def brevity(self) -> float:
        """1 for a topic of up to three words, falling towards 0 for a whole question."""
        return min(1.0, 3 / max(1, len(self.keywords))) ** 2

    @cached_property
    def _terms(self) -> list[str]:
        return terms(self.text)


def speakers_in(text: str, speakers: Iterable[str]) -> frozenset[str]:
    """Those that the text names, in full or by their first name.

    >>> sorted(speakers_in("Did Mark tell ana's user?", ["Mark Lee", "Ana", "user", "Will"]))
    ['Ana', 'Mark Lee']
    """
    folded = text.casefold()

    def is_named(speaker: str) -> bool:
        name = speaker.casefold().strip().partition(" ")[0]
        if not name or name not in folded:
            return False
        if name in _ROLES:
            return f"the {name}" in folded
        if not set(terms(name)) - ASKING or name == "may":  # Only the capital makes it a name.
            return bool(re.search(rf"\s{re.escape(name.title())}\b", text))
        return bool(re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", folded))

    return frozenset(filter(is_named, speakers))


def without_speakers(text: str, speakers: Iterable[str]) -> str:
    """A name would draw the vector to the greetings in which it stands.

    >>> without_speakers("What is Ana's job?", ["Ana Silva"]), without_speakers("Ana", ["Ana"])
    ('What is job?', 'Ana')
    """
    names = [re.escape(part) for speaker in speakers for part in speaker.split()]
    if not names:
        return text
    rest = re.sub(rf"\b(?:{'|'.join(names)})(?:['’]s)?\b ?", "", text, flags=re.IGNORECASE)
    return rest if set(terms(rest)) - ASKING else text
