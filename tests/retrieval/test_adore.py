import json

import pytest
from support import PERSON, contents, names, write

from epigraph.api.errors import ModelUnavailable
from epigraph.kg.change import Change
from epigraph.kg.vocabulary import EG, RDF
from epigraph.models.language.protocol import Reply
from epigraph.nightshift.forgetting import erasure, targets
from epigraph.nightshift.ingest import ingest
from epigraph.retrieval.adore.stopping import Stopper
from epigraph.retrieval.search import Options

QUESTION = "In which town does the supplier of the Mill Lane pressure sensor have its office?"
NOTES = {
    "a.md": "The supplier of the Mill Lane pressure sensor is Vantrex.",
    "b.md": "Vantrex has been based in Ludlow since it began.",
    **{
        f"town {n}.md": f"The {what} has its office in the town of {town}."
        for n, (what, town) in enumerate(
            (what, town)
            for what in ("council", "water board", "insurer", "printer")
            for town in ("Leeds", "York", "Bath", "Hull", "Ely")
        )
    },
}


class Scripted:
    name = "scripted"

    def __init__(self, reply):
        self._reply = reply

    def __call__(self, prompt):
        return Reply(self._reply(json.loads(prompt.user)))


@pytest.fixture
def filled(memory, vault):
    ingest(memory, PERSON, [write(vault, NOTES)])
    return memory


def search(memory, mode="adore", **options):
    return memory.searcher.search(QUESTION, mode, 5, None, None, Options(min_results=5, **options))


def test_a_second_hop_is_found_that_one_search_misses(filled):
    answer = search(filled)

    assert "b.md" not in names(search(filled, "hybrid").hits)
    assert {"a.md", "b.md"} <= set(names(answer.hits))
    assert "b.md" in names(filled.searcher.search(QUESTION, "adore", 10, None, None).hits)
    assert "Vantrex" in answer.rounds[1]["added"][0]


def test_rounds_and_grades_are_triples_and_go_with_what_is_forgotten(filled, vault):
    answer, change, store = search(filled), Change(EG.Search, PERSON), filled.store
    filled.search_log.record(change, QUESTION, "adore", None, answer)
    filled.search_log.flush()

    rows = store.select("rounds_of_search", search=change.activity)
    assert {(row["number"], row["found"].value, row["grade"]) for row in rows} == {
        (number, *graded)
        for number, each in enumerate(answer.rounds, 1)
        for graded in each["grades"].items()
    }
    assert store.value(change.activity, EG.stoppedBy) == answer.stopped

    for note in ("a.md", "b.md"):
        erasure.forget(filled, PERSON, targets.records_at(store, vault / note))
    assert store.subjects(RDF.type, EG.SearchRound) == []
    assert not any(b"Vantrex" in data for data in contents(filled.folder).values())


def test_a_language_model_reformulates_and_grades(filled):
    def reply(material):
        if "found" in material:
            return '{"passages": ["Vantrex is based in"]}'
        grades = [3 * ("Vantrex" in text) for text in material["passages"]]
        return json.dumps({"grades": grades, "answer": "Ludlow" if sum(grades) == 6 else None})

    answer = search(filled, model=Scripted(reply))

    assert sorted(names(answer.hits[:2])) == ["a.md", "b.md"]
    assert [each["added"] for each in answer.rounds] == [[], *[["Vantrex is based in"]] * 2]
    assert (answer.stopped, answer.rounds[0]["graded_by"]) == ("answer_repeat", "scripted")


def refuse(_):
    raise ModelUnavailable("It is down.")


@pytest.mark.parametrize("reply", [refuse, lambda _: "Sure!", lambda _: '{"grades": [3]}'])
def test_a_model_that_fails_is_stood_in_for_aloud(filled, reply):
    answer = search(filled, model=Scripted(reply))

    assert answer.rounds == search(filled).rounds
    assert "language model" in answer.notes[0]


@pytest.mark.parametrize(
    ("rounds", "reason"),
    [
        ([("x", "a"), ("x", "a")], "answer_repeat"),
        ([("", "a"), ("", "a")], "coverage_saturation"),
        ([("x", "a"), ("y", "b"), ("z", "ab")], "coverage_saturation"),
        ([("x", "a"), ("y", "b"), ("z", "c")], "max_rounds"),
    ],
)
def test_the_reasons_to_stop_come_in_their_order(rounds, reason):
    stopper = Stopper(max_rounds=3)

    assert [stopper.update(*each) for each in rounds] == [*[None] * (len(rounds) - 1), reason]


def test_nothing_is_followed_from_hits_that_are_of_no_use(filled):
    answer = filled.searcher.search("Who composed the opera Carmen?", "adore", 5, None, None)

    assert [each["added"] for each in answer.rounds] == [[], []]
    assert answer.stopped == "coverage_saturation"
