"""How long work reports on itself, and learns that it was cancelled."""

from collections.abc import Callable
from contextvars import ContextVar

Listener = Callable[[str, int, int], None]

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(doing: str, done: int = 0, total: int = 0) -> None:
    """Say what is going on. Raises Cancelled, so call it only where stopping is safe."""
    if tell := listener.get():
        tell(doing, done, total)
