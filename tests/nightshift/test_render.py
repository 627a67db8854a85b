import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import EXAMPLE_VAULT, PERSON, contents, shift, write

from epigraph.api.errors import UsageError
from epigraph.nightshift.ingest import ingest
from epigraph.nightshift.render.markup import file_name, plain

CLASH = {
    "50% #1 (pump).md": "The pump runs for 20 minutes each hour.\n",
    "sub/log.md": "\n\nThe pump runs for 45 minutes each hour.\n",
}


@pytest.fixture
def example(vault):
    return Path(shutil.copytree(EXAMPLE_VAULT, vault, dirs_exist_ok=True))


def links_in(folder):
    """Each link of our own notes, as the file that it opens and the place in it."""
    for note in folder.rglob("*.md"):
        if note.read_text().startswith("---\ngenerated_by: epigraph"):
            for target in re.findall(r"(?<!\\)\]\(([^)]+)\)", note.read_text()):
                path, _, spot = target.removeprefix("file://").partition("#")
                yield (note.parent / unquote(path)).resolve(), spot


def test_the_workspace_folder_has_a_note_for_everything_and_no_broken_link(memory, example):
    result, root = shift(memory, example), memory.folder / "rendered"

    counts = {part.name: len(list(part.rglob("*.md"))) for part in root.iterdir() if part.is_dir()}
    assert counts == {
        "sources": 25,
        "2-atoms": 25,
        "frictions": 5,
        "3-threads": result["threads"],
        "briefings": 1,
    }
    assert all(note.name.startswith("[FRICTION] ") for note in (root / "frictions").iterdir())
    assert sorted(contents(root / "sources").values()) == sorted(contents(example).values())
    links = list(links_in(root))
    assert len(links) > 200
    assert all(
        path.is_file() and (spot[:1] != "^" or spot in path.read_text()) for path, spot in links
    )


def test_rendering_only_what_changed_equals_rendering_everything(memory, example):
    shift(memory, example)
    notes = sorted(example.rglob("*.md"))
    for note in notes[::6]:
        note.unlink()
    for note in notes[1::6]:
        note.write_text(note.read_text() + "\nThe gateway buffers readings on a memory card.\n")
    shift(memory, example)
    root = memory.folder / "rendered"
    shutil.rmtree(root / "briefings")
    incremental = contents(root)

    shutil.rmtree(root)
    shift(memory, example)

    shutil.rmtree(root / "briefings")
    assert contents(root) == incremental


@pytest.mark.parametrize("where", ["vault/Epigraph", "vault", "elsewhere"])
def test_out_links_to_the_users_own_notes_and_is_never_ingested(memory, vault, tmp_path, where):
    out = tmp_path / where
    first = shift(memory, write(vault, CLASH), out)

    assert Path(first["briefing"]).parent == out / "briefings"
    assert not (out / "sources").exists() and not (out / "2-atoms").exists()
    assert {(vault / "50% #1 (pump).md", "L1"), (vault / "sub/log.md", "L3")} <= set(links_in(out))
    assert shift(memory, vault, out)["sources"] == 2
    assert ingest(memory, PERSON, [tmp_path])["added"] == 0


def test_the_rendered_folder_cannot_be_ingested(memory, vault):
    shift(memory, write(vault, CLASH))

    with pytest.raises(UsageError, match="own output"):
        ingest(memory, PERSON, [memory.folder / "rendered" / "sources"])


def test_the_users_files_in_out_are_never_changed(memory, vault, tmp_path):
    out = tmp_path / "out"
    briefing = Path(shift(memory, write(vault, CLASH))["briefing"]).name
    write(out, {f"briefings/{briefing}": "My own."})
    shift(memory, vault, out)
    (friction,) = (out / "frictions").iterdir()
    friction.write_text(friction.read_text() + "My remark.")

    result = shift(memory, write(vault, {"sub/log.md": "All is well with it."}), out)

    assert (out / "briefings" / briefing).read_text() == "My own."
    assert friction.read_text().endswith("My remark.")
    assert [each["path"] for each in result["warnings"]] == [str(friction)]


def test_the_briefing_puts_own_notes_against_sources_first_and_shows_a_claim_once(memory, vault):
    def record(text):
        return f'{{"text": "{text}"}}\n'

    papers = ["The drug lowers blood pressure.", "The drug raises blood pressure."]
    papers += [f"The pump runs for {n} minutes each hour." for n in (45, 50)]
    notes = {
        "mine.md": "The pump runs for 20 minutes each hour.",
        "papers.jsonl": "".join(map(record, papers)),
    }

    text = shift(memory, write(vault, notes))["text"]

    assert text.index("20 minutes**") < text.index("**lowers**")
    assert [text.count(f"for **{n} minutes** each") for n in (20, 45, 50)] == [1, 1, 1]


MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>#|$!&;=-+~^%:. \n", "a", "1", "amp", "b>"]), min_size=1
)


@given(st.one_of(MARKUP.map("".join), st.text(st.characters(categories=["L", "P", "S", "Zs"]))))
def test_users_text_stays_text(text):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(plain(text))

    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    pieces = [child for token in tokens for child in token.children or ()]
    assert {piece.type for piece in pieces} <= {"text"}
    assert "".join(piece.content for piece in pieces) == " ".join(text.split())


@given(st.text())
def test_any_text_gives_a_name_that_stays_in_its_folder(text):
    name = file_name(text)

    assert Path("folder", name).parent == Path("folder") and not name.startswith(".")
    assert 0 < len(name.encode()) < 200
