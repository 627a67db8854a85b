"""OWL tells -0.0 from 0.0, but the OWL API takes them for one number, and may drop either."""

import re

from pyoxigraph import Literal

from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import OURS, XSD

BOTH_ZEROS = "OWL tells 0.0 from -0.0, and the reasoner cannot. Write 0.0 for both."
_ZERO = r"\s*(?:(-)|\+?)[0.]+(?:[eE][+-]?[0-9]+)?\s*"
_VALUE, _QUOTED = re.compile(_ZERO), re.compile(rf'[">]{_ZERO}["<]')
_FLOATS = (XSD.double, XSD.float)


def signs_of_zeros(facts: list[Fact], source: bytes = b"") -> set[str]:
    """`source` is the text from which the OWL API made these facts."""
    numbers = (
        value.value
        for _, predicate, value in facts
        if isinstance(value, Literal) and value.datatype in _FLOATS
        if not predicate.value.startswith(OURS)
    )
    signs = {zero[1] or "" for zero in map(_VALUE.fullmatch, numbers) if zero}
    return signs and signs.union(_QUOTED.findall(source.decode(errors="replace")))
