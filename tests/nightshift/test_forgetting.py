import shutil

import pytest
from support import EXAMPLE_VAULT, contents, write

from epigraph import UsageError

SECRET = {
    "Quorvex plan.md": (
        "---\ntags: [zanthic]\n---\n"
        "The gateway at Quorvex Mill buffers readings for 9 hours when the uplink is down.\n\n"
        "The Quorvex Mill gateway sends a red alert. The Quorvex Mill gateway is on the roof.\n"
    )
}


def traces(folder, *words):
    found = contents(folder).items()
    return [
        path
        for path, data in found
        for word in words
        if word.encode() in data.lower() + bytes(path).lower()
    ]


def test_after_forget_the_text_is_in_no_file(workspace, vault, tmp_path):
    shutil.copytree(EXAMPLE_VAULT, vault, dirs_exist_ok=True)
    clean = workspace.shift(vault)
    note, out = write(vault, SECRET) / "Quorvex plan.md", tmp_path / "out"
    workspace.shift(vault, out=out)
    note.write_text(
        note.read_text() + "\nThe gateway buffers readings for 5 hours when the uplink is down.\n"
    )
    workspace.shift(vault, out=out)
    finding = next(f for f in workspace.contradictions()["findings"] if "Quorvex" in str(f))
    workspace.resolve(finding["id"], "dismiss", reason="Quorvex is another site.")
    workspace.search("Quorvex Mill")
    workspace.sparql("ASK { ?s ?p ?o }")
    assert traces(workspace.folder, "quorvex")

    with pytest.raises(UsageError, match="--yes"):
        workspace.forget(str(note))
    assert workspace.forget(str(note), yes=True)["erased"] > 10

    assert traces(workspace.folder, "quorvex", "zanthic") == traces(out, "quorvex") == []
    assert (
        workspace.sparql('ASK { ?s ?p ?o FILTER REGEX(STR(?o), "quorvex|zanthic", "i") }')[
            "boolean"
        ]
        is False
    )
    assert workspace.check() == {"conforms": True, "consistent": True, "problems": []}
    after = workspace.shift(vault)
    assert [after[key] for key in ("sources", "claims", "contradictions")] == [
        25,
        clean["claims"],
        5,
    ]
    assert workspace.ingest([note])["added"] == 1


def test_a_memo_is_forgotten_with_its_corrections_and_nothing_else(workspace):
    kept = workspace.remember("The shed key hangs by the back door.")["id"]
    first = workspace.remember("The safe code is kept in Quorvex House.")["id"]
    second = workspace.correct(first, "The safe code is kept at Quorvex Lodge.")["id"]

    workspace.forget(second, yes=True)

    assert traces(workspace.folder, "quorvex") == []
    assert [hit["id"] for hit in workspace.search("key code")["hits"]] == [kept]


@pytest.fixture
def note(workspace, vault):
    workspace.shift(
        write(vault, {**SECRET, "a.md": "The pump is loud.", "b.md": "The tank is full."})
    )
    return vault / "Quorvex plan.md"


def test_a_notes_earlier_names_are_forgotten_with_it(workspace, vault, note):
    renamed = note.rename(vault / "plan.md")
    workspace.shift(vault)

    workspace.forget(str(renamed), yes=True)

    assert traces(workspace.folder, "quorvex") == []


def test_a_forgotten_file_stays_out_when_it_or_its_vault_moves(workspace, vault, note):
    workspace.forget(str(note), yes=True)
    moved = vault.rename(vault.with_name("moved"))
    shutil.copy(moved / note.name, moved / "copy.md")
    write(moved, {note.name: "Edited since, at Quorvex Mill."})

    result = workspace.ingest([moved])

    assert (result["added"], len(result["warnings"])) == (0, 2)


def test_what_forget_cannot_reach_is_named_and_cleaned_later(workspace, vault, note, tmp_path):
    out = tmp_path / "out"
    workspace.shift(
        write(vault, {"c.md": "The gateway at Quorvex Mill is not on the roof."}), out=out
    )
    (vault / "c.md").unlink()
    (atoms,) = (workspace.folder / "rendered" / "2-atoms").glob("Quorvex*")
    atoms.write_text(atoms.read_text() + "My remark.")
    out.rename(tmp_path / "unmounted")

    result = workspace.forget(str(vault), yes=True)

    assert sorted(each["path"] for each in result["skipped"]) == [str(out), str(atoms)]
    (tmp_path / "unmounted").rename(out)
    workspace.shift(vault, out=out)
    assert traces(out, "quorvex") == []


def test_forgetting_one_thing_keeps_the_history_of_others(workspace, vault):
    workspace.ingest([write(vault, {"2019-01-01.md": "The office is in Leeds.", "a.md": "Hello."})])
    (vault / "2019-01-01.md").unlink()
    workspace.ingest([vault])

    workspace.forget(str(vault / "a.md"), yes=True)

    assert (
        workspace.search("office", as_of="2020-01-01")["hits"][0]["text"]
        == "The office is in Leeds."
    )
