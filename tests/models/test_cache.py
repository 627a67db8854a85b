"""Exports made by a real child process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from epigraph.api.errors import ModelUnavailable
from epigraph.models.embedder import Embedder
from epigraph.models.nli import Nli
from epigraph.models.reranker import Reranker


@pytest.fixture(autouse=True)
def empty_caches(monkeypatch, tmp_path):
    monkeypatch.setenv("EPIGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "huggingface"))


@pytest.fixture
def hub_without_models(monkeypatch):
    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        yield
        server.shutdown()


def test_two_exports_at_once_share_one_result_and_print_nothing(tiny_bert, tmp_path, capfd):
    folder = str(tiny_bert())
    announced = []
    capfd.readouterr()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: Embedder(folder, announced.append), range(2))

    assert len(announced) == 2
    assert first.identity == second.identity
    assert first.embed_query("a cat") @ second.embed_query("a cat") == pytest.approx(1)
    assert len(list(tmp_path.glob("cache/models/*/*"))) == 1
    assert tuple(capfd.readouterr()) == ("", "")


def test_model_that_the_hub_lacks_is_named_with_the_remedy(hub_without_models):
    with pytest.raises(ModelUnavailable) as error:
        Reranker("nobody/nothing", print)

    assert str(error.value) == (
        "The reranker model nobody/nothing is not available: there is no such folder, and the "
        "model hub answered 404 (a name there has the form owner/model). To use a model that you "
        'have in a folder, put reranker = "/path/to/folder" in the workspace\'s settings.toml.'
    )


def test_being_offline_is_given_as_the_cause(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    with pytest.raises(ModelUnavailable, match=r"some/model .* could not be reached.*nli = "):
        Nli("some/model", print)


def test_missing_folder_is_not_taken_for_a_hub_name(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"there is no such folder\. To use"):
        Embedder(str(tmp_path / "missing"), print)
