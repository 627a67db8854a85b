import json
from dataclasses import replace

import pytest

from epigraph.claims.assisted.judging import review
from epigraph.claims.detector.pairs import Judgement, Pair, Side

SHORT = Side("It is 3 m tall.", "The mast is 3 m tall.", "Mill Lane", "Mast")
TALL = Side("The mast is 12 m tall.", "The mast is 12 m tall.", "Survey")
PAIR = Pair(SHORT, TALL, cosine=0.9)
FOUND = Judgement("contradiction", 0.8, "The numbers differ.")
CONFIRMED = '{"reason": "The heights\\ndiffer.", "conflict": true}'


@pytest.mark.parametrize("found", [FOUND, replace(FOUND, verdict="update")])
@pytest.mark.parametrize(
    "answer",
    [
        CONFIRMED,
        f"Here it is:\n```json\n{CONFIRMED}\n```",
        f'<think>{{"reason": "Hm.", "conflict": false}}</think>{CONFIRMED}',
    ],
)
def test_confirming_changes_only_the_reason(answering, found, answer):
    assert review(PAIR, found, answering(answer)) == replace(found, reason="The heights differ.")


def test_rejecting_ends_the_finding(answering):
    model = answering({"reason": "These are two masts.", "conflict": False})

    assert review(PAIR, FOUND, model) == Judgement("none", 0.0, "These are two masts.")


@pytest.mark.parametrize(
    "answer",
    [
        "Yes.",
        {"reason": "Hm."},
        {"reason": "Hm.", "conflict": "perhaps"},
        {"reason": " ", "conflict": True},
        {"reason": "long " * 100, "conflict": True},
        f'{CONFIRMED} {{"reason": "Or not.", "conflict": false}}',
    ],
)
def test_unusable_reply_gives_none(answering, answer):
    assert review(PAIR, FOUND, answering(answer)) is None


def test_model_cannot_raise_a_finding(answering):
    model, cleared = answering(CONFIRMED), Judgement("none", 0.1, "They agree.")

    assert (review(PAIR, cleared, model), model.prompts) == (cleared, [])


def test_model_sees_both_claims_in_their_setting_whichever_comes_first(answering):
    model = answering(CONFIRMED)

    review(PAIR, FOUND, model)
    review(Pair(TALL, SHORT, cosine=0.9), FOUND, model)

    assert model.prompts[0] == model.prompts[1]
    assert json.loads(model.prompts[0].user)["claims"] == [
        {"title": "Survey", "text": TALL.text},
        {"title": "Mill Lane", "heading": "Mast", "text": SHORT.text, "meaning": SHORT.statement},
    ]
