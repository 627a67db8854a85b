from datetime import timedelta

import pytest
from pyoxigraph import NamedNode
from support import PERSON, contents, write

from epigraph.api.errors import Refused, UsageError
from epigraph.kg.change import Change
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG
from epigraph.recommendation import feedback
from epigraph.retrieval import search_log

NOTES = {
    "heron.md": "Herons wade in the shallows of the Zugzwang marsh.",
    "otter.md": "Otters swim after fish.",
    "tax.md": "The tax return is due in April.",
}


@pytest.fixture
def person(client, vault):
    client.ingest([write(vault, NOTES)])
    return client


def standing(client):
    client.memory.search_log.flush()
    return [(row["useful"], row["query"]) for row in client.memory.store.select("feedback")]


def unread(client):
    answer = client.recommend()
    return answer["basis"], {hit["title"] for hit in answer["hits"]}


def test_a_mark_keeps_its_query_and_rank_past_the_retention(person, monkeypatch):
    search = person.search("wading birds", mode="fast")
    (mark,) = person.feedback([search["hits"][0]["id"]])["marks"]

    monkeypatch.setattr(search_log, "now", lambda: now() + timedelta(days=400))
    search_log.SearchLog(person.memory.graph)._sweep(sweep := Change(EG.Marking, PERSON))
    person.memory.graph.commit(sweep, "search")

    store = person.memory.store
    assert (mark["query"], standing(person)) == ("wading birds", [(True, "wading birds")])
    assert not store.describe(NamedNode(search["id"]))
    assert [rank.value for _, _, rank in store.facts(EG.rank)] == ["1"]


def test_a_hit_of_an_adore_search_can_be_marked(person):
    person.search("wading birds", mode="adore")

    assert person.feedback(["heron.md"])["marks"][0]["query"] == "wading birds"


def test_a_mark_is_tied_only_to_the_callers_recent_search_in_words(person, monkeypatch):
    def query(**options):
        return person.feedback(["otter.md"], **options)["marks"][0]["query"]

    theirs = person.as_agent("helper").search("otters", mode="fast")["id"]
    person.recommend("heron.md")
    assert query() is None
    assert query(search=theirs) == "otters"
    person.recommend("swimming")
    assert query() == "swimming"
    monkeypatch.setattr(feedback, "SEARCH_IS_RECENT", timedelta(0))
    assert query() is None
    with pytest.raises(UsageError, match="no kept search"):
        query(search="urn:epigraph:activity:0")


def test_a_later_mark_replaces_ones_own_and_an_agent_cannot_overrule(person):
    agent = person.as_agent("helper")
    person.feedback(["heron.md"], not_useful=True)
    person.feedback(["heron.md"])
    agent.feedback(["heron.md"], not_useful=True)

    assert standing(person) == [(True, None), (False, None)]
    assert unread(person) == ("history", {"otter", "tax"})
    assert agent.feedback(["heron.md"], undo=True)["withdrawn"] == 1
    assert standing(person) == [(True, None)]


def test_one_bad_name_marks_nothing(person):
    with pytest.raises(UsageError, match=r"nothing.md"):
        person.feedback(["heron.md", "nothing.md"])

    assert standing(person) == []


def test_the_history_follows_a_note_that_is_renamed_or_edited(person, vault):
    person.feedback(["heron.md", "otter.md"])
    (vault / "heron.md").rename(vault / "egret.md")
    person.ingest([write(vault, {"otter.md": "Otters hunt at dusk."})])

    assert unread(person) == ("history", {"tax"})
    assert person.feedback(["egret.md", "otter.md"], undo=True)["withdrawn"] == 2


def test_forgetting_takes_the_marks_on_a_note_and_those_whose_query_quotes_it(person):
    person.feedback(["tax.md"])
    for query, note in (("marsh Zugzwang", "heron.md"), ("the Zugzwang marsh", "otter.md")):
        person.recommend(query)
        assert person.feedback([note])["marks"][0]["query"] == query

    person.forget("heron.md", yes=True)

    assert standing(person) == [(True, None)]
    assert not any(b"zugzwang" in data.lower() for data in contents(person.memory.folder).values())
    assert unread(person) == ("history", {"otter"})


def test_feedback_cannot_be_altered(person):
    change = Change(EG.Marking, PERSON)
    change.replace(NamedNode(person.feedback(["tax.md"])["marks"][0]["id"]), {EG.useful: False})

    with pytest.raises(Refused, match="Feedback never changes"):
        person.memory.graph.commit(change)
