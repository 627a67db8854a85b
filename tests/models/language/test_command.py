import sys
from contextlib import suppress

import psutil
import pytest

from epigraph.api.errors import Cancelled, ModelUnavailable
from epigraph.models.language.protocol import Prompt, Reply

PROMPT = Prompt("Be brief.", "Grüße; $(date)", max_tokens=7)


def test_prompt_arrives_on_standard_input_as_it_is(open_model):
    assert open_model(command=("cat",))(PROMPT) == Reply("Be brief.\n\nGrüße; $(date)")


def test_arguments_meet_no_shell_and_stay_out_of_the_name(open_model):
    model = open_model(command=("echo", "$HOME;", "*"), model="small")

    assert (model.name, model(PROMPT).text) == ("command:small@echo", "$HOME; *")


def test_script_in_the_workspace_learns_the_length_limit(open_model, tmp_path):
    (tmp_path / "model").write_text('#!/bin/sh\necho "$EPIGRAPH_MAX_TOKENS"')
    (tmp_path / "model").chmod(0o700)

    assert open_model(command=("./model",))(Prompt("", "unread " * 100_000, 7)).text == "7"


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        (("./absent",), "could not be started"),
        (("true",), "printed nothing"),
        (("sh", "-c", "echo half; echo No credit. >&2; exit 3"), r"ended with 3 \(No credit\)"),
        ((sys.executable, "-c", "print('x' * 9_000_000)"), "far more than a reply"),
    ],
)
def test_failure_is_named(open_model, command, fault):
    with pytest.raises(ModelUnavailable, match=fault):
        open_model(command=command)(PROMPT)


def test_slow_command_times_out(open_model):
    with pytest.raises(ModelUnavailable, match=r"within 0\.1 seconds"):
        open_model(command=("sleep", "60"), seconds=0.1)(PROMPT)


def test_giving_up_ends_what_the_command_started(open_model, cancel_when, tmp_path):
    model = open_model(command=("sh", "-c", "sleep 600 & echo $! >new; mv new pid; wait"))
    cancel_when((tmp_path / "pid").exists)

    with pytest.raises(Cancelled):
        model(PROMPT)

    with suppress(psutil.NoSuchProcess):
        sleeper = psutil.Process(int((tmp_path / "pid").read_text()))
        with suppress(psutil.TimeoutExpired):  # Nothing may be there to reap an orphan.
            sleeper.wait(2)
        assert sleeper.status() == psutil.STATUS_ZOMBIE
