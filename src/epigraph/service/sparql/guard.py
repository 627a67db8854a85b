"""Refuses a query that would write or reach the network, before it is evaluated."""

import re

import pyoxigraph

from epigraph.api.errors import UsageError
from epigraph.kg.vocabulary import PREFIXES

_SERVICE = re.compile("(?<=servic)e", re.IGNORECASE)
_ESCAPE = re.compile(r"\\u00([46][0-9a-f]|[57][0-9a])|\\U000000([46][0-9a-f]|[57][0-9a])", re.I)
_UPDATE = re.compile(r"(?<![?$:\w])(LOAD|INSERT|DELETE|CLEAR|DROP|CREATE|COPY|MOVE|ADD)\b", re.I)


def check_query(query: str) -> None:
    """The parser itself tells the keyword from the word in a string, an IRI or a name.

    With each "service" misspelt, a query still parses only if none of them was the keyword.
    """
    if _ESCAPE.search(query):
        query = _ESCAPE.sub(_letter, query)
    try:
        pyoxigraph.Store().query(_SERVICE.sub("x", query), prefixes=PREFIXES)
    except SyntaxError as error:
        if re.search(r"service\s*(silent\s*)?(<[^>]*>|\S+)\s*\{", query, re.IGNORECASE):
            raise UsageError("SERVICE is refused: a query cannot reach the network.") from None
        if update := _UPDATE.search(query):
            raise UsageError(
                f"{update[1].upper()} is refused: sparql is read-only. "
                "Use SELECT, ASK, CONSTRUCT or DESCRIBE."
            ) from None
        raise UsageError(f"The query is not SPARQL: {str(error)[:300]}") from None


def _letter(match: re.Match[str]) -> str:
    character = chr(int(match[1] or match[2], 16))
    return character if character.isalpha() else match[0]
