import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.claims.extraction import Sentence, claims_in
from epigraph.sources.document import Block, Kind, Record


def statements(text, title="Notes", kind=Kind.PROSE, **where):
    return [claim.statement for claim in claims_in([Block(kind, text, 1, **where)], title)]


@pytest.mark.parametrize(
    "text",
    [
        "The launch is on Friday.",
        "Most visits come from phones",
        "Search results are cached.",
        "Statins lower cholesterol.",
        "The migration failed.",
        "If the disk is full, writes fail.",
        "It is safe to restart the server.",
        "I prefer tabs.",
        "The server is down.",
        "Writes fail when the disk is full",
        "Options you set are saved.",
        "网关可以缓存三天的数据。",
        "ゲートウェイは三日分のデータを保存します。",
        "Das Gateway speichert die Messwerte drei Tage lang.",
    ],
)
def test_an_assertion_that_stands_alone_is_kept_as_it_is(text):
    assert statements(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Is the launch on Friday?",
        "Why does the build fail",
        "Open the settings page.",
        "To save the file, press Enter.",
        "Never commit secrets.",
        "Linux: select the second option.",
        "The options are:",
        "The following table lists the limits.",
        "Best practices",
        "A deal is a deal.",
        "I still think so.",
        "Backup options when the disk is full",
        "Finding the leak is hard because",
        "Readings that can't be trusted in a storm.",
        "The limits are covered in the Pricing page.",
        "Example: the call returns nothing.",
        "Options you can set in the panel.",
        "How the gateway keeps its data safe.",
        "In the panel, to the left of the list, click Save.",
        "A list of common errors.",
        "$a^2 + b^2 = c^2$ holds.",
        "网关可以缓存多久？",
        "请打开设置页面。",
        "設定を開いてください。",
    ],
)
def test_questions_instructions_lead_ins_and_fragments_are_not_claims(text):
    assert statements(text) == []


@pytest.mark.parametrize(
    "kind", [Kind.CODE, Kind.MATH, Kind.HEADING, Kind.NAVIGATION, Kind.REFERENCE, Kind.TASK]
)
def test_only_running_text_holds_claims(kind):
    assert statements("The launch is on Friday.", kind=kind) == []


def test_a_numbered_item_is_a_claim_unless_it_is_a_step():
    assert statements("Restart the gateway. The restart takes a minute.", kind=Kind.STEP) == [
        "The restart takes a minute."
    ]


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("The cache is small. It holds ten items.", "The cache holds ten items."),
        ("The cache is small. It's fast. It never expires.", "The cache never expires."),
        ("The logs are large. Their format is JSON.", "The logs' format is JSON."),
        ("The cache is small. However, misses are rare.", "Misses are rare."),
        ("The cache is small. This saves memory.", "The cache is small, which saves memory."),
        ("It runs on a battery.", "Gateway runs on a battery."),
        ("Sends a reading every minute.", "Gateway sends a reading every minute."),
        ("Generally sends a reading.", "Gateway generally sends a reading."),
        ("This device has no screen.", "Gateway: This device has no screen."),
        ("Problems: nothing is logged.", "Gateway: Problems: nothing is logged."),
        ("Role: Stores the readings.", "Gateway: Role: Stores the readings."),
        ("它可以缓存三天的数据。", "Gateway: 它可以缓存三天的数据。"),
    ],
)
def test_a_sentence_that_leans_on_its_context_is_made_to_stand_alone(text, statement):
    assert statements(text, title="Gateway")[-1] == statement


@pytest.mark.parametrize(
    ("text", "standing"),
    [
        ("The launch is on ~~Monday~~ Friday.", ["The launch is on Friday."]),
        ("The launch is on Friday ~~at noon~~.", ["The launch is on Friday."]),
        ("~~The disk is full. The fan is loud.~~ The cache is small.", ["The cache is small."]),
        ("~~The disk is full.~~", []),
    ],
)
def test_struck_text_is_withdrawn(text, standing):
    assert statements(text) == standing


def test_the_nearest_heading_is_preferred_to_the_title():
    assert statements("It is heavy.", title="Gateway", headings=("Parts", "Battery")) == [
        "Battery is heavy."
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("It holds ten items.", "2025-01-02"),
        ("It holds ten items.", "Overview"),
        ("Open the cache. It holds ten items.", "Gateway"),
        ("Notes from the workshop.", "Gateway"),
        ("They hold ten items.", "Gateway"),
        ("This saves memory.", "Gateway"),
    ],
)
def test_a_sentence_with_nothing_to_lean_on_is_not_a_claim(text, title):
    assert statements(text, title=title) == []


def test_a_speaker_is_named_where_they_speak_of_themselves():
    assert statements("I live in Porto. Porto is hilly.", record=Record(speaker="Ada")) == [
        "Ada: I live in Porto.",
        "Porto is hilly.",
    ]


def test_a_claim_keeps_the_notes_words_and_the_line_where_it_starts():
    block = Block(Kind.PROSE, "The cache is\nsmall.\nIt holds  ten\nitems.", line=7)

    assert claims_in([block], "Notes") == [
        Sentence("The cache is small.", "The cache is small.", 7),
        Sentence("It holds ten items.", "The cache holds ten items.", 9),
    ]


def test_the_claims_of_a_record_stay_on_its_line():
    block = Block(Kind.PROSE, "The cache is small.\nThe disk is full.", line=4, record=Record())

    assert [claim.line for claim in claims_in([block], "")] == [4, 4]


PIECES = ["It", "This", "They", "is", "are", "the", "cache", "Open", "However,", "If", "not"]
PIECES += [".", ",", ":", "?", "\n", "'s", "数据", "。", "—", "Its", "returns", "~~a~~"]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join)


@settings(derandomize=True, max_examples=300)
@given(TEXTS, TEXTS)
def test_every_claim_is_a_span_of_its_block(text, title):
    for claim in claims_in([Block(Kind.PROSE, text, line=1)], title):
        assert claim.text in " ".join(text.split())
        assert claim.statement
        assert 1 <= claim.line <= 1 + text.count("\n")
