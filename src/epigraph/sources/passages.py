"""Packs a document's blocks into passages, the unit that search returns."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from epigraph.sources.document import Block, Document, Kind, Record
from epigraph.sources.language import width
from epigraph.sources.splitting import even_parts

MAX_CHARACTERS = 1000  # as `language.width` counts them

_GAP = "\n\n"
_ROW_KINDS = (Kind.ITEM, Kind.STEP, Kind.TASK, Kind.TABLE)  # no blank line between two of a kind
_LINE_KINDS = (Kind.CODE, Kind.MATH, Kind.TABLE)  # these have lines, not sentences
_KINDS_BY_CODE = {kind.value[:3]: kind for kind in Kind}


@dataclass(frozen=True, slots=True)
class Passage:
    """Neighbouring blocks under one heading, on one page, of one record.

    `layout` says where each block starts in `text`, what kind it is, and how many lines below
    `line` it lies. It does not change when the passage moves within its file.
    """

    text: str
    layout: str
    line: int | None
    page: int | None
    headings: tuple[str, ...]
    record: Record | None


def passages_of(document: Document) -> list[Passage]:
    """All the document's text, in order, in passages of at most `MAX_CHARACTERS`."""
    return [
        _passage_of(blocks)
        for section in _sections(document.blocks)
        for blocks in _packed(list(_units(section)))
    ]


def blocks_of(passage: Passage) -> list[Block]:
    """The blocks, or parts of blocks, that were packed. Each gets the passage's headings."""
    entries = [entry.split(":") for entry in passage.layout.split()]
    bounds = pairwise([*(int(start) for _, start, _ in entries), len(passage.text)])
    return [
        Block(
            _KINDS_BY_CODE[code],
            passage.text[start:end].rstrip("\n"),
            None if passage.line is None else passage.line + int(lines_below),
            passage.page,
            passage.headings,
            passage.record,
        )
        for (code, _, lines_below), (start, end) in zip(entries, bounds, strict=True)
    ]


def _sections(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    """Runs of blocks that may share a passage: any headings, then the text under them."""
    section: list[Block] = []
    for block in blocks:
        if section and not _continues(section[-1], block):
            yield section
            section = []
        section.append(block)
    if section:
        yield section


def _continues(previous: Block, block: Block) -> bool:
    if previous.record or block.record:
        return (previous.record, previous.line) == (block.record, block.line)
    if previous.kind is Kind.HEADING:
        return True
    same_place = (previous.headings, previous.page) == (block.headings, block.page)
    return same_place and block.kind is not Kind.HEADING


def _units(section: list[Block]) -> Iterator[list[Block]]:
    """What must stay together: a block or a part of one, after the headings that lead to it."""
    headings: list[Block] = []
    taken = 0
    for block in section:
        if headings and taken > MAX_CHARACTERS // 2:
            yield headings
            headings, taken = [], 0
        for part in _parts(block, taken):
            if block.kind is Kind.HEADING and part.text == block.text:
                headings.append(part)
                taken += width(part.text) + len(_GAP)
            else:
                yield [*headings, part]
                headings, taken = [], 0
    if headings:
        yield headings


def _parts(block: Block, taken: int) -> Iterator[Block]:
    text, line = block.text, block.line
    spans = [(0, len(text))]
    if taken + width(text) > MAX_CHARACTERS:
        spans = even_parts(text, MAX_CHARACTERS, taken, prose=block.kind not in _LINE_KINDS)
    counted = 0
    for start, end in spans:
        part = text[start:end].lstrip("\n" if block.kind is Kind.CODE else None)
        if line is not None and block.record is None:
            line += text.count("\n", counted, end - len(part))
            counted = end - len(part)
        if part := part.rstrip():
            yield Block(block.kind, part, line, block.page, block.headings, block.record)


def _packed(units: list[list[Block]]) -> Iterator[list[Block]]:
    """Join neighbours while they fit, in an order that their own text decides.

    Filling passages from the top would let one edit move every boundary below it, and each
    passage that changes is embedded again.
    """
    sizes = [sum(width(block.text) + len(_GAP) for block in unit) for unit in units]
    other_end = list(range(len(units)))  # kept for the first and last unit of each run
    joints = sorted(range(1, len(units)), key=lambda at: _rank(units[at - 1][-1], units[at][0]))
    for joint in joints:
        first, last = other_end[joint - 1], other_end[joint]
        if sizes[first] + sizes[joint] - len(_GAP) <= MAX_CHARACTERS:
            sizes[first] += sizes[joint]
            other_end[first], other_end[last] = last, first
    first = 0
    while first < len(units):
        yield [block for unit in units[first : other_end[first] + 1] for block in unit]
        first = other_end[first] + 1


def _rank(before: Block, after: Block) -> tuple[bool, bool, int]:
    """First join a lead-in to what it announces, then the rows of a list, then the rest."""
    opening = after.text[:40].encode(errors="replace")
    return not before.text.endswith((":", "：")), after.kind not in _ROW_KINDS, zlib.crc32(opening)


def _passage_of(blocks: list[Block]) -> Passage:
    line, last = blocks[0].line, blocks[-1]
    text, entries, previous = "", [], None
    for block in blocks:
        if text:
            text += "\n" if block.kind is previous and previous in _ROW_KINDS else _GAP
        lines_below = block.line - line if block.line and line else 0
        entries.append(f"{block.kind.value[:3]}:{len(text)}:{lines_below}")
        text += block.text
        previous = block.kind
    return Passage(text, " ".join(entries), line, last.page, last.headings, last.record)
