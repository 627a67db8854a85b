import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Block, Kind, Record, Unreadable
from epigraph.sources.read import read

TEN_O_CLOCK = datetime(2024, 3, 1, 10, tzinfo=UTC)


def test_records_keep_their_fields_and_lines():
    data = (
        b'\xef\xbb\xbf{"id": 0, "text": "One.", "time": 1709287200, "speaker": "Ada"}\r\n\r\n'
        b'{"_id": 12345678901234567890123, "Title": "T", "text": "a\\r\\nb\xe2\x80\xa8c"}\r\n'
    )

    assert read("log.jsonl", data).blocks == (
        Block(Kind.PROSE, "One.", 1, record=Record("0", None, TEN_O_CLOCK, "Ada")),
        Block(Kind.PROSE, "a\nb\u2028c", 3, record=Record("12345678901234567890123", "T")),
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not JSON"),
        (b"[1]", "not a record"),
        (b'{"body": "x"}', 'no "text"'),
        (b'{"text": " "}', "empty"),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'{"text": "x", "a": ' + b"[" * 60 + b"]" * 60 + b"}", "nested"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_line_is_named_and_the_others_are_read(line, cause):
    document = read("log.jsonl", b'{"text": "a"}\n' + line + b'\n{"text": "b"}')

    assert [(block.text, block.line) for block in document.blocks] == [("a", 1), ("b", 3)]
    [problem] = document.losses
    assert problem.startswith("line 2: ") and cause in problem


def test_record_with_an_ambiguous_time_is_read_without_it():
    document = read("log.jsonl", b'{"text": "a", "time": "01/02/2024"}')

    assert document.blocks[0].record == Record()
    assert 'line 1: the time "01/02/2024" is ambiguous' in document.problems[0]


def test_file_without_a_single_record_is_refused():
    with pytest.raises(Unreadable, match="one object on each line"):
        read("log.jsonl", json.dumps([{"text": "a"}], indent=2).encode())


def test_a_flood_of_problems_is_counted():
    problems = read("log.jsonl", b'{"text": "a"}\n' + b"x\n" * 150).losses

    assert (len(problems), problems[-1]) == (101, "and 50 more problems")


def test_escapes_cannot_bring_in_what_xml_forbids():
    [block] = read("log.jsonl", rb'{"text": "a\u0000b\ud800", "title": "c\u0001"}').blocks

    assert (block.text, block.record.title) == ("ab", "c")


VALUES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.lists(st.none())


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(["id", "_id", "title", "time", "speaker"]), VALUES))
def test_text_is_read_whatever_the_other_fields_hold(fields):
    document = read("log.jsonl", json.dumps({"text": "kept", **fields}).encode())

    assert [block.text for block in document.blocks] == ["kept"]
