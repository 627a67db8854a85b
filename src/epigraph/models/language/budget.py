"""Bounds what one job may ask of a model, and counts what it did."""

import threading

from epigraph.api.errors import EpigraphError
from epigraph.models.language.failures import SETTINGS
from epigraph.models.language.protocol import LanguageModel, Prompt, Reply


class BudgetSpent(EpigraphError):
    """The job has made all the calls that it may. Nothing is wrong with the model."""


class Budgeted:
    """Make one for each job. A call that fails counts too, since it may have been paid for."""

    def __init__(self, model: LanguageModel, max_calls: int) -> None:
        self.name = model.name
        self.max_calls = max_calls
        self.calls = 0
        self.tokens = 0  # of prompts and replies, where the back end counts them
        self._model = model
        self._counting = threading.Lock()

    def __call__(self, prompt: Prompt) -> Reply:
        with self._counting:
            if self.calls >= self.max_calls:
                raise BudgetSpent(
                    f"This job has used its {self.max_calls} calls to the language model. "
                    f"Run it again, or raise `max_calls` {SETTINGS}."
                )
            self.calls += 1
        reply = self._model(prompt)
        with self._counting:
            self.tokens += (reply.prompt_tokens or 0) + (reply.reply_tokens or 0)
        return reply
