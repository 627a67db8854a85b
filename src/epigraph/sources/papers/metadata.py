"""Turns the title, author and date fields of a file into values worth showing."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from epigraph.sources.document import Document, TimeOrigin

# What programs write when the author has filled nothing in.
_JUNK_TITLE = re.compile(
    r"""microsoft\ (word|powerpoint|excel)\ -\ .*
    | .*\.(docx?|rtf|odt|pdf|dvi|e?ps|tex|indd|qx[dp]|pptx?|xlsx?|txt|html?|tmp)
    | \(?(untitled|unknown|unspecified|anonymous|no\ title|title|unbenannt|sans\ titre)
      ([ -]?(document|\d+))?\)?
    | (word\ )?do[ck]ument\ ?\d* | powerpoint\ presentation | slide\ 1 | \W*""",
    re.IGNORECASE | re.VERBOSE,
)
_JUNK_AUTHOR = re.compile(
    r"""\(?(admin|administrator|user|owner|author|unknown|anonymous|un-?named|others)\)?
    | (microsoft\ office|windows)\ user | python-docx | https?://.* | [\W\d]*""",
    re.IGNORECASE | re.VERBOSE,
)
_DAY = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?(?!\d)")


def described(
    document: Document, title: str | None, authors: Iterable[str], time: datetime | None
) -> Document:
    """Set the fields that hold something; junk and gaps leave the document's own in place."""
    title = one_line(title or "")
    if not _JUNK_TITLE.fullmatch(title):
        document = replace(document, title=title)
    names = [name for name in map(one_line, authors) if not _JUNK_AUTHOR.fullmatch(name)]
    if names:
        document = replace(document, authors=tuple(dict.fromkeys(names)))
    if time:
        document = replace(document, time=time, time_origin=TimeOrigin.PROPERTY)
    return document


def one_line(text: str) -> str:
    return " ".join(text.split())


def split_authors(field: str) -> list[str]:
    """Split a field that lists people; a comma also parts a family name from a given name.

    >>> split_authors("Ada Lovelace, Alan Turing and Hopper, Grace")
    ['Ada Lovelace', 'Alan Turing', 'Hopper, Grace']
    """
    names = []
    for group in re.split(r";|,? (?:and|und|&) ", one_line(field)):
        parts = [part.strip() for part in group.split(",")]
        names += parts if all(" " in part for part in parts) else [group.strip()]
    return names


def parse_time(field: str | None) -> datetime | None:
    """Read ISO 8601, `2021/3/9` or a bare year. A time with no zone is taken as UTC.

    >>> parse_time("2021/3").isoformat()
    '2021-03-01T00:00:00+00:00'
    """
    field = (field or "").strip()
    try:
        try:
            time = datetime.fromisoformat(field)
        except ValueError:
            if not (day := _DAY.match(field)):
                return None
            time = datetime(int(day[1]), int(day[2] or 1), int(day[3] or 1))
    except ValueError:
        return None
    # Years 1 and 9999 stand for "not set", and overflow when moved to another zone.
    return time.replace(tzinfo=time.tzinfo or UTC) if 1 < time.year < 9999 else None
