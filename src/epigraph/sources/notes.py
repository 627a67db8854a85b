"""The first step in reading a Markdown or plain-text note."""

from epigraph.sources import limits
from epigraph.sources.document import Unreadable
from epigraph.sources.secrets import mask
from epigraph.sources.text import clean, decode


def note_text(data: bytes) -> str:
    """The whole text, masked before any parser can take a secret apart."""
    limits.check_line_count(data, limits.MAX_NOTE_LINES)
    if len(data) > limits.MAX_LINE_LENGTH:
        for number, line in enumerate(data.splitlines(), 1):
            if len(line) > limits.MAX_LINE_LENGTH:
                raise Unreadable(f"line {number} {limits.TOO_LONG}")
    return mask(clean(decode(data)))
