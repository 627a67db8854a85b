import json
import shutil
from datetime import timedelta
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode
from support import PERSON, write

from epigraph.claims.memos import Memo, remember
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG
from epigraph.models.shelf import MULTILINGUAL_EMBEDDER
from epigraph.nightshift.forgetting.erasure import forget
from epigraph.nightshift.forgetting.targets import records_at
from epigraph.nightshift.ingest import ingest
from epigraph.retrieval.chrono.ids import ChronoIds
from epigraph.retrieval.chrono.notation import Prefix, prefix_in, written
from epigraph.retrieval.chrono.quantizer import decode, encode, fit
from epigraph.retrieval.entries import GLOBAL, scope_of
from epigraph.retrieval.hits import Reader

WHO = ["cat", "pilot", "judge", "farmer", "robot", "nurse", "whale", "king", "poet", "miner"]
DOES = ["paints", "sells", "eats", "hides", "repairs", "studies", "burns", "counts"]
WHAT = ["boats", "apples", "clocks", "laws", "stars", "shoes", "songs", "rivers"]
SENTENCES = [f"The {who} {does} {what}." for does, what, who in product(DOES, WHAT, WHO)]


def add_records(memory, vault, start, stop):
    lines = (
        json.dumps({"text": text, "time": (now() - timedelta(days=day + 0.5)).isoformat()})
        for day, text in islice(enumerate(SENTENCES), start, stop)
    )
    ingest(memory, PERSON, [write(vault, {f"{start}.jsonl": "\n".join(lines)})])


def chrono_of(memory):
    return ChronoIds(memory.graph, memory.indexes, memory.embedding)


def all_ids(memory, chrono):
    reader = Reader(memory.store)
    iris = memory.indexes.passages.iris()
    return chrono.ids({iri: reader.in_context(reader.node(iri))[EG.time] for iri in iris})


@given(st.integers(1, 200), st.integers(1, 12), st.integers(0, 99))
def test_codes_are_the_same_alone_and_growth_keeps_codewords(count, size, seed):
    vectors = np.random.default_rng(seed).normal(size=(count, 6)).astype(np.float32)
    words = fit(vectors, size)

    assert encode(vectors[-1:], words).tolist() == encode(vectors, words)[-1:].tolist()
    assert np.array_equal(fit(vectors[::2], size + 3, words)[:, :size], words)


def test_the_second_level_describes_what_the_first_left():
    vectors = np.random.default_rng(0).normal(size=(500, 4)).astype(np.float32)
    words = fit(vectors, 16)

    one, two = (
        np.square(vectors - decode(encode(vectors, used), used)).mean()
        for used in (words[:1], words)
    )

    assert two < 0.5 * one < 0.25 * vectors.var()


@given(st.integers(0, 15), st.lists(st.integers(0, 63), max_size=2))
def test_what_is_written_is_read_back(bucket, codes):
    assert prefix_in(written(bucket, codes)) == Prefix(bucket, tuple(codes))


@pytest.mark.parametrize("query", ["t", "t-", "t1-2-3-4", "t-shirt", "t100", "3.12", "t03 cells"])
def test_words_are_no_prefix(query):
    assert prefix_in(query) is None


def test_a_passage_keeps_its_id_as_a_tiny_workspace_grows_and_restarts(open_memory, vault):
    memory, seen, sizes = open_memory(), {}, []
    chrono = chrono_of(memory)
    assert chrono.under("t00", GLOBAL, 10) == []
    for start, stop in [(0, 1), (1, 40), (40, 560), (560, 640)]:
        add_records(memory, vault, start, stop)
        earlier, seen = seen, all_ids(memory, chrono)
        assert earlier.items() < seen.items()
        sizes.append(chrono.codebook().size)

    assert sizes == [1, 5, 64, 64]
    assert len({each[4:] for each in seen.values()}) > 300
    for iri in list(seen)[:20]:
        for prefix in (seen[iri][:3], seen[iri][:6], seen[iri]):
            expected = {other for other in seen if seen[other].startswith(prefix)}
            assert set(chrono.under(prefix, GLOBAL, 1000)) == expected
        assert iri in chrono.under("t" + seen[iri][3:], GLOBAL, 1000)

    memory.close()
    shutil.rmtree(memory.folder / "indexes")
    memory = open_memory()
    chrono = chrono_of(memory)
    assert all_ids(memory, chrono) == seen
    assert chrono.codebook().version == 1


def test_a_refit_or_another_embedder_makes_a_new_version(open_memory, vault):
    memory = open_memory()
    chrono = chrono_of(memory)
    add_records(memory, vault, 0, 4)
    first = chrono.codebook()
    add_records(memory, vault, 4, 40)
    before = all_ids(memory, chrono)

    assert chrono.refit(PERSON).version == 2
    after = all_ids(memory, chrono)
    assert after != before
    assert all(iri in chrono.under(after[iri], GLOBAL, 99) for iri in after)
    assert not memory.store.is_active(first.iri)
    assert chrono_of(open_memory(embedder=MULTILINGUAL_EMBEDDER)).codebook().version == 3
    memory = open_memory()
    assert all_ids(memory, chrono_of(memory)) == after


def test_a_prefix_lists_the_newest_that_the_scope_sees(memory, vault):
    chrono = chrono_of(memory)
    add_records(memory, vault, 0, 3)
    memo = remember(memory, PERSON, Memo("The build uses pnpm.", "app", "app"))["id"]

    found = chrono.under("t00", scope_of("app"), 3)

    texts = [memory.store.value(NamedNode(iri), EG.text) for iri in found[1:]]
    assert (found[0], texts) == (memo, SENTENCES[:2])
    assert memo not in chrono.under("t00", scope_of("other"), 9)
    assert chrono.under("t00", GLOBAL, 9, among={found[2]}) == [found[2]]


def test_a_redated_note_moves_bucket_and_a_forgotten_one_leaves_no_codes(memory, vault):
    chrono = chrono_of(memory)
    ingest(memory, PERSON, [write(vault, {"a.md": "Herons wade in shallow water."})])
    assert len(chrono.under("t00", GLOBAL, 9)) == 1

    write(vault, {"a.md": "---\ndate: 2001-01-01\n---\nHerons wade in shallow water."})
    ingest(memory, PERSON, [vault])
    assert (chrono.under("t00", GLOBAL, 9), len(chrono.under("t14", GLOBAL, 9))) == ([], 1)

    forget(memory, PERSON, records_at(memory.store, vault / "a.md"))
    assert chrono.under("t14", GLOBAL, 9) == list(memory.store.facts(EG.codesOf)) == []

    ingest(memory, PERSON, [vault / "a.md"])
    assert len(chrono.under("t14-00", GLOBAL, 9)) == len(list(memory.store.facts(EG.codesOf))) == 1
