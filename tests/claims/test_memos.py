from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from pyoxigraph import NamedNode
from support import PERSON, findings, hits, shift, write

from epigraph.api.errors import UsageError
from epigraph.claims.memos import Memo, remember
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.ingest import ingest

LIMIT = "The API limit is {} requests per minute."


def tell(memory, text, project=None, **more):
    return remember(memory, PERSON, Memo(text, project, project, **more))


def test_remember_says_at_once_what_it_conflicts_with_and_repeats(memory, vault):
    shift(memory, write(vault, {"api.md": LIMIT.format(100)}))

    conflicting, repeating = tell(memory, LIMIT.format(500)), tell(memory, LIMIT.format(100))

    assert [(hit["text"], hit["line"]) for hit in conflicting["conflicts"]] == [
        (LIMIT.format(100), 1)
    ]
    assert conflicting["repeats"] == []
    assert [hit["source"] for hit in repeating["repeats"]] == [str(vault / "api.md")]
    assert len(findings(memory)) == 1
    assert hits(memory, "500 requests")[0]["id"] == conflicting["id"]


def test_projects_see_themselves_and_what_is_global(memory):
    tell(memory, LIMIT.format(100), "one")
    other = tell(memory, LIMIT.format(500), "two")
    assert other["conflicts"] == []
    assert [hit["id"] for hit in hits(memory, "API limit", project="two")] == [other["id"]]
    assert hits(memory, "API limit") == []

    tell(memory, LIMIT.format(900))
    shift(memory, write(memory.folder.parent / "empty", {"a.md": "Hello."}))

    assert [len(findings(memory, project)) for project in (None, "one", "two")] == [0, 1, 1]
    assert not any("500" in note.read_text() for note in memory.folder.rglob("*.md"))


def test_two_callers_at_once_hear_of_each_other(memory):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda n: tell(memory, LIMIT.format(n)), (100, 500)))

    assert sorted(len(result["conflicts"]) for result in results) == [0, 1]


def test_what_could_not_be_compared_is_said(memory, vault):
    ingest(memory, PERSON, [write(vault, {"api.md": LIMIT.format(100)})])

    assert "Files ingested since the last shift" in tell(memory, LIMIT.format(500))["unchecked"][0]
    assert shift(memory, vault)["contradictions"] == 1


def test_a_claim_carries_when_it_held_and_as_of_finds_it(memory):
    memo = tell(memory, "From 2015 to 2018 the office was in Leeds.")["id"]

    assert memory.store.value(NamedNode(memo), EG.heldFrom).year == 2015
    found = [
        hits(memory, "office", as_of=datetime(year, 6, 1, tzinfo=UTC)) for year in (2014, 2016)
    ]
    assert [len(each) for each in found] == [0, 1]


@pytest.mark.parametrize("text", [" \n\x00", "word " * 3000])
def test_an_empty_or_endless_memo_is_refused(memory, text):
    with pytest.raises(UsageError):
        tell(memory, text)
    assert memory.graph.revision == 0
