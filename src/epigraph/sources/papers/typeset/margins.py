"""Finds running headers, running footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from epigraph.sources.papers.typeset.lines import Line, Page, lines_of

_MARGIN = 0.2  # of the page's height; LaTeX's default margins are that deep
_MAX_LINES = 3
_GAP_TO_BODY = 1.7  # ems between baselines
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?:page|seite|página|p\.) )?(\d{1,5}|[ivx]{1,6})"
    r"(?: ?(?:/|of|von|de) ?\d+)?[-–—\]) ]*",
    re.IGNORECASE,
)
_ROMAN = {"i": 1, "v": 5, "x": 10}


def without_margins(pages: Sequence[Page], body_size: float) -> list[Page]:
    """Drop lines at a page's edge that repeat on other pages, or that count the pages."""
    candidates = [(page, line) for page in pages for line in _edge_lines(page, body_size)]
    sightings: dict[Hashable, set[int]] = defaultdict(set)
    for page, line in candidates:
        for mark in _marks(page, line, body_size):
            sightings[mark].add(page.number)
    enough = 2 if len(pages) <= 8 else 3  # left and right pages may differ
    dropped: dict[int, set[int]] = defaultdict(set)
    for page, line in candidates:
        if _is_page_number(line, page) or any(
            len(sightings[mark]) >= enough for mark in _marks(page, line, body_size)
        ):
            dropped[page.number].update(fragment.order for fragment in line.fragments)
    return [
        replace(page, fragments=[f for f in page.fragments if f.order not in dropped[page.number]])
        for page in pages
    ]


def _edge_lines(page: Page, body_size: float) -> Iterator[Line]:
    """Yield the few small lines that white space parts from the body, at the top and bottom."""
    lines = lines_of(fragment for fragment in page.fragments if fragment.turns == 0)
    depth = _MARGIN * (page.bottom - page.top)
    for inward, edge in ((lines, page.top), (lines[::-1], page.bottom)):
        group = []
        for index, line in enumerate(inward[:_MAX_LINES]):
            if abs(line.baseline - edge) > depth or line.size > 1.5 * body_size:
                break
            group.append(line)
            inner = inward[index + 1 : index + 2]
            if inner and abs(inner[0].baseline - line.baseline) > _GAP_TO_BODY * body_size:
                yield from group
                if index == 0 and _PAGE_NUMBER.fullmatch(line.text):
                    group = []  # a footer can stand apart from the number too
                    continue
                break
            if not inner and _PAGE_NUMBER.fullmatch(line.text):
                yield line


def _marks(page: Page, line: Line, body_size: float) -> Iterator[Hashable]:
    """Yield what this line would share with its like on other pages.

    A number that keeps step with the page is the page's; any other number is content.
    """
    height = round((line.baseline - page.top) / 4)
    is_small = line.size <= 1.2 * body_size  # larger, it may be a title that slides share
    if is_small:
        yield height, line.text
    if is_small and not line.bold and not line.text.endswith("."):  # unlike "Exercise 3"
        for number in re.finditer(r"(?<!\d)\d{1,5}(?!\d)", line.text[:300]):
            rest = line.text[: number.start()], line.text[number.end() :]
            yield height, rest, int(number[0]) - page.number
    for fragment in (line.fragments[0], line.fragments[-1]):
        if _PAGE_NUMBER.fullmatch(fragment.text):
            offset = _number(fragment.text) - page.number
            yield height, offset, *(other.text for other in line.fragments if other != fragment)
            if _stands_apart(line):  # beside it there may be a section's name, which changes
                yield height, offset


def _is_page_number(line: Line, page: Page) -> bool:
    """Whether no other page is needed to tell: it is this page's number, or a preface's."""
    match = _PAGE_NUMBER.fullmatch(line.text)
    return match is not None and (match[1].islower() or _number(line.text) == page.number)


def _stands_apart(line: Line) -> bool:
    """Tell a page number from the number of a footnote or heading, which stays near its text."""
    inked = sum(fragment.right - fragment.left for fragment in line.fragments)
    return len(line.fragments) == 1 or line.right - line.left - inked > 1.5 * line.size


def _number(text: str) -> int:
    match = _PAGE_NUMBER.fullmatch(text)
    numeral = match[1].lower() if match else "0"
    if numeral.isdecimal():
        return int(numeral)
    values = [_ROMAN.get(letter, 1) for letter in numeral]
    following = [*values[1:], 0]
    return sum(-v if v < after else v for v, after in zip(values, following, strict=True))
