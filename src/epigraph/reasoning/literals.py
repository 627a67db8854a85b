"""The literals that the gate's shortcuts understand. Any other goes to pySHACL and HermiT."""

import re
from datetime import datetime

from pyoxigraph import Literal

from epigraph.kg.terms import NOT_XML
from epigraph.kg.vocabulary import XSD

_FORMS = {
    XSD.integer: re.compile(r"-?[0-9]{1,18}"),
    XSD.double: re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?"),
    XSD.boolean: re.compile("true|false"),
    XSD.dateTime: re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}T([0-9]{2}:){2}[0-9]{2}(\.[0-9]{1,3})?Z"),
}

STAND_INS = {
    XSD.string: Literal("text"),
    XSD.integer: Literal(1),
    XSD.double: Literal(1.0),
    XSD.boolean: Literal(True),
    XSD.dateTime: Literal("2000-01-01T00:00:00Z", datatype=XSD.dateTime),
}


def is_regular(literal: Literal) -> bool:
    """Whether this is, beyond doubt, a value of one of the five datatypes that we write.

    >>> [is_regular(Literal(text, datatype=XSD.integer)) for text in ("7", "seven")]
    [True, False]
    """
    datatype = literal.datatype
    if datatype == XSD.string:
        return not NOT_XML.search(literal.value)
    if datatype not in _FORMS or not _FORMS[datatype].fullmatch(literal.value):
        return False
    if datatype == XSD.dateTime:
        try:
            datetime.fromisoformat(literal.value)
        except ValueError:
            return False
    return True
