"""Reads forecasts that were kept elsewhere. They are scored, never stored: none is in time."""

import csv
import io
from pathlib import Path

from epigraph.api.errors import UsageError
from epigraph.api.operations.evaluation_results import Forecast
from epigraph.evaluation.json_files import file_bytes
from epigraph.sources.document import Unreadable
from epigraph.sources.text import decode

_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


def read_forecasts(path: Path, probability: str, outcome: str) -> list[Forecast]:
    """From the two named columns of a CSV file. A row with no outcome is an open forecast."""
    try:
        return _forecasts(decode(file_bytes(path)), [probability, outcome])
    except (Unreadable, csv.Error) as error:
        raise UsageError(f"{path} cannot be scored: {error}.") from None


def _forecasts(text: str, wanted: list[str]) -> list[Forecast]:
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    header = [name.casefold() for name in next(rows, [])]
    if lacking := [name for name in wanted if header.count(name.casefold()) != 1]:
        raise Unreadable(
            f"its first row must name the column `{lacking[0]}` once, and has "
            f"{', '.join(header)[:200] or 'nothing'}; choose with --probability and --outcome"
        )
    columns = [header.index(name.casefold()) for name in wanted]
    forecasts: list[Forecast] = []
    for row in rows:
        place = f"line {reader.line_num}"
        if any(row[len(header) :]):
            raise Unreadable(f"{place} has more cells than the first row; quote its commas")
        said, seen = (row[column] if column < len(row) else "" for column in columns)
        others = (cell for column, cell in enumerate(row) if cell and column not in columns)
        forecasts.append(
            {
                "id": place,
                "text": " ".join(others)[:200],
                "probability": _share(said, place),
                "outcome": _share(seen, place) if seen else None,
                "by": None,
                "made": None,
                "due": None,
                "overdue": False,
            }
        )
    return forecasts


def _share(cell: str, place: str) -> float:
    """From 0 to 1, a comma can only be a decimal mark.

    >>> [_share(cell, "") for cell in ("0,25", "25 %", "Yes")]
    [0.25, 0.25, 1.0]
    """
    try:
        number = float(_WORDS.get(cell.casefold(), cell.removesuffix("%").replace(",", ".")))
    except ValueError:
        number = -1
    if not 0 <= (share := number / 100 if cell.endswith("%") else number) <= 1:
        raise Unreadable(f"{place} has {cell[:40]!a}; write a number from 0 to 1, or a percentage")
    return share
