"""The stretches of time that a question names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from epigraph.retrieval.dates import DATE, MONTH, YEAR, extent

DAY = 86_400
# How far back a month or a day with no year is looked for.
YEARS_BACK = 10

_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_UNIT = r"(?P<unit>day|week|month|year)s?"
_RELATIVE = (
    re.compile(rf"\b(?P<count>\d{{1,3}}|an?|{'|'.join(_NUMBERS)}) {_UNIT} ago\b", re.IGNORECASE),
    re.compile(
        rf"(?<!\bthe )\b(?P<count>last|this) {_UNIT}\b(?! of\b)|\b(?P<day>today|yesterday)\b",
        re.IGNORECASE,
    ),
)
_DATE = re.compile(rf"(?P<lead>\b(?:in|on|of|during|since|from|last) )?\b(?P<date>{DATE})", re.I)


@dataclass(frozen=True, slots=True)
class Span:
    start: float
    end: float
    relative: bool  # to now, as "yesterday" is

    @property
    def sharpness(self) -> float:
        """A whole year singles out less than a day or a month does."""
        return 0.5 if self.end - self.start > 100 * DAY else 1.0


def spans_in(text: str, now: datetime) -> list[Span]:
    """
    >>> now = datetime.fromisoformat("2026-03-11T09:00Z")
    >>> [(s.end - s.start) / DAY for s in spans_in("on 8 May, 2023 or last week", now)]
    [1.0, 7.0]
    >>> spans_in("may I march on?", now)
    []
    """
    try:
        return [*_written(text, now), *_relative(text, now)]
    except (ValueError, OverflowError):  # It reaches past the ends of the calendar.
        return []


def _written(text: str, now: datetime) -> Iterator[Span]:
    for match in _DATE.finditer(text):
        date = match["date"]
        if re.search(YEAR, date):
            years = 1
        elif re.search(MONTH, date, re.IGNORECASE) and (match["lead"] or " " in date):
            years = YEARS_BACK
        else:
            continue
        for back in range(years):
            start, end = extent(date, now - relativedelta(years=back))
            if start and end:
                yield Span(start.timestamp(), end.timestamp(), False)


def _relative(text: str, now: datetime) -> Iterator[Span]:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    starts = {
        "day": today,
        "week": today - timedelta(today.weekday()),
        "month": today.replace(day=1),
        "year": today.replace(month=1, day=1),
    }
    for match in (match for pattern in _RELATIVE for match in pattern.finditer(text)):
        unit, count = (match["unit"] or "day").lower(), (match["count"] or match["day"]).lower()
        if count.isdigit():
            back = int(count)
        else:
            back = (
                _NUMBERS.index(count) + 1 if count in _NUMBERS else count not in ("this", "today")
            )
        step = relativedelta(**{f"{unit}s": 1})  # type: ignore[arg-type]
        start = starts[unit] - step * back
        yield Span(start.timestamp(), (start + step).timestamp(), True)
