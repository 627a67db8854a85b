"""From a file to a document that is safe to store."""

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath

from epigraph.sources.document import Block, Document, Kind, Link, Record, TimeOrigin, Unreadable
from epigraph.sources.formats import FORMATS, Format, format_of
from epigraph.sources.language import language_of
from epigraph.sources.limits import MAX_FRONT_MATTER_CHARACTERS, check_size
from epigraph.sources.secrets import mask, mask_together
from epigraph.sources.text import clean, normalized
from epigraph.sources.times import BadTime, time_in_name

MAX_PROBLEMS = 100

_OWN_MARK = re.compile(rb"""generated_by:\s+["']?epigraph["']?""")


def load(path: Path) -> bytes:
    """The file's bytes. Raises `Unreadable` if they can never be used, `OSError` if not now."""
    limit = _format(path.name).max_bytes
    # Opening a pipe would otherwise wait for a writer.
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file; save its content to one")
        check_size(status.st_size, limit)
        return file.read()


def read(name: str, data: bytes) -> Document:
    """Read the bytes of the file called `name`. Raises only `Unreadable`."""
    file_format = _format(name)
    check_size(len(data), file_format.max_bytes)
    try:
        document = file_format.read(data)
    except Unreadable as error:
        raise Unreadable(_safe(str(error))) from error
    except Exception as error:
        # Whatever a parser makes of one damaged file, the rest of the vault must be read.
        fault = _safe(f"{type(error).__name__}: {error}")[:200]
        raise Unreadable(f"its reader failed ({fault}); check that it is not damaged") from error
    document = _storable(_dated(document, PurePath(name).stem))
    prose = (block.text for block in document.blocks if block.kind not in (Kind.CODE, Kind.MATH))
    return replace(document, language=language_of("\n".join(prose)))


def is_own_output(data: bytes) -> bool:
    """Whether this is Markdown whose front matter has the line `generated_by: epigraph`."""
    head = data[:MAX_FRONT_MATTER_CHARACTERS].removeprefix(b"\xef\xbb\xbf")
    if not head.startswith(b"---") or b"generated_by" not in head:
        return False
    lines = [line.rstrip() for line in head.splitlines()[1:]]
    return b"---" in lines and any(map(_OWN_MARK.fullmatch, lines[: lines.index(b"---")]))


def _format(name: str) -> Format:
    if found := format_of(name):
        return found
    raise Unreadable(f"its type is not supported; convert it to one of {' '.join(FORMATS)}")


def _dated(document: Document, stem: str) -> Document:
    if document.time:
        return replace(document, time_origin=document.time_origin or TimeOrigin.PROPERTY)
    try:
        day = time_in_name(stem)
    except BadTime as error:
        return replace(document, problems=(*document.problems, f"the file name's date {error}"))
    return replace(document, time=day, time_origin=TimeOrigin.FILE_NAME) if day else document


def _storable(document: Document) -> Document:
    """Clean and mask every text. Escapes and markup can hide either fault until now."""
    texts = _safe_all(block.text for block in document.blocks)
    labels = _safe_labels(document.blocks)
    blocks = (
        _with_text(block, text, labels)
        for block, text in zip(document.blocks, texts, strict=True)
        if text and not text.isspace()
    )
    targets = _safe_all(link.target for link in document.links)
    return replace(
        document,
        blocks=tuple(blocks),
        title=_safe(document.title or "") or None,
        aliases=_safe_names(document.aliases),
        tags=_safe_names(document.tags),
        links=tuple(map(Link, targets, (link.line for link in document.links))),
        authors=_safe_names(document.authors),
        content=document.content and mask(clean(document.content)),
        problems=_safe_few(document.problems),
        losses=_safe_few(document.losses),
    )


def _safe_labels(blocks: Iterable[Block]) -> dict[str, str]:
    """The headings and record fields that must change, and what to. Nearly always none."""
    labels: dict[str | None, None] = {}
    for block in blocks:
        labels.update(dict.fromkeys(block.headings))
        if record := block.record:
            labels.update(dict.fromkeys((record.id, record.title, record.speaker)))
    written = list(filter(None, labels))
    return {old: new for old, new in zip(written, _safe_all(written), strict=True) if old != new}


def _with_text(block: Block, text: str, labels: dict[str, str]) -> Block:
    if text == block.text and not labels:
        return block

    def label(old: str | None) -> str | None:
        return old and labels.get(old, old)

    record = block.record
    if record:
        record = Record(label(record.id), label(record.title), record.time, label(record.speaker))
    headings = tuple(labels.get(heading, heading) for heading in block.headings)
    return replace(block, text=text, headings=headings, record=record)


def _safe(text: str) -> str:
    return _safe_all([text])[0]


def _safe_all(texts: Iterable[str]) -> list[str]:
    return mask_together([normalized(clean(text)) for text in texts])


def _safe_few(problems: tuple[str, ...]) -> tuple[str, ...]:
    more = len(problems) - MAX_PROBLEMS
    return (*_safe_all(problems[:MAX_PROBLEMS]), *[f"and {more:,} more problems"] * (more > 0))


def _safe_names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, _safe_all(names))))
