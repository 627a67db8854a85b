"""Reads plain text: paragraphs between blank lines, and list items."""

import re

from epigraph.sources.document import Block, Document, Kind
from epigraph.sources.notes import note_text

_MARKER = re.compile(r"(?:(?P<item>[-*•])|(?P<step>\d{1,3}[.)]))\s+(?=\S)")


def read_plain(data: bytes) -> Document:
    content = note_text(data)
    paragraphs: list[tuple[Kind, int, list[str]]] = []
    previous = ""
    for number, written in enumerate(content.split("\n"), 1):
        line = written.strip()
        marker = _MARKER.match(line)
        # In wrapped prose, a dash or a number may start a line by chance.
        mid_sentence = previous[-1:].isalnum() and paragraphs[-1][0] is Kind.PROSE
        if marker and not (mid_sentence and marker["step"] and marker["step"][:-1] != "1"):
            kind = Kind.ITEM if marker["item"] else Kind.STEP
            paragraphs.append((kind, number, [line[marker.end() :]]))
        elif line and previous:
            paragraphs[-1][2].append(line)
        elif line:
            paragraphs.append((Kind.PROSE, number, [line]))
        previous = line
    blocks = tuple(Block(kind, "\n".join(lines), number) for kind, number, lines in paragraphs)
    return Document(blocks, content=content)
