"""The calling agent as the model: it is handed each prompt with a ticket, and tells the answer."""

import math
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass

from epigraph.api.errors import ModelUnavailable, UsageError
from epigraph.models.language.protocol import Prompt, Reply
from epigraph.models.language.waiting import wait_until

_WAITING = "Waiting for the caller's answer"


@dataclass(frozen=True, slots=True)
class Question:
    ticket: str
    system: str
    user: str


class AskTell:
    """A call blocks its thread until another thread tells the answer. One question at a time.

    `on_ask` runs in the asking thread once the question is pending, and may itself call `tell`.
    """

    def __init__(
        self,
        agent: str,
        seconds: float = 600,
        on_ask: Callable[[Question], None] = lambda question: None,
    ) -> None:
        self.name = f"ask-tell:{agent}"
        self._seconds = seconds
        self._on_ask = on_ask
        self._turn = threading.Lock()
        self._state = threading.Lock()
        self._told = threading.Event()
        self._question: Question | None = None
        self._answer = ""

    def __call__(self, prompt: Prompt) -> Reply:
        question = Question(secrets.token_hex(8), prompt.system, prompt.user)
        wait_until(lambda tick: self._turn.acquire(timeout=tick), math.inf, _WAITING)
        try:
            self._told.clear()
            self._question = question
            self._on_ask(question)
            wait_until(self._told.wait, self._seconds, _WAITING)
            return Reply(self._answer)
        except TimeoutError:
            raise ModelUnavailable(
                f"The language model {self.name} left a question unanswered for "
                f"{self._seconds:g} seconds. Start the work again, and answer each ticket."
            ) from None
        finally:
            with self._state:
                self._question = None
            self._turn.release()

    def pending(self) -> Question | None:
        return self._question

    def tell(self, ticket: str, answer: str) -> None:
        """Answer the pending question; a ticket that is wrong, used or expired changes nothing."""
        with self._state:
            if self._question is None or self._question.ticket != ticket:
                raise UsageError(
                    "No question is waiting under that ticket: it was answered, or has expired. "
                    "Ask the job for its current question."
                )
            self._question, self._answer = None, answer
            self._told.set()
