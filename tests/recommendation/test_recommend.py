import asyncio
import json

import pytest
from fastmcp import Client
from support import names, write

from epigraph.api.errors import UsageError
from epigraph.kg.vocabulary import EG
from epigraph.mcp.server import build_server


def test_a_note_by_any_of_its_names_gives_its_kin_once_each(reader, example):
    answer = reader.recommend("Stations/Top Moor.md", top_k=100)

    found = names(answer["hits"])
    assert found[0] == "2025-01-23.md"  # The day on which it was installed.
    assert sorted(found) == sorted(n.name for n in example.rglob("*.md") if n.stem != "Top Moor")
    (passage, *_) = (h for h in reader.recommend("Top Moor")["hits"] if "Top Moor" in h["source"])
    for name in (passage["id"], passage["source"], "Top Moor.md", "Stations/Top Moor.md:9"):
        assert names(reader.recommend(name, top_k=100)["hits"]) == found


def test_words_find_their_subject_and_the_budget_is_explained(reader):
    answer = reader.recommend("why do people not heed alarms", top_k=3, pause_steps=4)

    first, budget = answer["hits"][0], answer["budget"]
    assert (answer["basis"], first["title"]) == ("words", "Why people ignore warnings")
    assert first["score"] == pytest.approx(
        0.97 * first["cosine"] + 0.03 * first["overlap"], abs=1e-3
    )
    assert first["chrono_id"].startswith(f"t{first['time_bucket']:02}-")
    assert (budget["pause_steps"], budget["candidates"], budget["model"]) == (4, 25, None)
    assert min(budget["turns"]) > 0
    assert reader.recommend("what belongs in a README.md")["basis"] == "words"


def test_what_to_read_next_follows_the_marks_and_leaves_out_what_was_read(reader):
    assert reader.recommend()["basis"] == "newest"
    reader.feedback(["Grant.md"], not_useful=True)
    reader.feedback(["Rating curves.md", "Top Moor.md"])

    answer = reader.recommend(top_k=100)

    assert answer["basis"] == "history"
    assert names(answer["hits"])[0] == "2025-01-23.md"
    assert len(answer["hits"]) == 25 - 3


def test_only_the_pauses_bring_the_history_into_words(reader):
    def score(steps):
        hits = reader.recommend("the project", top_k=100, pause_steps=steps)["hits"]
        return hits[names(hits).index("Top Moor.md")]["score"]

    unpaused, neutral = score(0), score(2)
    reader.feedback(["Quarry Bridge.md"])
    liked = score(2)
    reader.feedback(["Quarry Bridge.md"], not_useful=True)

    assert score(2) < neutral < liked
    assert score(0) == unpaused


def test_a_project_sees_its_own_memos_and_marks_only(reader):
    app, other = reader.in_project("app"), reader.in_project("other")
    memo = app.remember("The build installs packages with pnpm.")["id"]
    app.feedback(["Grant.md"])

    assert app.recommend("package manager")["hits"][0]["id"] == memo
    assert memo not in [hit["id"] for hit in other.recommend("package manager", top_k=99)["hits"]]
    assert (app.recommend()["basis"], other.recommend()["basis"]) == ("history", "newest")
    for call in (lambda: other.recommend(memo), lambda: other.feedback([memo])):
        with pytest.raises(UsageError, match="names no current note"):
            call()


def test_records_are_items_and_edits_are_followed(client, vault):
    def ingest(**texts):
        lines = (json.dumps({"id": name, "text": text}) for name, text in texts.items())
        client.ingest([write(vault, {"r.jsonl": "\n".join(lines)})])
        return [hit["record"] for hit in client.recommend("r.jsonl:1")["hits"]]

    long = "Kittens purr and chase string all day. " * 200
    assert ingest(cat="Cats purr.", tax="Taxes are due.", kitten=long) == ["kitten", "tax"]
    assert ingest(tax="Taxes are due.", cat="Cats purr.", vat="VAT is a tax.") == ["vat", "cat"]
    with pytest.raises(UsageError, match="holds 3 records"):
        client.recommend("r.jsonl")


def test_a_recommendation_is_recorded_and_an_empty_workspace_says_so(client, vault):
    assert "empty" in client.recommend()["notes"][0]
    client.ingest([write(vault, {"a.md": "Herons wade in shallow water."})])

    client.recommend("birds")

    client.memory.search_log.flush()
    assert len(list(client.memory.store.facts(EG.found))) == 1
    assert client.recommend("a.md")["hits"] == client.recommend()["hits"] == []


def test_bad_requests_name_their_cause(client, vault):
    client.ingest([write(vault, {"a/n.md": "Herons wade.", "b/n.md": "Otters swim."})])
    for arguments, message in [
        ({"query": "n.md"}, "could be"),
        ({"query": "c/n.md"}, "names no current note"),
        ({"query": "urn:epigraph:passage:0 0"}, "names no current note"),
        ({"query": " \0"}, "Give 1 to"),
        ({"query": "为什么人们会忽视洪水警报和其他警告"}, "reads only English"),
        ({"pause_steps": -1}, "from 0 to 16"),
        ({"user": "7"}, "No served model knows"),
    ]:
        with pytest.raises(UsageError, match=message):
            client.recommend(**arguments)


def test_the_commands_print_for_a_person(cli, example):
    cli("ingest", example)
    cli("search", "gateway outage", "--mode", "fast")

    assert "Useful for “gateway outage”" in cli("feedback", "Gateway.md")
    assert "2025-02-06" in cli("recommend", "--top-k", 2)
    assert "version 2" in cli("train", "codebooks")
    assert "Mark 50 notes" in cli("train", "recommender", code=2)


def test_an_agent_names_a_note_in_any_slot(workspace, example):
    workspace.ingest([example])

    async def analyze(action, **slots):
        async with Client(build_server(workspace.folder, "helper", [])) as client:
            reply = await client.call_tool("graph_analyze", {"action": action, **slots})
        return reply.structured_content

    for slot in ("query", "node_id", "target"):
        related = asyncio.run(analyze("recommend", top_k=2, **{slot: "Projects/Gateway.md"}))
        assert (related["basis"], len(related["hits"])) == ("note", 2)
    asyncio.run(analyze("feedback", node_id=related["hits"][0]["id"]))
    assert asyncio.run(analyze("recommend"))["basis"] == "history"
