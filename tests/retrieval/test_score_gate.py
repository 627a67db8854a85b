import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PERSON, hits, names, write

from epigraph.nightshift.ingest import ingest
from epigraph.retrieval.ranking.relevance import Relevance
from epigraph.retrieval.ranking.score_gate import ScoreGate
from epigraph.retrieval.search import Options


@pytest.mark.parametrize("mode", ["fast", "hybrid", "adore"])
def test_the_answer_says_when_nothing_is_relevant(memory, example, mode):
    ingest(memory, PERSON, [example])

    def asked(query, **options):
        return memory.searcher.search(query, mode, 10, None, None, Options(**options))

    own = asked("How long can the gateway buffer readings when the uplink is down?")
    foreign = "Which composer wrote the opera about the barber of Seville?"
    assert own.nothing_relevant is False and own.hits[0]["relevance"] > 0.3
    assert 2 <= len(own.hits) < 10
    assert asked(foreign).nothing_relevant is True
    assert [len(asked(foreign, min_results=n).hits) for n in (0, 3, 10)] == [0, 3, 10]


def test_relevance_is_unknown_where_a_model_is_missing(open_memory, vault, tmp_path):
    memory = open_memory(reranker=str(tmp_path / "no-such-model"))
    ingest(memory, PERSON, [write(vault, {"soup.md": "Leek soup freezes well."})])

    answer = memory.searcher.search("operas", "hybrid", 3, None, None)

    assert (answer.nothing_relevant, answer.hits[0]["relevance"]) == (None, None)
    assert "Relevance was not judged" in answer.notes[-1]


def test_a_long_hit_needs_a_better_chance_than_a_short_one():
    scores, chances = np.zeros(4), np.array([0.9, 0.2, 0.02, 0.001])

    kept = [ScoreGate(-1, 1, 10).keep(scores, Relevance(0.9, chances, cost)) for cost in (100, 900)]

    assert kept == [3, 2]


@given(
    st.lists(st.floats(-20, 20), max_size=30),
    st.floats(-3, 3),
    st.integers(0, 12),
    st.integers(1, 12),
)
def test_the_gate_keeps_a_count_between_its_bounds(scores, keep_z, least, most):
    ordered = np.array(sorted(scores, reverse=True))

    kept = ScoreGate(keep_z, least, most).keep(ordered, None)

    assert min(least, most, len(scores)) <= kept <= min(most, len(scores))
    assert kept <= ScoreGate(keep_z - 1, least, most).keep(ordered, None)


def test_a_question_about_a_day_is_answered_by_that_days_note(memory, example):
    ingest(memory, PERSON, [example])

    answer = memory.searcher.search("what happened on 6 February 2025?", "hybrid", 5, None, None)

    assert (names(answer.hits)[0], answer.nothing_relevant) == ("2025-02-06.md", False)


def test_asking_for_more_hits_keeps_the_order_of_the_first(memory, example):
    ingest(memory, PERSON, [example])

    few, many = (hits(memory, "who approves a red alert?", "hybrid", top_k) for top_k in (3, 15))

    assert few == many[:3]
