"""Groups the lines of one column into paragraphs, list items and table rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from epigraph.sources.papers.outline import REFERENCES_HEADING
from epigraph.sources.papers.typeset.lines import Line

BULLET = re.compile(r"[•◦▪■●○‣∙\uf0b7\uf0a7] ?(?=\S)|[-–*] (?=\w)")
ENUMERATOR = re.compile(r"(\d{1,3}[.)]|\(?([a-z]|[ivx]{1,4})\)|\(\d{1,2}\)) (?=\S)")
CITATION_LABEL = re.compile(r"\[(\d{1,3}|[A-Z][\w+]{1,6}\d\d[a-z]?)\] ")
SENTENCE_END = re.compile(r"[.!?。！？؟](\^[\d,–-]+|[\"'”’“»)\]])*$")
LEADER = re.compile(r"(?<!\.)(?<!\. )(\. ?){4,}+(?= ?[\divx]+$)")  # dots that lead to a page number

# Distances are in ems.
_CELL_GAP = 1.0
_INDENT = 0.6
_USUAL_LEADING = 1.2


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    page: int
    is_row: bool = False
    opens_column: bool = False
    ends_full: bool = False  # its last line reaches the column's edge

    @property
    def size(self) -> float:
        return self.lines[0].size


def usual_leading(columns: Iterable[Sequence[Line]]) -> float:
    """The distance between baselines, in ems, where a sentence runs on to the next line."""
    steps = Counter(
        round((lower.baseline - upper.baseline) / upper.size, 1)
        for column in columns
        for upper, lower in pairwise(column)
        if len(upper.text) > 25 and not SENTENCE_END.search(upper.text)
        if not lower.text[0].isupper()
    )
    return next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.6), _USUAL_LEADING)


def paragraphs_of(lines: Sequence[Line], page: int, leading: float) -> list[Paragraph]:
    # A few lines may stick out, as wide formulas do.
    edge = sorted(map(_end, lines))[len(lines) * 9 // 10]
    rows = set(_table_rows(lines))
    paragraphs: list[Paragraph] = []
    for index, line in enumerate(lines):
        current = paragraphs[-1] if paragraphs else None
        is_row = index in rows
        if current and not (is_row or current.is_row or _breaks(current, line, edge, leading)):
            current.lines.append(line)
        else:
            paragraphs.append(Paragraph([line], page, is_row, opens_column=index == 0))
        paragraphs[-1].ends_full = edge - _end(line) < 0.25 * (line.right - line.left)
    return paragraphs


def is_contents_entry(line: Line) -> bool:
    """Whether the line ends in a page number, after leading dots or a wide gap."""
    *title, last = line.fragments
    is_far = bool(title) and last.left - title[-1].right > 3 * line.size
    return (is_far and last.text.isdecimal()) or bool(LEADER.search(line.text))


def same_size(first: float, second: float) -> bool:
    return abs(first - second) < 0.07 * max(first, second)


def _breaks(paragraph: Paragraph, line: Line, edge: float, leading: float) -> bool:
    above = paragraph.lines[-1]
    step = (line.baseline - above.baseline) / above.size
    if not same_size(above.size, line.size) or step > max(leading, _USUAL_LEADING) + 0.3:
        return True
    if above.monospaced and line.monospaced:
        return False
    if is_contents_entry(above) or REFERENCES_HEADING.fullmatch(above.text):
        return True
    has_ended = bool(SENTENCE_END.search(above.text)) or above.text.endswith(":")
    # Had the line been wrapped, the next word would not have fitted on it.
    next_word = (line.right - line.left) * min(len(line.text.split()[0]), 20) / len(line.text)
    is_short = edge - _end(above) > next_word + above.size
    if _is_marked(line):
        starts_list = has_ended or is_short or line.text[0] not in "-–*([0123456789"
        return starts_list or (_is_marked(paragraph.lines[0]) and _shift(above, line) < _INDENT)
    if above.bold != line.bold:
        return is_short or has_ended
    if line.text[0].islower() or above.text.endswith("-"):
        return is_short and above.monospaced != line.monospaced
    if above.bold and not has_ended:
        return bool(re.match(r"([A-Z]\.)?\d[\d.]* ", line.text))  # a heading, then a subheading
    is_centred = abs(above.left + above.right - line.left - line.right) < above.size
    if is_centred and abs(_shift(above, line)) > _INDENT and not has_ended:
        return False
    # A first line may be indented or hang; after the second, a shift starts a new paragraph.
    is_shifted = abs(_shift(above, line)) > _INDENT and len(paragraph.lines) > 1
    return is_short or (is_shifted and (has_ended or _shift(above, line) < 0))


def _is_marked(line: Line) -> bool:
    return any(marker.match(line.text) for marker in (BULLET, ENUMERATOR, CITATION_LABEL))


def _end(line: Line) -> float:
    return -line.left if line.right_to_left else line.right


def _shift(above: Line, line: Line) -> float:
    """How much further in `line` starts than the line above, in ems."""
    return (above.right - line.right if line.right_to_left else line.left - above.left) / line.size


def _table_rows(lines: Sequence[Line]) -> Iterator[int]:
    """Yield the lines whose wide gaps line up with a neighbour's, as spaces in prose do not."""
    gaps = [_gaps(line) for line in lines]
    for index, (upper, lower) in enumerate(pairwise(gaps)):
        size = lines[index].size
        shared = [
            width
            for start, end in upper[:50]
            for other_start, other_end in lower[:50]
            if (width := (min(end, other_end) - max(start, other_start)) / size) > _CELL_GAP / 2
        ]
        is_near = lines[index + 1].baseline - lines[index].baseline < 3.5 * size
        if _is_stretched(lines[index], upper) and _is_stretched(lines[index + 1], lower):
            continue
        if is_near and shared and (len(shared) > 1 or shared[0] > 2 * _CELL_GAP):
            yield from (index, index + 1)


def _is_stretched(line: Line, gaps: list[tuple[float, float]]) -> bool:
    """Justifying a line puts equal gaps between words of unequal length."""
    lengths = [len(fragment.text) for fragment in line.fragments]
    widths = sorted(end - start for start, end in gaps)
    is_even = len(widths) > 3 and widths[len(widths) // 2] < 1.15 * widths[len(widths) // 4]
    return is_even and max(lengths) > 2 * min(lengths)


def _gaps(line: Line) -> list[tuple[float, float]]:
    fragments = line.fragments[1:] if _is_marked(line) else line.fragments
    return [
        (before.right, after.left)
        for before, after in pairwise(fragments)
        if after.left - before.right > _CELL_GAP * line.size and not line.monospaced
    ]
