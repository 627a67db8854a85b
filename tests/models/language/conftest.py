from contextlib import ExitStack, closing

import pytest

from epigraph.api import progress
from epigraph.api.errors import Cancelled
from epigraph.api.settings import LanguageModelSettings
from epigraph.models.language.opening import open_language_model


@pytest.fixture
def open_model(tmp_path):
    with ExitStack() as opened:
        yield lambda **settings: opened.enter_context(
            closing(open_language_model(LanguageModelSettings(**settings), tmp_path))
        )


@pytest.fixture
def cancel_when():
    """Cancels the test's job at its first report after the condition has come to hold."""

    def arm(condition):
        def hear(doing, done, total):
            if condition():
                raise Cancelled

        progress.listener.set(hear)

    yield arm
    progress.listener.set(None)
