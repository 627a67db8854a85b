"""Finds the words of two claims that clash."""

import re
from collections.abc import Set

from epigraph.claims.detector import english
from epigraph.claims.detector.signals import Signal, clash_between
from epigraph.claims.detector.wording import wording_of

_TOKEN = re.compile(r"\w+(?:[-./'’]\w+)*")
_MOST_SWAPPED = 2  # topics; with more, the difference is not in one place


def clashing_spans(a: str, b: str) -> tuple[str, str]:
    """A substring of each text: the narrowest that is known to hold the conflict.

    >>> clashing_spans("The mast is 3 m tall.", "The mast is 5 m tall.")
    ('3 m', '5 m')
    >>> clashing_spans("Ada lives in New York.", "Ada lives in Porto.")
    ('New York', 'Porto')
    """
    if a > b:  # the first clash found depends on which text is searched first
        return clashing_spans(b, a)[::-1]
    x, y = wording_of(a), wording_of(b)
    clash = clash_between(x, y)
    if clash is None:
        own = x.topics - y.topics, y.topics - x.topics
        if all(0 < len(topics) <= _MOST_SWAPPED for topics in own):
            return _covering(a, own[0]), _covering(b, own[1])
        return a, b
    if clash.signal is Signal.NEGATION:
        denial = clash.words[0], clash.denied
        return (
            _covering(a, clash.denied, clash.words[0] if denial in x.denials else ""),
            _covering(b, clash.denied, clash.words[0] if denial in y.denials else ""),
        )
    return _as_written(a, clash.words[0]), _as_written(b, clash.words[1])


def _as_written(text: str, words: str) -> str:
    found = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.IGNORECASE)
    return found[0] if found else text


def _covering(text: str, topics: Set[str], negation: str = "") -> str:
    """From the negation, or else the first of the topics, until each topic has come up."""
    wanted = set(topics)
    start = end = None
    for token in _TOKEN.finditer(text):
        words = [part for word in english.words_of(token[0]) for part in word.split("-")]
        found = wanted.intersection(map(english.stem, words))
        if start is None and (negation.partition(" ")[0] in words if negation else found):
            start = token.start()
        if start is not None and found:
            wanted -= found
            end = token.end()
    return text if end is None else text[start:end]
