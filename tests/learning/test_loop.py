import json
from dataclasses import replace

from review_support import contents, desk, reviewer
from support import PERSON

from epigraph.evaluation.traces.storing import TraceWriter
from epigraph.evaluation.traces.trace import Trace
from epigraph.learning.loop import Learner
from epigraph.models.language.protocol import Reply
from epigraph.nightshift.forgetting.erasure import forget

FIXED = Trace("1", "Run the tests", "pytest", False, error="not found", correction="uv run pytest")


def learn(memory, *traces, model=None):
    iris = TraceWriter(memory.graph, PERSON, lambda _: None).write(traces)
    return Learner(reviewer(memory, replays=False), model).learn(None), iris


def test_a_slip_is_noise_until_it_recurs_and_what_was_rejected_stays_away(memory):
    once, _ = learn(memory, FIXED)
    assert (once["gaps"], once["faint"], once["reviews"]) == (0, 1, [])

    learn(memory, replace(FIXED, id="2", task="Check that the tests pass"))
    (line,) = learn(memory, replace(FIXED, id="3"))[0]["reviews"]
    shown = desk(memory).show(line["id"])
    assert "+Run `uv run pytest`, not `pytest`." in shown["diff"]
    assert (shown["verdict"], shown["gap"]["repeated_failures"]) == ("needs_person", 1)

    desk(memory).reject(line["id"], None)
    assert learn(memory)[0]["reviews"] == []


def test_a_model_drafts_if_it_can_and_forgetting_takes_the_lesson(memory):
    drafted = {"name": "Tests", "description": "Testing.", "type": "skill", "content": "Use zebra."}
    answers = iter([json.dumps(drafted), "I would rather not."])

    def model(_):
        return Reply(next(answers))

    _, (trace,) = learn(
        memory, replace(FIXED, error=None, correction="No, use zebra."), model=model
    )
    desk(memory).approve("tests")
    assert contents(memory) == ["Use zebra."]
    other = Trace("9", "Format the code", "Ran black.", False, correction="No, use ruff.")
    assert learn(memory, other, model=model)[0]["reviews"][0]["name"] == "use-ruff"

    forget(memory, PERSON, [trace])
    assert not [fact for fact in memory.store.facts() if "zebra" in fact[2].value.lower()]
