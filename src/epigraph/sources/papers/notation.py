"""Plain-text forms that every format shares."""

import re

CELL_SEPARATOR = " | "

_NUMBER = re.compile(r"[-−+]?\d[\d,–-]*")


def superscript(text: str) -> str:
    """Mark a raised number, which would otherwise change the number or word before it.

    >>> "10" + superscript("3"), "4" + superscript("th")
    ('10^3', '4th')
    """
    return f"^{text}" if _NUMBER.fullmatch(text.rstrip()) else text
