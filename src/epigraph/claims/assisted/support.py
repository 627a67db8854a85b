"""Does a quotation support the statement that a model made of it?"""

import re

from epigraph.claims.assisted.quotes import Quote
from epigraph.claims.detector import english
from epigraph.claims.detector.quantities import read_quantities
from epigraph.models.nli import ENTAILMENT, Nli
from epigraph.sources.language import is_english

_ENTAILED = 0.7
_NUMERAL = re.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,:]\d+)*")
_WORD = re.compile(r"[^\W\d_]+")


def adds_number_or_name(statement: str, passage: str) -> bool:
    """NLI models overlook a changed digit or name, so these are compared as written.

    >>> passage = "Ana bought three pumps for 40 euros."
    >>> [adds_number_or_name(s, passage) for s in ("Ana paid 40.", "Ana paid 4.", "Bo paid 40.")]
    [False, True, True]
    """
    if not set(_NUMERAL.findall(statement)) <= set(_NUMERAL.findall(passage)):
        return True
    amounts = {(known.low, known.high) for known in read_quantities(passage)[0]}
    spelt = (q for q in read_quantities(statement)[0] if not _NUMERAL.search(q.written))
    if any((quantity.low, quantity.high) not in amounts for quantity in spelt):
        return True
    # An opening word counts too, since that is where a statement names its subject.
    capitalised = " ".join(word for word in _WORD.findall(statement) if word != word.lower())
    return not _stems(capitalised) <= _stems(passage)


def supports(quote: Quote, statement: str, setting: str, nli: Nli) -> bool:
    """Read the quote's whole sentences, lest "It is false that" be cut off the front.

    `setting` is the title, headings and speaker, as text to put before them.
    """
    if statement == quote.sentences:
        return True
    if not (is_english(quote.sentences) and is_english(statement)):
        return False
    if not _stems(quote.text) & _stems(statement):
        return False
    premises = (
        f"{setting} {quote.sentences}",
        f"{setting} {quote.before} {quote.sentences}",
        f"{setting} {quote.before}",
    )
    readings = nli.classify([(" ".join(premise.split()), statement) for premise in premises])
    alone, in_context, by_context_only = (readings[:, ENTAILMENT] >= _ENTAILED).tolist()
    # What the context says without the quote was cited to the wrong sentence.
    return bool(alone or (in_context and not by_context_only))


def _stems(text: str) -> set[str]:
    words = set(_WORD.findall(text.lower())) - english.FUNCTION_WORDS
    return {english.stem(word) for word in words}
