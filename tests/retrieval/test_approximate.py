import numpy as np
import pytest

from epigraph.retrieval import approximate
from epigraph.retrieval.approximate import Approximate
from epigraph.retrieval.entries import GLOBAL, text_key
from epigraph.retrieval.vector_set import VectorSet

RANDOM = np.random.default_rng(0)
VECTORS = (RANDOM.normal(size=(2100, 8)) @ RANDOM.normal(size=(8, 64))).astype(np.float32)
VECTORS /= np.linalg.norm(VECTORS, axis=1, keepdims=True)


@pytest.fixture(autouse=True)
def small_threshold(monkeypatch):
    monkeypatch.setattr(approximate, "EXACT_UP_TO", 1000)


def filled(path, numbers=range(2000)):
    vectors = VectorSet(path and Approximate(path))
    for n in numbers:
        vectors.add(str(n), GLOBAL, text_key(str(n)), VECTORS[n])
    vectors.index()
    return vectors


def nearest(vectors, n, scope=GLOBAL):
    return [members[0] for members, _ in vectors.search(VECTORS[n], 10, scope)]


def recall(vectors, exact):
    assert len(vectors.approximate.rows_near(VECTORS[0], 10)) < len(vectors) / 2
    return (
        np.mean([len({*nearest(vectors, n)} & {*nearest(exact, n)}) for n in range(2000, 2100)])
        / 10
    )


def test_it_finds_what_a_scan_finds(tmp_path):
    assert recall(filled(tmp_path / "index"), filled(None)) >= 0.98


def test_changes_show_at_once_and_projects_stay_apart(tmp_path):
    vectors = filled(tmp_path / "index")
    vectors.remove("7")
    vectors.add("new", GLOBAL, text_key("new"), VECTORS[2001])
    vectors.add("private", "project", text_key("private"), VECTORS[2002])

    assert "7" not in nearest(vectors, 7)
    assert nearest(vectors, 2001)[0] == "new"
    assert nearest(vectors, 2002, "project")[0] == "private"
    assert "private" not in nearest(vectors, 2002)


@pytest.mark.parametrize(
    "harm", [lambda data: data, lambda data: data[:5000], lambda _: b"junk" * 99]
)
def test_a_file_that_is_behind_or_damaged_is_made_good(tmp_path, harm):
    filled(path := tmp_path / "index", range(1300))
    path.write_bytes(harm(path.read_bytes()))

    assert recall(filled(path, range(600, 2000)), filled(None, range(600, 2000))) >= 0.98
