"""The turn that ingests and shifts take, since they plan a change from many reads."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from epigraph.api.progress import report


class Pipeline:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: set[int] = set()
        self._holder: int | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """Wait, and stay cancellable, until the turn is this thread's."""
        self._take()
        try:
            yield
        finally:
            self._give_up()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Give up the turn during something slow. What was read before may then be stale."""
        self._give_up()
        try:
            yield
        finally:
            self._take()

    def make_way(self) -> bool:
        """Let those who wait go first, and say whether there were any."""
        ahead = set(self._waiting)
        if ahead:
            with self.released():
                while ahead & set(self._waiting):
                    time.sleep(0.005)
        return bool(ahead)

    def _take(self) -> None:
        self._waiting.add(me := threading.get_ident())
        try:
            while not self._lock.acquire(timeout=0.2):
                report("Waiting for another job")
            self._holder = me
        finally:
            self._waiting.discard(me)

    def _give_up(self) -> None:
        if self._holder == threading.get_ident():  # A cancelled wait leaves it with nothing.
            self._holder = None
            self._lock.release()
