"""Finds where a text mentions a title or an alias."""

from collections.abc import Container

from epigraph.retrieval.profiles import WORD_BYTES


class Names:
    def __init__(self, known: Container[bytes]) -> None:
        """`known` may change. Call `notice` for each name that it gains."""
        self._known = known
        self._longest: dict[int, int] = {}

    def notice(self, name: bytes) -> None:
        first = memoryview(name).cast("I")[0]
        self._longest[first] = max(len(name), self._longest.get(first, 0))

    def within(self, words: bytes) -> list[bytes]:
        """The names in a run of words, but not those that are only part of a longer one."""
        found, covered = [], 0
        for at, word in enumerate(memoryview(words).cast("I")):
            if longest := self._longest.get(word):
                start = at * WORD_BYTES
                last = min(start + longest, len(words))
                for end in range(last, max(start, covered), -WORD_BYTES):
                    if (name := words[start:end]) in self._known:
                        found.append(name)
                        covered = end
                        break
        return list(dict.fromkeys(found))
