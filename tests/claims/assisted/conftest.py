import json

import pytest

from epigraph.models.language.protocol import Reply


class StandIn:
    """A model that gives one answer: text, a reply, an error, or a value to write as JSON."""

    name = "stand-in"

    def __init__(self, answer):
        self.answer = json.dumps(answer) if isinstance(answer, dict) else answer
        self.prompts = []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer if isinstance(self.answer, Reply) else Reply(self.answer)


@pytest.fixture
def answering():
    return StandIn
