import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Block, Document, Kind, Record
from epigraph.sources.language import width
from epigraph.sources.passages import MAX_CHARACTERS, blocks_of, passages_of
from epigraph.sources.read import read


def passages(text):
    return passages_of(read("a.md", text.encode()))


def test_headings_open_the_passage_of_the_text_below_them():
    found = passages("# A\n\n## B\n\nOne.\n\n- x\n- y\n\n## C\nTwo.")

    assert [(passage.text, passage.line, passage.headings) for passage in found] == [
        ("A\n\nB\n\nOne.\n\nx\ny", 1, ("A", "B")),
        ("C\n\nTwo.", 10, ("A", "C")),
    ]


def test_note_of_headings_alone_is_still_a_passage():
    assert [passage.text for passage in passages("# A\n## B")] == ["A\n\nB"]


def test_layout_does_not_change_when_a_passage_moves():
    [here], [lower] = passages("One.\n\n- x"), passages("\n\n\nOne.\n\n- x")

    assert (lower.layout, lower.line) == (here.layout, 4)
    assert [(block.kind, block.text, block.line) for block in blocks_of(lower)] == [
        (Kind.PROSE, "One.", 4),
        (Kind.ITEM, "x", 6),
    ]


@pytest.mark.parametrize(
    "sentence", ["This sentence is about forty letters long.", "我们明天迁移数据库。"]
)
def test_long_paragraph_is_cut_evenly_between_sentences(sentence):
    half = int(0.6 * MAX_CHARACTERS / width(sentence))
    first, second = passages(f"{sentence}\n" * 2 * half)

    assert first.text == second.text == "\n".join([sentence] * half)
    assert (first.line, second.line) == (1, half + 1)


def test_pages_and_records_are_never_mixed():
    pages = (Block(Kind.PROSE, "a", page=1), Block(Kind.PROSE, "b", page=2))
    records = tuple(Block(Kind.PROSE, "c", line, record=Record()) for line in (1, 2))

    assert [passage.page for passage in passages_of(Document(pages))] == [1, 2]
    assert [passage.line for passage in passages_of(Document(records))] == [1, 2]


def test_every_part_of_a_record_has_the_records_line():
    block = Block(Kind.PROSE, "A line of the record.\n" * 200, 7, record=Record("r"))

    assert {(part.line, part.record.id) for part in passages_of(Document((block,)))} == {(7, "r")}


def test_an_edit_changes_few_passages():
    paragraphs = [f"Paragraph {n} says" + " so" * (50 + n % 30) + "." for n in range(200)]
    before = {passage.text for passage in passages("\n\n".join(paragraphs))}

    for at in (0, 50, 120):
        edited = [*paragraphs[:at], "A new thought" + " too" * 80, *paragraphs[at:]]
        after = {passage.text for passage in passages("\n\n".join(edited))}
        assert len(after - before) <= 5 < len(before) / 10


PIECES = ["Word", " ", ". ", "\n", "\n\n", "数据。", "x" * 700, "One more here. " * 30, "数" * 200]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


def placed_characters(blocks):
    return [
        (character, block.kind, block.line + below)
        for block in blocks
        for below, line in enumerate(block.text.split("\n"))
        for character in line.replace(" ", "")
    ]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from([*Kind, Kind.HEADING]), TEXTS), max_size=6))
def test_passages_fit_and_give_back_every_character_with_its_kind_and_line(entries):
    blocks = [Block(kind, text, 1 + 100 * index) for index, (kind, text) in enumerate(entries)]
    found = passages_of(Document(tuple(blocks)))

    assert all(0 < width(passage.text) <= MAX_CHARACTERS for passage in found)
    unpacked = [block for passage in found for block in blocks_of(passage)]
    assert placed_characters(unpacked) == placed_characters(blocks)
