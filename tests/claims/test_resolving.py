import os
import subprocess
from pathlib import Path

import pytest
from support import write

from epigraph import UsageError

OLD, NEW = (f"The pump runs for {n} minutes each hour." for n in (20, 45))
NOTES = {"2024-01-05.md": OLD, "drafts/2024-01-09.md": NEW}


@pytest.fixture
def finding(workspace, vault):
    workspace.shift(write(vault, NOTES))
    (found,) = workspace.contradictions()["findings"]
    return found


def marks(workspace, **options):
    found = workspace.search("pump runs 20 minutes", **options)["hits"]
    return [(hit["text"], [(m["mark"], m["other"]["text"]) for m in hit["marks"]]) for hit in found]


def test_superseding_marks_the_loser_ranks_it_lower_and_can_be_undone(workspace, finding):
    assert (finding["a"]["text"], finding["spans"]) == (OLD, {"a": "20 minutes", "b": "45 minutes"})
    contested = [(OLD, [("contested", NEW)]), (NEW, [("contested", OLD)])]
    assert marks(workspace) == contested

    decided = workspace.resolve(finding["id"], "supersede", winner="b", reason="New timer.")

    assert [decided["resolution"][key] for key in ("kept", "reason", "by")] == [
        "b",
        "New timer.",
        "you",
    ]
    assert workspace.contradictions()["findings"] == []
    assert workspace.contradictions(resolved=True)["findings"] == [decided]
    assert marks(workspace) == [(NEW, []), (OLD, [("superseded", NEW)])]
    assert marks(workspace, as_of="2024-01-06") == [(OLD, [])]

    assert workspace.reopen(finding["id"]) == finding
    assert marks(workspace) == contested
    assert workspace.check()["problems"] == []


def test_a_dismissed_pair_never_returns(workspace, vault, finding):
    workspace.resolve(finding["id"], "dismiss")

    Path(finding["b"]["source"]).unlink()
    write(vault, {"moved.md": f"# Moved\n\nThe valve is brass. {NEW}", "copy.md": OLD})

    assert workspace.shift(vault)["contradictions"] == 0
    assert list((workspace.folder / "rendered" / "frictions").iterdir()) == []


def test_keeping_one_settles_the_losers_other_contradictions(workspace, vault, finding):
    workspace.shift(write(vault, {"2024-01-10.md": "Each hour the pump runs for 45 minutes."}))
    assert workspace.contradictions()["total"] == 2

    with pytest.raises(UsageError, match="needs a winner"):
        workspace.resolve(finding["id"], "keep")
    workspace.resolve(finding["id"], "keep", winner="b")

    assert workspace.contradictions()["total"] == 0
    assert (OLD, [("rejected", NEW)]) in marks(workspace)
    with pytest.raises(UsageError, match="already resolved"):
        workspace.resolve(finding["id"], "both")


def test_one_action_mutes_a_folder(workspace, vault, finding):
    workspace.mute(vault / "drafts")
    assert workspace.shift(vault)["contradictions"] == 0
    assert marks(workspace) == [(OLD, []), (NEW, [])]

    assert workspace.mute(vault / "drafts", undo=True) == {"muted": []}
    assert workspace.contradictions()["findings"] == [finding]


def test_a_change_over_years_is_an_update_but_file_times_never_make_one(workspace, vault):
    write(vault, {"a.md": "Ana works at Acme.", "b.md": "Ana works at Birch."})
    os.utime(vault / "a.md", (0, 1_550_000_000))
    workspace.shift(vault)
    assert [each["verdict"] for each in workspace.contradictions()["findings"]] == ["contradiction"]

    (vault / "a.md").rename(vault / "2019-02-01.md")
    (vault / "b.md").rename(vault / "2025-02-01.md")
    workspace.shift(vault)
    (update,) = workspace.contradictions()["findings"]
    assert (update["verdict"], update["b"]["text"]) == ("update", "Ana works at Birch.")
    assert workspace.resolve(update["id"], "supersede")["resolution"]["kept"] == "b"


def test_memos_are_listed_corrected_and_retired_by_id(workspace):
    first = workspace.remember(OLD)["id"]

    corrected = workspace.correct(first, NEW)

    assert corrected["conflicts"] == []
    assert [(m["id"], m["text"]) for m in workspace.memos()["memos"]] == [(corrected["id"], NEW)]
    assert workspace.retire(corrected["id"]) == {"retired": 1}
    assert workspace.memos()["total"] == 0


def test_a_claim_is_overruled_only_while_its_winner_stands(workspace, vault, finding):
    workspace.resolve(finding["id"], "keep", winner="b")

    Path(finding["b"]["source"]).unlink()

    assert workspace.shift(write(vault, {"c.md": OLD.replace("20", "55")}))["contradictions"] == 1


def test_a_projects_decision_leaves_the_global_contradiction_open(
    workspace, finding, tmp_path, monkeypatch
):
    subprocess.run(["git", "init", "-q", tmp_path / "app"], check=True)
    monkeypatch.chdir(tmp_path / "app")
    memo = workspace.remember(OLD.replace("20", "55"))["id"]
    local = next(f for f in workspace.contradictions()["findings"] if f["b"]["id"] == memo)

    workspace.resolve(local["id"], "keep", winner="b")

    monkeypatch.chdir(tmp_path)
    assert workspace.contradictions()["findings"] == [finding]
    with pytest.raises(UsageError, match="another project"):
        workspace.reopen(local["id"])


def test_a_copy_in_a_muted_folder_does_not_hide_a_real_conflict(workspace, vault, finding):
    workspace.shift(write(vault, {"final.md": NEW}))

    workspace.mute(vault / "drafts")

    assert workspace.contradictions()["total"] == 1


def test_correcting_a_notes_date_judges_its_claims_again(workspace, vault):
    def dated(year, employer):
        return f"---\ndate: {year}-02-01\n---\nAna works at {employer}."

    workspace.shift(write(vault, {"a.md": dated(2019, "Acme"), "b.md": dated(2022, "Birch")}))
    workspace.shift(write(vault, {"a.md": dated(2025, "Acme")}))

    assert [f["b"]["text"] for f in workspace.contradictions()["findings"]] == [
        "Ana works at Acme."
    ]
