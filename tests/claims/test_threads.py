import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from epigraph.claims.threads.grouping import Group, grow_groups
from epigraph.claims.threads.naming import name_for


def groups_of(vectors, links, cohesion):
    return grow_groups(links, lambda item: Group(vectors[item], 1, [item]), cohesion)


def test_a_chain_that_drifts_is_not_one_group():
    angles = np.linspace(0, np.pi, 30)
    vectors = np.stack([np.cos(angles), np.sin(angles)], axis=1)

    groups = groups_of(vectors, [(0.99, n, n + 1) for n in range(29)], cohesion=0.8)

    assert len(groups) >= 3


@given(st.integers(0, 10**6), st.lists(st.tuples(st.floats(0, 1), *[st.integers(0, 11)] * 2)))
def test_each_linked_item_is_in_exactly_one_group(seed, links):
    vectors = np.random.default_rng(seed).random((12, 3))

    groups = groups_of(vectors, links, cohesion=0.7)

    assert sorted(i for g in groups for i in g.joined) == sorted(
        {i for _, *ends in links for i in ends}
    )
    assert all(np.allclose(g.total, vectors[g.joined].sum(axis=0)) for g in groups)


def test_two_stored_threads_never_merge():
    stored = {item: Group(np.ones(2), 1, [], f"thread {item}") for item in "ab"}

    assert grow_groups([(1.0, "a", "b")], stored.get, 0.1) == []


def test_a_name_that_is_taken_gains_a_phrase():
    statements = ["The heat pump warms the loft.", "The heat pump is in the loft."]

    assert name_for(statements, [], lambda word: 1.0, {"heat pump"}) == "Heat pump and loft"


def test_chinese_threads_get_a_name():
    assert name_for(["数据库每天备份。", "我们迁移数据库。"], [], lambda word: 1.0).startswith(
        "数据库"
    )
