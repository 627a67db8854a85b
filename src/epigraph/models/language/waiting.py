"""Waits for a model in a way that a deadline or a cancelled job can end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from epigraph.api import progress
from epigraph.api.errors import Cancelled

WAITING = "Waiting for the language model"
_TICK_SECONDS = 0.25

Result = TypeVar("Result")


def wait_until(ready: Callable[[float], object], seconds: float, doing: str = WAITING) -> None:
    """Call `ready`, which may block for the time it is given, until it answers true.

    Raises `TimeoutError` after `seconds`, and `Cancelled` if the job is.
    """
    deadline = time.monotonic() + seconds
    while not ready(max(0, min(_TICK_SECONDS, deadline - time.monotonic()))):
        if time.monotonic() >= deadline:
            raise TimeoutError
        progress.report(doing)


def wait_for(work: Callable[[], Result], seconds: float, doing: str = WAITING) -> Result:
    """Run blocking work in a thread. Once nobody waits, its next `progress.report` ends it."""
    outcome: Future[Result] = Future()
    abandoned = threading.Event()

    def stop_if_abandoned(_doing: str, _done: int, _total: int) -> None:
        if abandoned.is_set():
            raise Cancelled

    def run() -> None:
        progress.listener.set(stop_if_abandoned)
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    # A pool's thread would keep the service from exiting while an endpoint hangs.
    threading.Thread(target=run, daemon=True).start()
    try:
        wait_until(lambda tick: wait([outcome], tick).done, seconds, doing)
    finally:
        abandoned.set()
    return outcome.result()
