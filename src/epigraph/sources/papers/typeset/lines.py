"""Groups glyphs into fragments, which no column gap can cross, and fragments into lines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from epigraph.sources.papers.typeset.glyphs import UNKNOWN, Glyph
from epigraph.sources.papers.typeset.spelling import RIGHT_TO_LEFT, reads_right_to_left, spell

# Distances are in ems, the size of the type.
_NARROWEST_GUTTER = 0.8
_SAME_LINE = 0.55


@dataclass(frozen=True, slots=True)
class Fragment:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    monospaced: bool
    turns: int
    order: int  # in which the page drew it


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    top: float
    bottom: float
    fragments: list[Fragment]


class Line:
    """The fragments on one baseline, from left to right."""

    def __init__(self, fragments: Iterable[Fragment]) -> None:
        self.fragments = sorted(fragments, key=lambda fragment: fragment.left)
        main = max(self.fragments, key=lambda fragment: len(fragment.text))
        self.baseline, self.size = main.baseline, main.size
        self.left = self.fragments[0].left
        self.right = max(fragment.right for fragment in self.fragments)
        self.bold = all(fragment.bold for fragment in self.fragments)
        self.monospaced = all(fragment.monospaced for fragment in self.fragments)
        texts = [fragment.text for fragment in self.fragments]
        self.right_to_left = reads_right_to_left("".join(texts))
        self.text = " ".join(reversed(texts) if self.right_to_left else texts)


def fragments_of(glyphs: Sequence[Glyph]) -> list[Fragment]:
    runs = (run for stroke in _strokes(glyphs) for run in _split_at_gaps(stroke))
    fragments = (_fragment(run, order) for order, run in enumerate(runs))
    return [fragment for fragment in fragments if fragment.text.strip(f"{UNKNOWN} \xad")]


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    """Group fragments by baseline, from the top down."""
    rows: list[list[Fragment]] = []
    anchor = None
    for fragment in sorted(fragments, key=lambda fragment: fragment.baseline):
        if anchor and fragment.baseline - anchor.baseline < _SAME_LINE * min(
            max(anchor.size, fragment.size), 1.5 * min(anchor.size, fragment.size)
        ):
            rows[-1].append(fragment)
            anchor = max(anchor, fragment, key=lambda fragment: len(fragment.text))
        else:
            rows.append([anchor := fragment])
    return [Line(row) for row in rows]


def usual_size(sizes: Iterable[tuple[float, int]]) -> float:
    """The size of most characters, given (size, number of characters) pairs."""
    counts: Counter[float] = Counter()
    for size, characters in sizes:
        counts[round(size, 1) or size] += characters
    return counts.most_common(1)[0][0]


def _strokes(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    """Yield what was drawn on one line without a break, with its superscripts and subscripts."""
    stroke: list[Glyph] = []
    anchor = None
    for glyph in glyphs:
        if (
            anchor is None
            or glyph.style.turns != anchor.style.turns
            or abs(glyph.baseline - anchor.baseline)
            > _SAME_LINE * max(glyph.style.size, anchor.style.size)
        ):
            yield stroke
            stroke, anchor = [], glyph
        elif glyph.style.size > anchor.style.size:
            anchor = glyph
        stroke.append(glyph)
    yield stroke


def _split_at_gaps(stroke: list[Glyph]) -> Iterator[list[Glyph]]:
    # PDFium half reorders right-to-left text, differently in each version; positions are sure.
    if RIGHT_TO_LEFT.search("".join(glyph.text for glyph in stroke)):
        stroke.sort(key=lambda glyph: glyph.left + glyph.right)
    run: list[Glyph] = []
    right = 0.0
    for glyph in stroke:
        if glyph.text != " ":
            gap = _NARROWEST_GUTTER * glyph.style.size
            if run and (glyph.left - right > gap or run[0].left - glyph.left > gap):
                yield run
                run = []
            right = max(right, glyph.right) if run else glyph.right
        if run or glyph.text != " ":
            run.append(glyph)
    if run:
        yield run


def _fragment(run: list[Glyph], order: int) -> Fragment:
    inked = [glyph for glyph in run if glyph.text != " "]
    by_size = sorted(inked, key=lambda glyph: glyph.style.size)
    # Above the median, so that small capitals and long subscripts do not set the size.
    main = by_size[len(by_size) * 3 // 4]
    return Fragment(
        text=spell(run, main.style.size, main.baseline),
        left=min(glyph.left for glyph in inked),
        right=max(glyph.right for glyph in inked),
        baseline=main.baseline,
        size=main.style.size,
        bold=sum(glyph.style.bold for glyph in inked) > 0.85 * len(inked),
        monospaced=all(glyph.style.monospaced for glyph in inked),
        turns=main.style.turns,
        order=order,
    )
