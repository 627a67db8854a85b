"""One small chat model, behind a real server and as the local back end."""

import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from epigraph.api.errors import Cancelled, ModelUnavailable
from epigraph.api.settings import LanguageModelSettings
from epigraph.models.language.opening import open_language_model
from epigraph.models.language.protocol import Prompt, PromptRefused

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CAPITAL = Prompt("Answer in one short sentence.", "What is the capital of France?", 40)


@contextmanager
def served(log):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    command = [Path(sys.executable).with_name("transformers"), "serve", MODEL, "--dtype=float32"]
    command += ["--device=cpu", f"--host={address[0]}", f"--port={address[1]}"]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 600
            while not listens(address):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://{address[0]}:{address[1]}/v1"
        finally:
            server.kill()


def listens(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def model_processes():
    children = (c for c in psutil.Process().children() if c.status() != psutil.STATUS_ZOMBIE)
    return [
        child for child in children if "epigraph.models.language.local_child" in child.cmdline()
    ]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, torch's threads spend their time waiting for each other."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with served(folder / "log") as url:
        yield open_language_model(LanguageModelSettings(url=url, model=MODEL), folder)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    with closing(open_language_model(LanguageModelSettings(local=MODEL), folder)) as model:
        yield model


@pytest.fixture(params=["endpoint", "local"])
def model(request):
    return request.getfixturevalue(request.param)


def test_question_is_answered_and_tokens_are_counted(model):
    reply = model(CAPITAL)

    assert (reply.text, reply.cut_off) == ("The capital of France is Paris.", False)
    assert (reply.prompt_tokens, reply.reply_tokens) == (27, 8)


def test_reply_that_meets_the_limit_is_marked_as_cut_off(model):
    reply = model(Prompt(CAPITAL.system, CAPITAL.user, max_tokens=3))

    assert (reply.text, reply.cut_off) == ("The capital of", True)


def test_prompt_beyond_the_window_is_refused_and_the_model_stays_loaded(local):
    with pytest.raises(PromptRefused, match="the model reads 8192"):
        local(Prompt("", "word " * 9000))

    assert len(model_processes()) == 1


def test_cancel_kills_the_model_and_the_next_call_gets_its_own_reply(local, cancel_when):
    local(Prompt("", "Hello.", max_tokens=1))
    cancel_when(lambda: True)

    with pytest.raises(Cancelled):
        local(Prompt("", "Tell a long story. " * 400, max_tokens=2000))

    assert model_processes() == []
    cancel_when(lambda: False)
    assert local(CAPITAL).text == "The capital of France is Paris."


def test_folder_that_is_not_there_is_named(open_model):
    with pytest.raises(ModelUnavailable, match="there is no such folder"):
        open_model(local="./models/absent")(CAPITAL)


def test_the_edge_itself_imports_no_torch():
    check = "import sys, epigraph.models.language.opening; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
