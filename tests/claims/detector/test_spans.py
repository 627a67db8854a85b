import pytest
from hypothesis import given
from hypothesis import strategies as st

from epigraph.claims.detector.spans import clashing_spans


@pytest.mark.parametrize(
    ("a", "b", "spans"),
    [
        (
            "Logs are kept for 30 days.",
            "Logs are kept for a week or 2 years.",
            ("30 days", "2 years"),
        ),
        ("Higher doses help.", "Lower doses help.", ("Higher", "Lower")),
        ("The link is unsafe.", "The link is safe.", ("unsafe", "safe")),
        ("Sadly, it doesn't sync files.", "It syncs files.", ("doesn't sync files", "syncs files")),
        ("The default shell is zsh.", "The default shell is fish.", ("zsh", "fish")),
    ],
)
def test_the_spans_are_the_words_that_clash_as_each_text_has_them(a, b, spans):
    assert clashing_spans(a, b) == spans
    assert clashing_spans(b, a) == spans[::-1]


def test_claims_in_quite_different_words_are_quoted_whole():
    a, b = "Ada has two brothers and a sister.", "Ada grew up as the family's only child."

    assert clashing_spans(a, b) == (a, b)


WORDS = ["The", "cache", "isn't", "is", "open", "closed", "5", "9", "days", "İ", "non-empty", ","]
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)


@given(TEXTS, TEXTS)
def test_a_span_is_always_part_of_its_text(a, b):
    first, second = clashing_spans(a, b)

    assert first in a
    assert second in b
