import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.screen import MIN_COSINE, score_needed

OPEN = "The archive is open to visitors."
NOT_OPEN = "The archive is not open to visitors."


def side(text, title="", heading=""):
    return Side(text, text, title, heading)


def test_a_clash_on_one_subject_passes_if_the_claims_are_close():
    assert score_needed(Pair(side(OPEN), side(NOT_OPEN), 0.8))
    assert not score_needed(Pair(side(OPEN), side(NOT_OPEN), MIN_COSINE - 0.01))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (OPEN, OPEN),
        (OPEN, "The archive is open to visitors and students."),
        (OPEN, "The canteen serves no hot food to visitors."),
        (OPEN, "In that case, the archive is not open to visitors."),
        (OPEN, "Suppose the archive is not open to visitors."),
        ("I ran 5 km today.", "I ran 8 km today."),
    ],
)
def test_repeats_other_subjects_suppositions_and_diary_entries_do_not_pass(a, b):
    assert not score_needed(Pair(side(a), side(b), 0.7))


def test_words_that_name_their_own_notes_mark_other_subjects():
    a, b = "The importer reads mail.", "The importer skips calendars."

    assert score_needed(Pair(side(a, "Plan"), side(b, "Review"), 0.8))
    assert not score_needed(Pair(side(a, "Import", "Mail"), side(b, "Sync", "Calendars"), 0.8))


def test_within_one_note_a_denial_passes_but_opposite_words_are_a_contrast():
    def in_one_note(a, b):
        return score_needed(Pair(side(a, "Archive", "First"), side(b, "Archive", "Last"), 0.9))

    assert in_one_note(OPEN, NOT_OPEN)
    assert not in_one_note(OPEN, "The archive is closed to visitors.")


def test_the_records_of_one_file_are_not_taken_for_one_note():
    a, b = side(OPEN, "papers"), side("The archive is closed to visitors.", "papers")

    assert score_needed(Pair(a, b, 0.9))


def test_a_figure_after_an_unlisted_verb_is_not_taken_for_another_subject():
    a, b = (side(f"The fan whirs for {n} minutes each hour.") for n in (20, 45))

    assert score_needed(Pair(a, b, 0.9))


WORDS = ["The", "cache", "disk", "is", "the", "not", "open", "closed", "holds", "5", "9", "days"]
WORDS += ["If", ",", ":", "Linux", "for", "A", "Use", "Friday", "?", "In 2019", "since 2021", "now"]
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
SIDES = st.builds(side, TEXTS, st.sampled_from(["", "Cache", "Disk"]))


@settings(derandomize=True, max_examples=300)
@given(SIDES, SIDES, st.floats(0.5, 1))
def test_the_order_of_a_pair_does_not_matter(a, b, cosine):
    assert score_needed(Pair(a, b, cosine)) == score_needed(Pair(b, a, cosine))
