"""Reads the times that people and programs write. What could mean two things is an error."""

import re
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST_EPOCH_SECONDS = 1e8  # 1973; a smaller number is a duration, a count or a day serial
_LATEST_EPOCH_SECONDS = 1e11  # a larger one counts milliseconds, or a finer unit
_MAX_CHARACTERS = 80
_AMBIGUOUS = "is ambiguous"

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE]\+?[0-9]{1,2})?")
_YEAR_OR_MONTH = re.compile(r"([12][0-9]{3})(?:[-/]([0-9]{1,2}))?")
_COMPACT = re.compile(r"((?:19|20)[0-9]{6})([0-9]{4}|[0-9]{6})?")
_YEAR_FIRST = re.compile(r"[0-9]{4}[-/. ]")
_CJK_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]")
_NAMED_ZONE_WITH_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")
_DAY_IN_NAME = re.compile(
    r"(?<![0-9A-Za-z])((?:19|20)\d\d)([-_. ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)"
)
_SPELLED_DAY = re.compile(
    r"(?:[A-Za-z]+,? )?(?:[A-Za-z]{3,9} \d\d?(?:st|nd|rd|th)?|\d\d? [A-Za-z]{3,9}),? \d{4}"
    r"|\d\d[-_.]\d\d[-_.]\d{4}"
)


class BadTime(ValueError):
    """The message quotes the value, and says how to write it instead."""

    def __init__(self, value: str, fault: str = "is not a date") -> None:
        super().__init__(f'"{value[:_MAX_CHARACTERS]}" {fault}; write it as YYYY-MM-DD')
        self.fault = fault


def parse_time(value: str) -> datetime:
    """Read ISO 8601, an epoch number or a spelled date, as UTC. A time with no zone is in UTC.

    >>> parse_time("1 March 2024 09:30 +01:00").isoformat()
    '2024-03-01T08:30:00+00:00'
    """
    value = value.strip()
    if len(value) > _MAX_CHARACTERS:
        raise BadTime(value)
    try:
        time = _parse(_CJK_DATE.sub(r"\1-\2-\3 ", value).strip())
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except BadTime:
        raise
    except (ValueError, ArithmeticError) as error:
        raise BadTime(value) from error


def time_in_name(stem: str) -> datetime | None:
    """The day in a daily note's name, such as `2024-03-01 Friday` or `Mar 1st, 2024`.

    Raises `BadTime` for a name such as `01-02-2024`, which could be either of two days.
    """
    if found := _DAY_IN_NAME.search(stem):
        written = f"{found[1]}-{found[3]}-{found[4]}"
    elif found := _CJK_DATE.search(stem) or _SPELLED_DAY.fullmatch(stem):
        written = found[0].replace("_", "-")
    else:
        return None
    try:
        return parse_time(written)
    except BadTime as error:
        if error.fault == _AMBIGUOUS:
            raise
        return None  # a number or a title that only looks like a date


def _parse(value: str) -> datetime:
    if found := _YEAR_OR_MONTH.fullmatch(value):
        return datetime(int(found[1]), int(found[2] or 1), 1)
    if found := _COMPACT.fullmatch(value):
        return datetime.fromisoformat(f"{found[1]}T{found[2] or '00'}")
    if _NUMBER.fullmatch(value):
        return _from_epoch(value)
    try:
        return datetime.fromisoformat(value)
    except ValueError:
        return _from_words(value)


def _from_epoch(value: str) -> datetime:
    seconds = float(value)
    if abs(seconds) < _EARLIEST_EPOCH_SECONDS:
        raise BadTime(value, "is too small to be an epoch time")
    for unit in (1, 1e3, 1e6, 1e9):
        if abs(seconds) / unit < _LATEST_EPOCH_SECONDS:
            return _EPOCH + timedelta(seconds=seconds / unit)
    raise BadTime(value)


def _from_words(value: str) -> datetime:
    """Read it under two sets of assumptions: where the results differ, it does not say enough."""

    def zone(name: str | None, offset: int | None) -> timezone:
        if name and offset is None:
            raise BadTime(value, f"has the zone {name}, which needs an offset such as +01:00")
        return timezone(timedelta(seconds=offset or 0))

    # dateutil reads GMT+1 as POSIX does: as an hour behind.
    text = _NAMED_ZONE_WITH_OFFSET.sub("", value)
    may_swap = not _YEAR_FIRST.match(text)
    first = parser.parse(text, default=datetime(2000, 1, 1), tzinfos=zone)
    if parser.parse(text, default=datetime(2004, 3, 1), tzinfos=zone) != first:
        raise BadTime(value, "lacks a year or a month")
    for year_first in (False, True) if may_swap else ():
        other = parser.parse(
            text, default=first, tzinfos=zone, dayfirst=not year_first, yearfirst=year_first
        )
        if other != first:
            raise BadTime(value, _AMBIGUOUS)
    return first
