import pytest

from epigraph.api.errors import ModelUnavailable
from epigraph.models.language.budget import Budgeted, BudgetSpent
from epigraph.models.language.protocol import Prompt, Reply

PROMPT = Prompt("", "Hello?")


def test_calls_stop_at_the_budget_and_tokens_are_counted():
    def counting(prompt):
        return Reply("Hi.", prompt_tokens=9, reply_tokens=2)

    counting.name = "counting"
    model = Budgeted(counting, max_calls=2)

    assert [model(PROMPT).text, model(PROMPT).text] == ["Hi.", "Hi."]
    with pytest.raises(BudgetSpent, match="its 2 calls"):
        model(PROMPT)
    assert (model.name, model.calls, model.tokens) == ("counting", 2, 22)


def test_failed_call_is_counted(open_model):
    model = Budgeted(open_model(command=("false",)), max_calls=1)

    with pytest.raises(ModelUnavailable):
        model(PROMPT)
    with pytest.raises(BudgetSpent):
        model(PROMPT)
