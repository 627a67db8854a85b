"""Manchester syntax that uses names which it does not declare. Its parser needs each one's kind."""

import re
from typing import Any

from epigraph.ontologies.jvm.converting import Parsed, parse, written
from epigraph.ontologies.syntaxes import Syntax
from epigraph.reasoning.hermit.owlapi import iri, load, owl

_KINDS = ("Class", "ObjectProperty", "DataProperty", "Individual", "AnnotationProperty")
_PREFIX = re.compile(r"Prefix:\s*([\w.-]*):\s*<([^>]*)>")
_NAME = re.compile(r"<[^>]*>|([\w.-]*:)?\w[\w.-]*")
# The syntax has these for XML Schema's datatypes, but the parser does not.
_DATATYPE_WORDS = ("integer", "decimal", "float", "string")
_VERBATIM = r'"(?:[^"\\]|\\.)*"|<[^>\s]*>|#.*'
_MOST_GUESSES = 20


def to_ntriples(data: bytes, base: str, imported: bytes) -> tuple[bytes, str | None, list[str]]:
    """The triples or the fault, and the names whose kind was told from their use alone."""
    text = data.decode()
    text += "".join(_frames_from(load(imported), text))
    parsed, guessed = _parse(text, base), list[str]()
    while (name := _unknown_name(parsed)) and len(guessed) < _MOST_GUESSES:
        trials = {each: _parse(each, base) for each in _readings(text, name, _cause(parsed))}
        best = max(trials, key=lambda each: _reach(trials[each]), default=None)
        if best is None or _reach(trials[best]) <= _reach(parsed):
            break
        text, parsed = best, trials[best]
        guessed += [] if name in _DATATYPE_WORDS else [name]
    return *written(parsed), guessed


def _readings(text: str, name: str, cause: Any) -> list[str]:
    """The text with the name declared, in each way that the parser could take at that point."""
    if name in _DATATYPE_WORDS and cause.isDatatypeNameExpected():
        word = re.compile(rf"{_VERBATIM}|(?<![\w:.-])({name})(?![\w:.-])")
        return [word.sub(lambda found: f"xsd:{name}" if found[1] else found[0], text)]
    return [f"{text}\n{k}: {name}" for k in _KINDS if getattr(cause, f"is{k}NameExpected")()]


def _frames_from(imported: Any, text: str) -> list[str]:
    prefixes = dict(_PREFIX.findall(text))
    tokens = owl("owlapi.manchestersyntax.parser.ManchesterOWLSyntaxTokenizer")(text).tokenize()
    frames = []
    for name in filter(_NAME.fullmatch, sorted({str(each.getToken()) for each in tokens})):
        prefix, _, local = name.rpartition(":")
        full = name[1:-1] if name.startswith("<") else prefixes.get(prefix, "") + local
        kinds = (
            each.getEntityType().getName() for each in imported.getEntitiesInSignature(iri(full))
        )
        frames += [f"\n{str(kind).removeprefix('Named')}: {name}" for kind in kinds]
    return frames


def _parse(text: str, base: str) -> Parsed:
    return parse(text.encode(), Syntax.MANCHESTER, base)


def _cause(parsed: Parsed) -> Any:
    """The parser's own exception, which knows what it expected."""
    cause = parsed.fault
    while cause is not None and not hasattr(cause, "getCurrentToken"):
        cause = cause.getCause()
    return cause


def _unknown_name(parsed: Parsed) -> str | None:
    token = str(cause.getCurrentToken()) if (cause := _cause(parsed)) else ""
    return token if _NAME.fullmatch(token) else None


def _reach(parsed: Parsed) -> float:
    """How far the parser came."""
    if not parsed.fault:
        return float("inf")
    return float(cause.getStartPos()) if (cause := _cause(parsed)) else -1
