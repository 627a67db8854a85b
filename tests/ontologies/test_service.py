"""The commands through a real service: exit codes, agents, limits and cancelling."""

from contextlib import closing
from itertools import combinations

import pytest
from support import ROOT, write

from epigraph import Workspace
from epigraph.api.errors import NotPermitted
from epigraph.ontologies import tools
from epigraph.ontologies.inquiry import Inquiry
from epigraph.reasoning.hermit.client import Hermit

EXAMPLES = ROOT / "examples" / "ontology"
HOLES = range(14)
# Fifteen pigeons in fourteen holes, which a tableau cannot refute in any useful time.
PIGEONS = " ".join(
    [
        f"ClassAssertion(ObjectUnionOf({' '.join(f':P{p}H{h}' for h in HOLES)}) :a)"
        for p in range(15)
    ]
    + [
        f"DisjointClasses(:P{p}H{h} :P{q}H{h})"
        for h in HOLES
        for p, q in combinations(range(15), 2)
    ]
)


def test_the_commands_and_what_an_agent_may_do(cli, workspace, saved, tmp_path):
    draft = EXAMPLES / "draft.omn"

    assert len(cli("onto", "check", draft, "--json", code=1)["unsatisfiable"]) == 2
    assert "Nothing could be “logger” (root cause)" in cli("onto", "explain", draft, code=1)
    assert "Can no longer have members: logger" in cli(
        "onto", "diff", EXAMPLES / "stations.ttl", draft
    )
    assert "error unsatisfiable" in cli("onto", "report", draft, code=1)
    assert "No such file" in cli("onto", "check", "gone.owl", code=2)
    query = write(tmp_path, {"a.rq": "ASK { SERVICE <http://127.0.0.1:9/> { ?s ?p ?o } }"}) / "a.rq"
    assert "SERVICE is refused" in cli("onto", "report", draft, "--checks", query, code=2)
    assert workspace.status()["embedder"] is None

    outside = saved("<urn:b> a owl:Ontology .", "outside/b.ttl")
    inside = saved(f"<urn:a> owl:imports <{outside.as_uri()}> .", "inside/a.ttl")
    agent = Workspace.open(workspace.folder, agent="tester", allow=[inside.parent])
    assert (workspace.onto_check(inside)["verdict"], agent.onto_check(inside)["verdict"]) == (
        "coherent",
        "undecided",
    )
    with pytest.raises(NotPermitted, match="fetch"):
        agent.onto_check(inside, fetch=True)
    with pytest.raises(NotPermitted, match="cannot write"):
        agent.onto_classify(inside, out=inside.with_name("new.ttl"))
    with pytest.raises(NotPermitted, match="may not use"):
        agent.onto_entails(inside, outside)


def test_a_hard_file_ends_at_the_limit_or_on_cancel_and_holds_up_no_write(workspace, saved):
    write(workspace.folder, {"settings.toml": "check_seconds = 8"})
    hard = saved(PIGEONS)

    limited, cancelled = (
        workspace.start(name, {"file": hard}) for name in ("onto_check", "onto_classify")
    )
    workspace.onto_import(EXAMPLES / "stations.ttl")

    assert workspace.job(cancelled["id"], cancel=True)["jobs"][0]["state"] == "running"
    assert workspace.wait(cancelled["id"], 5)["state"] == "cancelled"
    result = workspace.wait(limited["id"], 60)["result"]
    assert result["verdict"] == "undecided" and "`check_seconds`" in result["unchecked"][0]
    assert workspace.onto_entails(EXAMPLES / "expected.ofn")["verdict"] == "entailed"
    assert workspace.onto_diff(EXAMPLES / "stations.ttl")["gained"] == []
    assert workspace.onto_validate()["conforms"] is True


def test_the_heap_limit_is_named_and_the_next_call_works(read):
    greedy = read("SubClassOf(:A ObjectMinCardinality(30000 :p))")
    with closing(Hermit(seconds=60, heap_mb=48)) as small:
        result = tools.check(Inquiry(small, [greedy]))

        assert result["verdict"] == "undecided" and "`reasoner_heap_mb`" in result["unchecked"][0]
        assert tools.check(Inquiry(small, [read("SubClassOf(:A :B)")]))["verdict"] == "coherent"
