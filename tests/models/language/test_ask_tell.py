from concurrent.futures import ThreadPoolExecutor
from queue import Queue

import pytest

from epigraph.api.errors import Cancelled, ModelUnavailable, UsageError
from epigraph.models.language.ask_tell import AskTell
from epigraph.models.language.protocol import Prompt, Reply

PROMPT = Prompt("Be brief.", "Hello?")


def test_call_waits_for_the_answer_to_its_own_ticket():
    asked = Queue()
    model = AskTell("editor", seconds=30, on_ask=asked.put)

    with ThreadPoolExecutor() as pool:
        reply = pool.submit(model, PROMPT)
        question = asked.get(timeout=30)
        assert (question.system, question.user) == ("Be brief.", "Hello?")
        with pytest.raises(UsageError, match="under that ticket"):
            model.tell("another", "Wrong.")
        assert model.pending() == question

        model.tell(question.ticket, "Hi.")

        assert model.pending() is None
        with pytest.raises(UsageError, match="under that ticket"):
            model.tell(question.ticket, "Twice.")
    assert (model.name, reply.result()) == ("ask-tell:editor", Reply("Hi."))


def test_calls_from_several_threads_each_get_their_own_answer():
    asked = Queue()
    model = AskTell("editor", seconds=30, on_ask=asked.put)

    with ThreadPoolExecutor() as pool:
        replies = pool.map(model, [Prompt("", letter) for letter in "abc"])
        for _ in range(3):
            question = asked.get(timeout=30)
            model.tell(question.ticket, question.user.upper())

    assert [reply.text for reply in replies] == ["A", "B", "C"]


def test_unanswered_question_expires_with_its_ticket():
    asked = []
    model = AskTell("editor", seconds=0.01, on_ask=asked.append)

    with pytest.raises(ModelUnavailable, match="unanswered"):
        model(PROMPT)
    with pytest.raises(UsageError, match="expired"):
        model.tell(asked[0].ticket, "Late.")


def test_cancel_withdraws_the_question(cancel_when):
    model = AskTell("editor")
    cancel_when(model.pending)

    with pytest.raises(Cancelled):
        model(PROMPT)
    assert model.pending() is None
