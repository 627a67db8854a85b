"""Plain-text forms that every format shares."""

import re

CELL_SEPARATOR = " | "

_EXPONENT = re.compile(r"[-−+]?\d[\d,–-]*|[A-Za-z]([-−+]\d)?")


def superscript(text: str) -> str:
    """Mark a raised number or letter, which would otherwise change the number or word before it.

    >>> "10" + superscript("3"), "4" + superscript("th")
    ('10^3', '4th')
    """
    return f"^{text}" if _EXPONENT.fullmatch(text.rstrip()) else text
