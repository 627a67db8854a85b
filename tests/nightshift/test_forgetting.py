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
