"""The state of the user's ontology that this process holds, and the one that may follow it."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from epigraph.reasoning.own.asking import NotHeld
from epigraph.reasoning.own.jvm.session import Session

_current: dict[str, Session] = {}
_next: dict[str, Callable[[], Session]] = {}


def expect(key: str, become: Callable[[], Session]) -> None:
    """A state that has passed. Nothing changes until it is asked about: it may not be committed."""
    _next.clear()
    _next[key] = become


def answer(
    key: str, documents: tuple[bytes, bytes] | None, question: str, given: tuple[Any, ...]
) -> Any:
    if key not in _current:
        if key in _next:
            session = _next[key]()
        elif documents:
            session = Session(*documents)
        else:
            return NotHeld
        _current.clear()
        _next.clear()
        _current[key] = session
    return resolve_name(question)(_current[key], *given)
