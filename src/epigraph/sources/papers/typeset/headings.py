"""Tells headings from other paragraphs, and ranks them."""

import re
from collections.abc import Iterator, Sequence

from epigraph.sources.papers.outline import APPENDIX_HEADING, REFERENCES_HEADING
from epigraph.sources.papers.typeset.paragraphs import (
    BULLET,
    CITATION_LABEL,
    SENTENCE_END,
    Paragraph,
    is_contents_entry,
)

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z]|[IVX]{1,4})((?:\.\d{1,2})*)\.? (?=\w)")
_CAPTION = re.compile(r"(fig(ure|\.)?|tab(le|elle|\.)|abb(ildung|\.)|algorithm) ?\d", re.IGNORECASE)
_LARGER = 1.12
_MAX_LINES = 3
_MAX_CHARACTERS = 200

# The smaller the rank, the more important the heading.
_Rank = tuple[int, int]


def heading_levels(paragraphs: Sequence[Paragraph], body_size: float) -> list[int | None]:
    """Give each paragraph its level, from 1, or None if it is no heading."""
    ranks = [_rank(paragraph, body_size) for paragraph in paragraphs]
    for index in _bylines(paragraphs, ranks):
        ranks[index] = None
    levels = {rank: level for level, rank in enumerate(sorted(set(filter(None, ranks))), start=1)}
    return [levels[rank] if rank else None for rank in ranks]


def _rank(paragraph: Paragraph, body_size: float) -> _Rank | None:
    text = " ".join(line.text for line in paragraph.lines)
    if paragraph.is_row or len(paragraph.lines) > _MAX_LINES or len(text) > _MAX_CHARACTERS:
        return None
    if _CAPTION.match(text) or CITATION_LABEL.match(text) or is_contents_entry(paragraph.lines[-1]):
        return None
    number = _SECTION_NUMBER.match(text)
    size = -round(10 * max(paragraph.size / body_size, 1))
    is_known = APPENDIX_HEADING.match(text) and len(text.split()) < 8 and not text.endswith(".")
    if REFERENCES_HEADING.fullmatch(text) or (is_known and text[0].isupper()):
        return size, 0
    letters = sum(map(str.isalpha, text))
    if letters < max(2, 0.4 * len(text)) or text[0].islower() or text[-1] in ",;":
        return None
    if not re.search(r"[^\W\d]{3}|[\u3040-\u9fff]{2}", text):
        return None
    is_larger = paragraph.size > _LARGER * body_size
    is_set_off = all(line.bold for line in paragraph.lines) or (number and text.isupper())
    if text.endswith((".", "。")) and not (number and is_set_off):
        return None
    if is_larger or (is_set_off and paragraph.size > 0.85 * body_size):
        unnumbered_depth = 0 if is_larger or text.isupper() else 9
        return size, number[1].count(".") if number else unnumbered_depth
    return None


def _bylines(paragraphs: Sequence[Paragraph], ranks: Sequence[_Rank | None]) -> Iterator[int]:
    """Yield the authors and dates: in large type below the title, but heading no running text."""
    opening: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.page != paragraphs[0].page:
            break
        if SENTENCE_END.search(paragraph.lines[-1].text) or BULLET.match(paragraph.lines[0].text):
            opening = opening[:-1]
            break
        opening.append(paragraph)
    title_rank = min(filter(None, ranks[: len(opening)]), default=None)
    for index, paragraph in enumerate(opening):
        line = paragraph.lines[0]
        if ranks[index] != title_rank and not (line.bold or _SECTION_NUMBER.match(line.text)):
            yield index
