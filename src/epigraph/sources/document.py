"""What every reader returns, whatever the file's format."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Unreadable(Exception):
    """A file cannot be used. The message completes "skipped because …" with cause and remedy."""


class Kind(StrEnum):
    """What a block is. Everything is searchable; only some kinds can hold claims."""

    PROSE = "prose"
    ITEM = "item"  # of a bulleted list or an outline
    STEP = "step"  # of a numbered list
    TASK = "task"
    QUOTE = "quote"
    TABLE = "table"
    CODE = "code"
    MATH = "math"
    HEADING = "heading"
    NAVIGATION = "navigation"  # little but links
    REFERENCE = "reference"  # an entry of a reference list


class TimeOrigin(StrEnum):
    """Where a time was read from."""

    PROPERTY = "property"  # front matter, a record's field, or a document's metadata
    FILE_NAME = "fileName"


@dataclass(frozen=True, slots=True)
class Record:
    """The fields of one JSON Lines record, other than its text."""

    id: str | None = None
    title: str | None = None
    time: datetime | None = None
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, list item, table row or the like, free of markup.

    Where `line` is set and `record` is not, `text` has a newline wherever the file has one, so
    the line of an offset is `line + text.count("\\n", 0, offset)`. Lines and pages count from 1.
    """

    kind: Kind
    text: str
    line: int | None = None
    page: int | None = None
    headings: tuple[str, ...] = ()
    record: Record | None = None

    def line_at(self, offset: int) -> int | None:
        """The file's line for a place in `text`. A record lies on one line, whatever it holds."""
        if self.line is None or self.record:
            return self.line
        return self.line + self.text.count("\n", 0, offset)


@dataclass(frozen=True, slots=True)
class Link:
    """A link that the author wrote to another note; `target` has no `#part` or alias."""

    target: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One file's content. Times are aware;

    `losses` names the text that could not be read, and `problems` the properties and fields.
    """

    blocks: tuple[Block, ...]
    title: str | None = None
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    authors: tuple[str, ...] = ()
    time: datetime | None = None
    time_origin: TimeOrigin | None = None
    language: str | None = None  # ISO 639-1, of most of the text
    content: str | None = None  # a note's whole text as written, for its snapshot
    problems: tuple[str, ...] = ()
    losses: tuple[str, ...] = ()
