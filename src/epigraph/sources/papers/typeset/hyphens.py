"""Joins lines, telling a hyphen that broke a word from one that belongs to it."""

import re
from collections.abc import Iterable
from itertools import pairwise

_HYPHENS = "-\u2010"
_WORD = re.compile(r"[^\W_]+(?:[-\u2010][^\W_]+)*")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_OPEN_ADDRESS = re.compile(r"(https?://|www\.|\b10\.\d{4,9}/)\S*$")
# "Ein- und Ausgabe", "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie"}
_COMPOUND_STARTS = {"self", "well", "non", "cross", "half", "high", "low", "long", "short"}
_COMPOUND_ENDS = {"based", "specific", "driven", "related", "known", "free", "level", "scale"}
_SUFFIXES = {"ly", "er", "est", "ing", "ed", "ened", "ness", "ish", "light", "lights", "sense"}


class Joiner:
    """Decides by how the same document spells its words where no line breaks them."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.lower().replace("\u2010", "-"))[is_broken:]
            is_broken = line.endswith((*_HYPHENS, "\xad"))
            self._words.update(words[:-1] if is_broken else words)
        compounds = [word.split("-") for word in self._words if "-" in word]
        self._pairs = {pair for parts in compounds for pair in pairwise(parts)}
        self._parts = self._words.union(*compounds)

    def join(self, lines: Iterable[str]) -> str:
        """
        >>> Joiner(["a long-term plan"]).join(["a long-", "term exam-", "ple"])
        'a long-term example'
        """
        pieces: list[str] = []
        for line in lines:
            if pieces:
                pieces[-1] = self._ending(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces).replace("\xad", "")

    def _ending(self, line: str, following: str) -> str:
        """Return `line` as it must end for `following` to be appended."""
        last_word = line.rpartition(" ")[2][-200:]
        if _OPEN_ADDRESS.search(last_word) and line[-1] in "-/_=." and not following[0].isupper():
            return line
        if line[-1] in _HYPHENS and last_word[-2:-1].isalnum():
            head, tail = _WORD.findall(last_word)[-1], _WORD.match(following)
            if tail is None:
                return line
            if tail[0] in _CONJUNCTIONS and (head + tail[0]).lower() not in self._parts:
                return f"{line} "
            return line[:-1] + "-" * self._is_compound(head, tail[0])
        if line[-1] == "\xad" or (line[-1] in "–—/" and len(last_word) > 1):
            return line
        is_unspaced = _UNSPACED_SCRIPT.match(line[-1]) and _UNSPACED_SCRIPT.match(following)
        return line if is_unspaced else f"{line} "

    def _is_compound(self, head: str, tail: str) -> bool:
        first, second = head.lower().rpartition("-")[2], tail.lower().partition("-")[0]
        if (first, second) in self._pairs:
            return True
        if first + second in self._parts:
            return False
        if head.isupper() and tail.isupper():
            return False
        if len(first) == 1 or not (head[-1].islower() and tail[0].islower()):
            return True
        if second in _SUFFIXES:
            return False
        are_words = min(len(first), len(second)) > 3 and {first, second} <= self._parts
        return (
            "-" in head + tail  # typesetters break a compound only at its hyphens
            or first in _COMPOUND_STARTS
            or (second in _COMPOUND_ENDS and len(first) > 3)  # not "cor-related"
            or (are_words and head.islower())  # German nouns, which compound freely, are not
        )
