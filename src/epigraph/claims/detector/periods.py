"""Reads from a claim when it says that it held."""

import re
from datetime import datetime

from epigraph.claims.detector.english import FUNCTION_WORDS
from epigraph.retrieval.dates import DATE, MONTH, YEAR, Period, extent

_MAY_HOLD_A_DATE = re.compile(rf"\d{{4}}| year|\b{MONTH}", re.IGNORECASE)
_PHRASE = re.compile(
    rf"\b(?:(?:from|between|in|during) (?P<first>{DATE})"
    rf"(?: (?:to|and|until|till|through) | ?[-–] ?)(?P<last>{DATE})"
    rf"|(?:since|as of|as at|starting(?: in| from)?|from) (?P<since>{DATE})(?: onwards?| on\b)?"
    rf"|(?:up )?(?:(?P<before>before|prior to)|until|till) (?P<until>{DATE})"
    rf"|(?:back )?(?:in|during|throughout) (?P<during>{DATE}))",
    re.IGNORECASE,
)
# After these, a date is what the claim asserts, and the claim is true for good.
_EVENT = re.compile(
    r"\b(?:found(?:ed)?|born|died|built|made|opened|closed|held|married|graduated|won|wrote|written"
    r"|(?:establish|publish|releas|launch|invent|discover|creat|introduc|sign|form|complet|finish"
    r"|acquir|happen|occurr|schedul|plann|expect|start|end)ed|beg[aui]ns?|took place|will|due"
    r"|deadline|starts|ends|expires?|opens|closes|ships|runs?|lasts?|dates?|valid|postponed"
    r"|delayed|extended)\b|\b(?:is|are|was|were) $",
    re.IGNORECASE,
)
_PAST = re.compile(r"\b(?:was|were|had|did)\b|(?<!\bis )(?<!\bare )\b[a-z]+ed\b")
_CHANGE = re.compile(r"\b(?:moved|joined|became|switched|migrated|took over)\b", re.IGNORECASE)


def held(text: str, said: datetime | None) -> Period:
    """From when and until when a claim says that it held; None for an end that it leaves open.

    The second time is the first moment at which it no longer held. `said` gives "since March" and
    "last year" their year.

    >>> [time.year for time in held("From 2015 to 2018, Ana worked at Acme.", None)]
    [2015, 2019]
    >>> held("Acme was founded in 1998.", None)
    (None, None)
    """
    match = _period_phrase(text)
    if match is None:
        return None, None
    if match["first"]:
        first, last = extent(match["first"], said), extent(match["last"], said)
        if last[0] and not re.search(YEAR, match["first"]):  # "from March to June 2021"
            first = extent(match["first"], last[0])
        in_order = first[0] and last[1] and first[0] < last[1]
        return (first[0], last[1]) if in_order else (None, None)
    if match["since"]:
        return extent(match["since"], said)[0], None
    if match["until"]:
        start, end = extent(match["until"], said, ahead=not _PAST.search(text))
        return None, start if match["before"] else end
    start, end = extent(match["during"], said)
    return start, None if _CHANGE.search(text) else end


def without_period(text: str) -> str:
    """What the claim says, apart from when it held.

    >>> without_period("In 2019, Ana worked at Acme.")
    'Ana worked at Acme.'
    """
    match = _period_phrase(text)
    if match is None:
        return text
    before, after = text[: match.start()].rstrip(" ,"), text[match.end() :].lstrip(",")
    return before + after if before else after.lstrip()


def _period_phrase(text: str) -> re.Match[str] | None:
    if not _MAY_HOLD_A_DATE.search(text):
        return None
    for match in _PHRASE.finditer(text):
        before, after = text[: match.start()], text[match.end() :]
        if not before or before.endswith(": "):
            if not re.match(r" [a-z]+s\b", after):  # a count, as in "In 2000 trials"
                return match
            continue
        following = re.match(r" (\w+)", after)
        is_count = following is not None and following[1].lower() not in FUNCTION_WORDS
        is_source = match[0].lower().startswith("from") and match[0].endswith(match["since"] or ".")
        is_value = _EVENT.search(before) and not match[0].lower().startswith(("since", "as "))
        if not (is_count or is_source or is_value):  # a source, as in "the data from 2019"
            return match
    return None
