from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

from epigraph.claims.detector.judge import judge
from epigraph.claims.detector.pairs import Pair, Side
from epigraph.claims.detector.screen import score_needed
from epigraph.claims.extraction import claims_in
from epigraph.models.shelf import ENGLISH_EMBEDDER
from epigraph.sources.passages import blocks_of, passages_of
from epigraph.sources.read import read

VAULT = Path(__file__).parents[3] / "examples" / "vault"

CONFLICTS = [
    (
        "Use pnpm in this repository.",
        "Never use pnpm in this repository.",
        'One denies, with "never", what the other asserts.',
    ),
    (
        "The API limit is 500 requests per minute.",
        "The API limit is 100 requests per minute.",
        'The figures differ: "500 requests per minute" against "100 requests per minute".',
    ),
    (
        "The launch is on Monday.",
        "The launch is on Friday.",
        'The figures differ: "Monday" against "Friday".',
    ),
    (
        "Coffee raises blood pressure.",
        "Coffee lowers blood pressure.",
        'They use opposite words: "raises" and "lowers".',
    ),
    (
        "Code review is mandatory.",
        "Code review is optional.",
        'They frame the same matter in opposite ways: "mandatory" and "optional".',
    ),
    (
        "Ada lives in Lisbon.",
        "Ada lives in Berlin.",
        'One says "Berlin" where the other says "Lisbon".',
    ),
    (
        "Ada is the owner of the billing service.",
        "Ben is the owner of the billing service.",
        'One says "Ada" where the other says "Ben".',
    ),
    (
        "The default branch is main.",
        "The default branch is master.",
        'They name different choices for one thing: "master" and "main".',
    ),
    (
        "The kiosk stores nothing on its own disk, and fetches each page from the server.",
        "The kiosk keeps a copy of each page on its disk.",
        'One denies, with "nothing", what the other asserts.',
    ),
]
LOOK_ALIKES = [
    ("The timeout is 120 seconds.", "The timeout is 2 minutes."),
    ("The drone lifts up to 20 kg.", "The drone can lift 5 kg."),
    ("The build is fast.", "The build is not slow."),
    ("The free plan allows 3 projects.", "The team plan allows 50 projects."),
    ("Room 12 is on the first floor.", "Room 14 is on the second floor."),
    ("The limit is 100 requests for guests.", "The limit is 500 requests for members."),
    ("Revenue was $5 million in 2019.", "Revenue was $7 million in 2020."),
    ("The app runs on Linux.", "The app does not run on Windows."),
    ("The app supports Linux.", "The app supports macOS."),
    ("Use pnpm in this repository.", "Never use npm in this repository."),
    ("Ada speaks French.", "Ada speaks German."),
    ("The default branch is main.", "The default branch is protected."),
    ("A user reported a crash.", "A user reported slow search."),
    ("Ada: I love dogs.", "Ben: I hate dogs."),
    ("Ada is CTO of Acme.", "Ada runs Acme's wiki."),
    ("The launch is on Friday.", "Is the launch on Monday?"),
]


@pytest.fixture(scope="module")
def nli(shelf):
    return shelf.nli()


def pair(a, b):
    return Pair(Side(a, a), Side(b, b), cosine=0.9)


@pytest.mark.parametrize(("a", "b", "reason"), CONFLICTS)
def test_a_conflict_is_found_and_its_reason_names_what_clashes(nli, a, b, reason):
    (judgement,) = judge([pair(a, b)], nli)

    assert (judgement.verdict, judgement.reason) == ("contradiction", reason)
    assert 0.5 < judgement.score < 1
    assert score_needed(pair(a, b)) < judgement.score


@pytest.mark.parametrize(("a", "b"), LOOK_ALIKES)
def test_claims_that_only_look_opposed_are_left_alone(nli, a, b):
    (judgement,) = judge([pair(a, b)], nli)

    assert judgement.verdict == "none"
    assert 0 <= judgement.score <= 0.5


def test_long_evidence_can_contradict_a_short_claim_in_other_words(nli):
    evidence = (
        "Across the twelve winter storms that we replayed, adding the soil probes left the "
        "forecast error unchanged at every station and lead time."
    )

    (judgement,) = judge([pair(evidence, "Soil sensors make predictions far better.")], nli)

    assert judgement.verdict == "contradiction"


def test_swapping_the_sides_changes_nothing(nli):
    texts = [(a, b) for a, b, *_ in CONFLICTS + LOOK_ALIKES]

    swapped = judge([pair(b, a) for a, b in texts], nli)

    assert judge([pair(a, b) for a, b in texts], nli) == [
        replace(judgement, spans=judgement.spans[::-1]) for judgement in swapped
    ]


def test_spaces_before_punctuation_do_not_change_the_score(nli):
    tidy, spaced = judge(
        [
            pair("The mill, built in 1880, is a museum.", "The mill is a hotel."),
            pair("The mill , built in 1880 , is a museum .", "The mill is a hotel ."),
        ],
        nli,
    )

    assert (spaced.verdict, spaced.score) == ("contradiction", tidy.score)


def test_the_spans_come_from_the_notes_words_and_not_the_statement(nli):
    leaning = Side("It holds 10 items.", "The cache holds 10 items.")
    plain = Side("The cache holds 64 items.", "The cache holds 64 items.")

    (judgement,) = judge([Pair(leaning, plain, 0.9)], nli)

    assert judgement.spans == ("10 items", "64 items")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("网关可以缓存数据。", "网关不能缓存数据。"),
        ("Das Archiv ist heute nicht geöffnet.", "The archive is open."),
    ],
)
def test_other_languages_are_undecided_and_keep_their_place(nli, a, b):
    judgements = judge([pair(a, b), pair(*CONFLICTS[0][:2])], nli)

    assert [judgement.verdict for judgement in judgements] == ["undecided", "contradiction"]


def test_no_pairs_give_no_judgements(nli):
    assert judge([], nli) == []


def claims_of(path):
    document = read(path.name, path.read_bytes())
    for passage in passages_of(document):
        heading = " › ".join(passage.headings)
        for claim in claims_in(blocks_of(passage), path.stem):
            yield Side(claim.text, claim.statement, path.stem, heading, document.time)


def test_the_example_vault_has_five_conflicts_and_no_false_alarm(nli, shelf):
    sides = [side for path in sorted(VAULT.rglob("*.md")) for side in claims_of(path)]
    vectors = shelf.embedder(ENGLISH_EMBEDDER).embed([side.statement for side in sides])
    every_pair = (
        Pair(a, b, float(u @ v))
        for (a, u), (b, v) in combinations(zip(sides, vectors, strict=True), 2)
    )
    pairs = [p for p in every_pair if p.a.title != p.b.title and score_needed(p)]

    found = [
        sorted((candidate.a.title, candidate.b.title))
        for candidate, judgement in zip(pairs, judge(pairs, nli), strict=True)
        if judgement.verdict == "contradiction"
    ]

    assert sorted(found) == [
        ["2025-02-06", "Gateway"],
        ["2025-02-11 Data review", "Data management"],
        ["2025-02-25 Flood wardens", "Public dashboard"],
        ["2025-02-27", "Forecast model"],
        ["2025-03-04 Planning", "Grant"],
    ]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (
            "The fan operates for 10 minutes each hour.",
            "The fan operates for 25 minutes each hour.",
        ),
        ("Use pnpm in this repository.", "Use npm in this repository."),
        ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ],
)
def test_units_pointers_to_the_project_and_swapped_denials_hide_no_conflict(nli, a, b):
    (judgement,) = judge([pair(a, b)], nli)

    assert judgement.score > score_needed(pair(a, b))
