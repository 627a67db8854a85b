"""Puts a page's text in reading order by cutting it along the gutters between columns."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from epigraph.sources.papers.typeset.lines import Fragment, Line, lines_of
from epigraph.sources.papers.typeset.spelling import reads_right_to_left

_MAX_CUTS = 12  # nested; what is left after them is read line by line
_GUTTERS_TRIED = 8
_MIN_LINES = 3
_MIN_PROSE_WIDTH = 10  # ems
_MIN_COLUMN_WIDTH = 4

_WORD = re.compile(r"[^\W\d_]{3}")

_Cut = tuple[list[Fragment], list[Fragment]]


def columns_of(fragments: Sequence[Fragment]) -> Iterator[list[Line]]:
    """Yield the page's columns, and the full-width stretches between them, as they are read."""
    by_direction: dict[int, list[Fragment]] = defaultdict(list)
    for fragment in fragments:
        by_direction[fragment.turns].append(fragment)
    for group in sorted(by_direction.values(), key=_characters, reverse=True):
        yield from _read(group, _MAX_CUTS)


def _read(fragments: list[Fragment], cuts_left: int) -> Iterator[list[Line]]:
    cuts = _cuts(fragments) if cuts_left else ()
    best = max(cuts, key=lambda cut: min(map(_characters, cut)), default=None)
    if best is None:
        if fragments:
            yield lines_of(fragments)
        return
    left, right = best
    inside = {fragment.order for fragment in left + right}
    top = min(fragment.baseline for fragment in left + right)
    rest = [fragment for fragment in fragments if fragment.order not in inside]
    if reads_right_to_left("".join(fragment.text for fragment in left + right)):
        left, right = right, left
    above = [fragment for fragment in rest if fragment.baseline <= top]
    below = [fragment for fragment in rest if fragment.baseline > top]
    for part in (above, left, right, below):
        yield from _read(part, cuts_left - 1)


def _cuts(fragments: list[Fragment]) -> Iterator[_Cut]:
    """Yield the two sides of each stretch of page where a gutter runs between columns."""
    for gutter in _gutters(fragments):
        barriers = sorted(f.baseline for f in fragments if f.left < gutter < f.right)
        stretches: dict[int, list[Fragment]] = defaultdict(list)
        for fragment in fragments:
            index = bisect(barriers, fragment.baseline)
            near = barriers[max(index - 1, 0) : index + 1]
            if all(abs(fragment.baseline - barrier) > fragment.size / 2 for barrier in near):
                stretches[index].append(fragment)
        for stretch in stretches.values():
            stretch = _without_banners(stretch, gutter)
            left = [fragment for fragment in stretch if fragment.left < gutter]
            right = [fragment for fragment in stretch if fragment.left >= gutter]
            if left and right and _are_columns(left, right):
                yield left, right


def _gutters(fragments: list[Fragment]) -> list[float]:
    """A column shows itself by the edge at which many of its lines start."""
    edges: Counter[float] = Counter()
    for fragment in fragments:
        is_mirrored = reads_right_to_left(fragment.text)
        edge = round(fragment.right) + 3 if is_mirrored else round(fragment.left) - 3
        edges[edge] += len(fragment.text)
    return [edge for edge, _ in edges.most_common(_GUTTERS_TRIED)]


def _without_banners(stretch: list[Fragment], gutter: float) -> list[Fragment]:
    """Leave out authors set side by side above the columns, and a heading set below them."""
    aligned = [f.baseline for f in stretch if 0 <= f.left - gutter < f.size]
    if len(aligned) < _MIN_LINES:
        return stretch
    first, last = min(aligned), max(f.baseline for f in stretch if f.left >= gutter)
    stretch = sorted(stretch, key=lambda fragment: fragment.baseline)
    start, end = 0, len(stretch)
    for index, (upper, lower) in enumerate(pairwise(stretch), start=1):
        if lower.baseline - upper.baseline > 2 * min(upper.size, lower.size):
            if lower.baseline <= first + lower.size:
                start = index
            elif abs(upper.baseline - last) < 2 * upper.size and lower.baseline > last:
                is_heading = lower.bold or lower.size > 1.1 * upper.size
                end = index if is_heading and len(stretch) - index <= _MIN_LINES else end
    return stretch[start:end]


def _are_columns(left: list[Fragment], right: list[Fragment]) -> bool:
    """Tell columns from the cells of a table, or from labels beside their values."""
    sides = lines_of(left), lines_of(right)
    fewer, more = sorted(map(len, sides))
    # Two lines are a column if they are a caption, but not if they are parts of a formula.
    is_caption = any(sum(bool(_WORD.search(line.text)) for line in side) > 1 for side in sides)
    if more < _MIN_LINES and not is_caption:
        return False
    if any(_width(side) < _MIN_COLUMN_WIDTH for side in sides):
        return False
    if max(side[0].baseline for side in sides) > min(side[-1].baseline for side in sides) + 1:
        return False  # one is above the other
    drawn = sorted([(f.order, 0) for f in left] + [(f.order, 1) for f in right])
    crossings = sum(before[1] != after[1] for before, after in pairwise(drawn))
    # A table is drawn row by row. Columns seldom are, and then their lines are long and full.
    return crossings <= 1 + fewer // 4 or (fewer >= _MIN_LINES and all(map(_is_prose, sides)))


def _is_prose(lines: list[Line]) -> bool:
    longest = [max((f.right - f.left) / f.size for f in line.fragments) for line in lines]
    # A wrapped line stops in the middle of a sentence; a cell starts a new thought.
    running_on = sum(not line.text[0].isupper() and line.text[0].isalpha() for line in lines)
    return median(longest) >= _MIN_PROSE_WIDTH and running_on >= len(lines) / 4


def _width(lines: list[Line]) -> float:
    return max((line.right - line.left) / line.size for line in lines)


def _characters(fragments: list[Fragment]) -> int:
    return sum(len(fragment.text) for fragment in fragments)
