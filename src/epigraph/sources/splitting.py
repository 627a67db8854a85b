"""Cuts a long text into even parts, at the best places that it offers."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from epigraph.sources.language import width
from epigraph.sources.sentences import sentence_spans

_Cuts = Callable[[str], Sequence[int]]


def _before_sentences(text: str) -> list[int]:
    return [start for start, _ in sentence_spans(text)[1:]]


def _after(pattern: str) -> _Cuts:
    compiled = re.compile(pattern)
    return lambda text: [found.end() for found in compiled.finditer(text)]


_LINE_CUTS = (_after(r"\n+"), _after(r"(?s).{1,40}(?:\s|[，、；])|\S{1,40}"), _after(r"(?s)."))
_PROSE_CUTS = (_before_sentences, *_LINE_CUTS)


def even_parts(text: str, limit: int, taken: int = 0, prose: bool = True) -> list[tuple[int, int]]:
    """Spans that cover `text`, each at most `limit` wide; the first has `taken` less room.

    >>> even_parts("One is here. Two is here. Six is here. Ten is here.", 45)
    [(0, 26), (26, 51)]
    """
    pieces = list(_pieces(text, 0, limit - taken, _PROSE_CUTS if prose else _LINE_CUTS))
    remaining = taken + sum(size for _, size in pieces)
    starts, filled = [0], taken
    for start, size in pieces:
        share = remaining / math.ceil(remaining / limit)
        if start and (filled + size > limit or filled + size / 2 > share):
            starts.append(start)
            remaining -= filled
            filled = 0
        filled += size
    return list(pairwise([*starts, len(text)]))


def _pieces(text: str, offset: int, limit: int, cuts: Sequence[_Cuts]) -> Iterator[tuple[int, int]]:
    """The start and width of each piece; only one that is too wide is cut more finely."""
    for start, end in pairwise([0, *cuts[0](text), len(text)]):
        piece = text[start:end]
        size = width(piece)
        if size > limit and len(cuts) > 1:
            yield from _pieces(piece, offset + start, limit, cuts[1:])
        elif piece:
            yield offset + start, size
