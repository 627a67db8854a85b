"""The whole story, through the CLI and an agent's rights."""

import csv
import subprocess
from pathlib import Path

import pytest
from eval_support import jsonl

from epigraph import Workspace
from epigraph.api.errors import NotPermitted


def test_a_correction_reaches_the_projects_other_agents_once_approved(
    cli, workspace, tmp_path, vault, monkeypatch
):
    app, web = tmp_path / "app", tmp_path / "web"
    for folder in (app, web):
        subprocess.run(["git", "init", "-q", folder], check=True)
    turns = [
        ("user", "Install the dependencies"),
        ("assistant", "Ran npm."),
        ("user", "No, use pnpm."),
    ]
    lines = (
        {"type": role, "uuid": text, "cwd": str(app), "message": {"role": role, "content": text}}
        for role, text in turns
    )
    workspace.traces_import([jsonl(tmp_path / "transcript.jsonl", lines)])
    first, second = (Workspace.open(workspace.folder, agent=name) for name in ("one", "two"))

    def context_in(folder):
        monkeypatch.chdir(folder)
        return second.route("Install the new dependencies of the server")["context"]

    monkeypatch.chdir(app)
    (lesson,) = first.learn()["reviews"]
    assert "pnpm" not in context_in(app)
    for forbidden in (
        lambda: first.review_approve(lesson["id"]),
        lambda: first.learn(promote=True),
        lambda: first.review_refresh(command="touch ran"),
        lambda: first.policy_set("default", min_lift=0),
    ):
        with pytest.raises(NotPermitted):
            forbidden()
    (vault / "note.md").write_text("The office opens at nine.")
    assert "1 learned carrier." in Path(workspace.shift(vault)["briefing"]).read_text()
    assert "+use pnpm." in cli("review", "show", "use-pnpm")
    assert "Evals on command" in cli("review", "refresh", "--command", "cat") + cli(
        "review", "show", "use-pnpm"
    )
    assert "Approved" in cli("review", "approve", "use-pnpm")

    assert "use pnpm" in context_in(app)
    assert "pnpm" not in context_in(web)
    assert second.review_list(decided=True)["reviews"] == []
    assert cli("check", "--json")["consistent"]


def test_an_agents_axioms_go_through_the_same_flow(cli, workspace):
    agent = Workspace.open(workspace.folder, agent="coder")
    kept, dropped = (agent.assert_turtle(f"<urn:x:{name}> a owl:Class .")["id"] for name in "AB")

    assert [each["kind"] for each in workspace.review_list()["reviews"]] == ["axioms"] * 2
    assert "+<urn:x:A> a owl:Class" in cli("review", "show", kept)
    assert workspace.review_approve(kept)["state"] == "approved"
    assert workspace.review_reject(dropped)["state"] == "rejected"
    assert "so you cannot approve" in cli("review", "approve", dropped, code=2)
    assert workspace.review_rollback(kept)["state"] == "rolled_back"
    assert "No review matches" in cli("review", "show", "typo", code=2)


def test_governance_keeps_out_what_ungated_promotion_lets_in(cli):
    cases = ("--case", "mistaken-correction", "--case", "sum-invoices")
    result = cli("experiment", "run", *cases, "--json")

    rates = {m: (r["after_success"], r["harmful_promotion"]) for m, r in result["modes"].items()}
    assert rates["prompt_only"] == (0, 0)
    assert rates["overlay_with_governance"] == (1, 0)
    assert rates["overlay_without_governance"][1] == 0.5
    assert len(list(csv.DictReader(Path(result["results"]).read_text().splitlines()))) == 8
    one = cli("run", "--case", "fiscal-year", "--mode", "prompt_only", "--json")
    assert [each["mode"] for each in one["cases"]] == ["prompt_only"]
    counted = cli("sparql", "SELECT * { ?outcome a eg:ExperimentOutcome }", "--json")
    assert len(counted["results"]["bindings"]) == 9
