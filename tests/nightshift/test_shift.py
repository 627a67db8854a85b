import json
from collections import Counter
from pathlib import Path

import numpy as np
from support import PERSON, claims, contents, findings, hits, shift, write

from epigraph.claims.linking import links_of
from epigraph.kg.history import active
from epigraph.kg.vocabulary import EG, PROV, RDFS, SKOS
from epigraph.models.language.budget import Budgeted
from epigraph.models.language.protocol import Reply
from epigraph.nightshift import cartograph, catalog, critique
from epigraph.nightshift.ingest import ingest
from epigraph.nightshift.retiring import retire
from epigraph.reasoning.audit import audit
from epigraph.retrieval.hits import Reader

TOTALS = ("sources", "claims", "links", "contradictions", "threads")
CLASH = {
    "pump.md": "The pump runs for 20 minutes each hour.\n",
    "log.md": "The pump runs for 45 minutes each hour.\n",
}


def claim_saying(memory, text):
    (claim,) = set(memory.store.subjects(EG.text, text)) & set(active(memory.store, EG.Claim))
    return claim


def totals(result):
    return [result[key] for key in TOTALS]


def test_the_example_vault_end_to_end(memory, example, hermit):
    before = contents(example)

    first, again = shift(memory, example), shift(memory, example)

    assert (first["sources"], first["contradictions"], first["failed"]) == (25, 5, [])
    assert totals(again) == totals(first)
    assert contents(example) == before
    assert "Nothing new." in again["text"] and again["briefing"] != first["briefing"]
    assert Path(first["briefing"]).read_text() == first["text"]
    assert [line for line in first["text"].splitlines() if line.startswith("## ")] == [
        "## What Came In",
        "## Contradictions To Resolve",
        "## Threads That Grew",
    ]
    assert len(first["text"].splitlines()) < 80
    checked = audit(memory.graph, hermit)
    assert checked == {"conforms": True, "consistent": True, "problems": []}
    assert hermit.profile_violations([*memory.graph.schema.facts, *memory.store.facts()]) == []


def test_each_claim_has_its_least_links_where_related_claims_exist(memory, example):
    shift(memory, example)

    every, reader = active(memory.store, EG.Claim), Reader(memory.store)
    vectors = np.stack([memory.indexes.claims.vector(claim.value) for claim in every])
    related = (vectors @ vectors.T >= memory.policy[EG.relatedFrom]).sum(axis=1) - 1
    linked = np.array([len(links_of(reader, claim)) for claim in every])
    assert (linked >= np.minimum(related, memory.settings.min_links)).all()
    assert (linked[related == 0] == 0).all() and (related == 0).any()


def test_threads_are_named_topics_and_not_one_component(memory, example):
    result = shift(memory, example)

    threads = memory.store.select("threads")
    assert len({thread["name"] for thread in threads}) == result["threads"] >= 5
    assert max(thread["size"] for thread in threads) < result["claims"] / 5
    assert any("forecast" in thread["name"].lower() for thread in threads)


def test_a_thread_grows_and_keeps_its_name(memory, example):
    shift(memory, example)
    before = {row["thread"]: row for row in memory.store.select("threads")}

    result = shift(memory, write(example, {"new.md": "A red alert is sent to every flood warden."}))

    claim = claim_saying(memory, "A red alert is sent to every flood warden.")
    thread = memory.store.node(memory.store.value(claim, EG.thread))
    assert thread[RDFS.label] == before[thread.iri]["name"]
    assert thread[EG.size] > before[thread.iri]["size"]
    assert f"{thread[EG.size]} in all" in result["text"]


def test_the_graph_is_the_same_whatever_the_order(open_memory, example):
    whole, piecemeal = open_memory("whole"), open_memory("piecemeal")
    shift(whole, example)
    for number, note in enumerate(sorted(example.rglob("*.md"), reverse=True)):
        shift(piecemeal, note) if number % 8 == 0 else ingest(piecemeal, PERSON, [note])
    shift(piecemeal, example)

    for kind in (EG.Source, EG.Passage, EG.Claim, EG.AuthorLink, EG.Contradiction):
        assert active(piecemeal.store, kind) == active(whole.store, kind) != []


def test_claims_follow_their_words_through_an_edit(memory, vault):
    note = (
        "The well is 30 metres deep. The water is very hard.\n\n# Pump\n\nThe pump is electric.\n"
    )
    shift(memory, write(vault, {"well.md": note}))
    before = set(active(memory.store, EG.Claim))

    shift(memory, write(vault, {"well.md": "\n\n" + note.replace("very hard", "quite soft")}))

    assert claims(memory) == [
        ("well.md", 3, "The water is quite soft."),
        ("well.md", 3, "The well is 30 metres deep."),
        ("well.md", 7, "The pump is electric."),
    ]
    assert len(before & set(active(memory.store, EG.Claim))) == 2


def test_a_retired_claim_stays_retired(memory, vault):
    shift(memory, write(vault, CLASH))
    claim = claim_saying(memory, CLASH["log.md"].strip())

    retire(memory, PERSON, claim)
    assert [mark["mark"] for mark in hits(memory, "45 minutes")[0]["marks"]] == ["retired"]
    (vault / "log.md").unlink()
    result = shift(memory, write(vault, {"renamed.md": CLASH["log.md"] + "The valve is brass.\n"}))

    assert [text for _, _, text in claims(memory)] == [
        CLASH["pump.md"].strip(),
        "The valve is brass.",
    ]
    assert result["contradictions"] == 0


def test_correcting_a_note_closes_its_contradiction_at_the_next_ingest(memory, vault):
    assert shift(memory, write(vault, CLASH))["contradictions"] == 1

    ingest(memory, PERSON, [write(vault, {"log.md": "The pump is quiet.\n"})])

    assert findings(memory) == []


def test_a_shared_sentence_is_two_linked_claims_and_one_finding(memory, vault):
    shift(memory, write(vault, {**CLASH, "copy.md": CLASH["pump.md"]}))

    assert Counter(text for _, _, text in claims(memory)).most_common(1)[0][1] == 2
    assert len(active(memory.store, EG.RepeatLink)) == 1
    (finding,) = findings(memory)

    (shown,) = (side for side in (finding["a"], finding["b"]) if "20" in side["text"])
    assert (shown["source"], shown["also_in"]) == (str(vault / "pump.md"), [str(vault / "copy.md")])
    Path(shown["source"]).unlink()
    assert shift(memory, vault)["contradictions"] == 1


def test_authors_links_are_kept_and_follow_the_notes(memory, vault):
    def linked():
        rows = memory.store.select("author_links")
        return {
            tuple(memory.store.value(row[end], EG.title) for end in ("from", "to")) for row in rows
        }

    notes = {
        "a.md": "See [[B|it]], [[Later]] and `[[c]]`.",
        "sub/b.md": "Back [up](../a.md).",
        "c.md": "C",
    }
    shift(memory, write(vault, notes))
    assert linked() == {("a", "b"), ("b", "a")}

    shift(memory, write(vault, {"d.md": "---\naliases: [later]\n---\nHere.", "sub/b.md": "None."}))
    assert linked() == {("a", "b"), ("a", "d")}


def test_tags_and_named_things_are_concepts(memory, vault):
    notes = {
        "a.md": "---\ntags: Garden\n---\nThe seeds came from Kew Gardens.",
        "b.md": "Dig. #garden",
    }
    shift(memory, write(vault, notes))

    labels = {
        memory.store.value(row["concept"], SKOS.prefLabel): row["uses"]
        for row in memory.store.select("concepts")
    }
    assert labels == {"Garden": 2, "Kew Gardens": 1}


def test_a_failed_stage_is_reported_and_the_next_shift_goes_on(open_memory, vault, tmp_path):
    broken = shift(open_memory(nli=str(tmp_path / "no-such-model")), write(vault, CLASH))

    assert broken["failed"][0].startswith("Looking for contradictions failed")
    assert "None found, but see what was left unchecked." in broken["text"]
    assert "no-such-model" in broken["text"]
    assert shift(open_memory(), vault)["contradictions"] == 1


def test_shifts_that_run_out_of_time_add_up_to_a_whole_one(open_memory, example, monkeypatch):
    whole = shift(open_memory("whole"), example)
    monkeypatch.setattr(catalog, "PASSAGES_AT_ONCE", 20)
    for stage in (cartograph, critique):
        monkeypatch.setattr(stage, "CLAIMS_AT_ONCE", 30)
    memory = open_memory()

    results = [shift(memory, example, deadline=0)]
    while results[-1]["failed"] and len(results) < 20:
        results.append(shift(memory, example, deadline=0))

    assert "Making claims is unfinished: the shift used up its time" in results[0]["text"]
    assert [results[-1][k] for k in ("claims", "contradictions", "failed")] == [
        whole["claims"],
        5,
        [],
    ]


def test_claims_in_other_languages_are_said_to_be_unchecked(memory, vault):
    write(vault, {**CLASH, "zh.md": "我们的数据库每天晚上都会自动备份一次。"})

    result = shift(memory, vault)

    assert result["unchecked"][-1].endswith("not checked for contradictions: 1.")
    assert shift(memory, vault)["unchecked"] == result["unchecked"][-1:]
    assert "## Left Unchecked" in result["text"]


class Scripted:
    """A language model that quotes each pump sentence it is shown, and rejects each finding."""

    name = "scripted"

    def __call__(self, prompt):
        quotes = [text.strip() for text in CLASH.values() if text.strip() in prompt.user]
        if len(quotes) == 2:
            return Reply('{"reason": "They may be two pumps.", "conflict": false}')
        found = [{"quote": each, "statement": each.replace("runs", "operates")} for each in quotes]
        return Reply(json.dumps({"claims": found}))


def test_a_language_model_makes_claims_and_judges_findings_within_its_budget(memory, vault):
    write(vault, {**CLASH, "log.md": CLASH["log.md"] + "The valve is brass."})

    first, second, third = (
        shift(memory, vault, language_model=Budgeted(Scripted(), 1)) for _ in range(3)
    )

    assert "used up its language-model calls" in first["failed"][0]
    assert (second["claims"], second["contradictions"]) == (3, 1)
    assert (third["contradictions"], third["failed"]) == (0, [])
    made = memory.store.node(claim_saying(memory, CLASH["pump.md"].strip()))
    assert made[EG.statement] == "The pump operates for 20 minutes each hour."
    assert memory.store.value(made[PROV.wasGeneratedBy], EG.model) == "scripted"
