"""Reads JSON Lines: one record a line. A bad line is named, and the others are read."""

import json
from typing import Any

from epigraph.sources import limits
from epigraph.sources.document import Block, Document, Kind, Record, Unreadable
from epigraph.sources.text import decode
from epigraph.sources.times import BadTime, parse_time

# Numbers stay as written, so that a long id keeps every digit.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def read_jsonl(data: bytes) -> Document:
    limits.check_line_count(data, limits.MAX_RECORD_LINES)
    blocks: list[Block] = []
    problems: list[str] = []
    losses: list[str] = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            if fields := _fields_of(line):
                blocks.append(_block_of(fields, number, problems))
        except Unreadable as error:
            losses.append(f"line {number}: {error}")
    if losses and not blocks:
        raise Unreadable(f"none of its lines is a record ({losses[0]})")
    return Document(tuple(blocks), problems=tuple(problems), losses=tuple(losses))


def _fields_of(line: bytes) -> dict[str, Any] | None:
    if len(line) > limits.MAX_LINE_LENGTH:
        raise Unreadable(f"it {limits.TOO_LONG}")
    text = decode(line).strip()
    if not text:
        return None
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise Unreadable(f"it is not JSON ({fault}); write one object on each line") from error
    except RecursionError as error:
        raise Unreadable(f"it {limits.TOO_DEEP}") from error
    if not isinstance(value, dict) or not value:
        raise Unreadable('it is not a record; write an object such as {"text": "…"}')
    if _is_too_deep(value):
        raise Unreadable(f"it {limits.TOO_DEEP}")
    return {key.strip().lower(): field for key, field in value.items()} | value


def _is_too_deep(value: dict[str, Any]) -> bool:
    level: list[Any] = [value]
    for _ in range(limits.MAX_NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def _block_of(fields: dict[str, Any], line: int, problems: list[str]) -> Block:
    def field(name: str) -> str | None:
        value = fields.get(name)
        if isinstance(value, str):
            return value.strip() or None
        if value is not None:
            problems.append(f'line {line}: "{name}" was left out; make it text or a number')
        return None

    if not isinstance(fields.get("text"), str):
        raise Unreadable('it has no "text" string; add one')
    text, title = field("text"), field("title")
    if not text and not title:
        raise Unreadable('its "text" is empty; fill it in or remove the line')
    time = None
    if written := field("time"):
        try:
            time = parse_time(written)
        except BadTime as error:
            problems.append(f"line {line}: the time {error}")
    record = Record(field("id") or field("_id"), title, time, field("speaker"))
    return Block(Kind.PROSE if text else Kind.HEADING, text or title or "", line, record=record)
