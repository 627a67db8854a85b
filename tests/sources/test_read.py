import os
from datetime import UTC, datetime

import pytest

from epigraph.sources import limits
from epigraph.sources.document import TimeOrigin, Unreadable
from epigraph.sources.read import load, read


def test_plain_text_has_paragraphs_and_lists_but_no_markup():
    data = b"# A *star*\nwraps at line\n2. Still prose.\n \n- item\n  wraps\n1) step\n"
    document = read("NOTES.TXT", data)

    assert [(block.kind.value, block.text, block.line) for block in document.blocks] == [
        ("prose", "# A *star*\nwraps at line\n2. Still prose.", 1),
        ("item", "item\nwraps", 5),
        ("step", "step", 7),
    ]
    assert (document.title, document.content) == (None, data.decode())


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_are_refused_not_misread(name, encoding):
    with pytest.raises(Unreadable, match="as UTF-8"):
        read(name, '{"text": "café"}'.encode(encoding))


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.jsonl"])
def test_empty_file_is_an_empty_document(name):
    assert read(name, b"").blocks == ()


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.png"])
def test_damaged_or_unknown_file_is_unreadable(name):
    with pytest.raises(Unreadable):
        read(name, b"not what its name says")


def test_html_goes_to_its_own_reader():
    document = read("page.HTM", b"<html><body><p>The backup runs nightly.</p></body></html>")

    assert [block.text for block in document.blocks] == ["The backup runs nightly."]


def test_property_outranks_the_file_name():
    named = read("2024-03-01.md", b"text")
    stated = read("2024-03-01.md", b"---\ncreated: 2020-05-06\n---\ntext")

    assert (named.time, named.time_origin) == (
        datetime(2024, 3, 1, tzinfo=UTC),
        TimeOrigin.FILE_NAME,
    )
    assert (stated.time.year, stated.time_origin) == (2020, TimeOrigin.PROPERTY)
    assert read("plan.md", b"text").time is None


def test_ambiguous_file_name_is_a_problem():
    document = read("01-02-2024.md", b"text")

    assert document.time is None
    assert "ambiguous" in document.problems[0]


def test_language_is_that_of_the_prose():
    text = (
        "我们明天迁移数据库，大约需要两个小时。\n\n```\n" + "print the whole table\n" * 20 + "```"
    )

    assert read("a.md", text.encode()).language == "zh"


def test_oversized_file_is_refused_before_it_is_read(tmp_path):
    path = tmp_path / "huge.md"
    path.touch()
    os.truncate(path, limits.MAX_NOTE_BYTES + 1)

    with pytest.raises(Unreadable, match="larger than 16 MB"):
        load(path)


def test_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.md")

    with pytest.raises(Unreadable, match="not a regular file"):
        load(tmp_path / "pipe.md")


def test_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "gone.md")


@pytest.mark.parametrize(
    ("start", "unit", "count", "end", "cause"),
    [
        ("", "> ", 200, "deep", "line 1 is nested"),
        ("", "- ", limits.MAX_NESTING + 1, "deep", "line 1 is nested"),
        ("---\na: ", "[", 500, "\n---\n", "front matter is nested"),
        ("+++\n", "a.", 50_000, "a = 1\n+++\n", "front matter is nested"),
        ("+++\na = ", "[", 50_000, "\n+++\n", "front matter is nested"),
        ("---\n", "a: b\n", 100_000, "---\n", "front matter is longer"),
        ("", "\n", limits.MAX_NOTE_LINES + 1, "", "lines"),
        ("\n", "a", limits.MAX_LINE_LENGTH + 1, "", "line 2 is longer"),
        ("", "[", limits.MAX_MARKDOWN_MARKS + 1, "", "Markdown marks"),
    ],
)
def test_limits_are_named_when_passed(start, unit, count, end, cause):
    with pytest.raises(Unreadable, match=cause):
        read("a.md", (start + unit * count + end).encode())


def test_too_many_elements_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MARKDOWN_ELEMENTS", 100)

    with pytest.raises(Unreadable, match="too many"):
        read("a.md", b"- a\n" * 100)


def test_outline_at_the_nesting_limit_is_read_whole():
    text = "".join("\t" * depth + f"- level {depth}\n" for depth in range(limits.MAX_NESTING))

    assert len(read("a.md", text.encode()).blocks) == limits.MAX_NESTING
