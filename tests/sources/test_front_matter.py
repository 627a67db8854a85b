from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Link
from epigraph.sources.read import is_own_output, read

MARCH_1 = datetime(2024, 3, 1, tzinfo=UTC)


def note(text):
    return read("note.md", text.encode())


def with_properties(properties):
    return note(f"---\n{properties}\n---\nBody.")


def texts(document):
    return [(block.text, block.line) for block in document.blocks]


@pytest.mark.parametrize(
    ("written", "title"),
    [("2024-03-01", "2024-03-01"), ("1.10", "1.10"), ("no", "no"), ("null", None), ("", None)],
)
def test_title_stays_as_written(written, title):
    assert with_properties(f"title: {written}").title == title


@pytest.mark.parametrize(
    ("written", "tags"),
    [
        ("tags: solo", ("solo",)),
        ("Tags: a, two words", ("a", "two words")),
        ('tags: "#a #b"', ("a", "b")),
        ("tags:\n  - 2024\n  - null\n  - a\n  - a", ("2024", "a")),
        ("tag: [[Big idea]]", ("Big idea",)),
        ("tags:", ()),
    ],
)
def test_tags_take_any_usual_form(written, tags):
    assert with_properties(written).tags == tags


def test_wikilinks_in_properties_are_links():
    document = with_properties('题: 数据库\nup: [[A]]\nsee:\n  - "[[B|b]]"\naliases: [C, "D, E"]')

    assert document.links == (Link("A", 3), Link("B", 5))
    assert document.aliases == ("C", "D, E")


def test_other_properties_can_be_searched():
    document = with_properties("title: T\ndraft: true\ncssclass: wide\nstatus: blocked on legal")

    assert texts(document) == [("status: blocked on legal", 5), ("Body.", 7)]


def test_one_broken_property_costs_only_itself():
    document = with_properties("title: Plan: part two\ndate: 2024-03-01\nstray words\ntags: [a]")

    assert (document.time, document.tags) == (MARCH_1, ("a",))
    assert texts(document) == [("title: Plan: part two", 2), ("stray words", 4), ("Body.", 7)]
    assert [problem[:7] for problem in document.problems] == ["line 2:", "line 4:"]


@pytest.mark.parametrize("rest", ["", "\n\n---\n"])
def test_unclosed_front_matter_leaves_the_body_readable(rest):
    document = note(f"---\ntitle: T\n\nThe body is here.{rest}")

    assert (document.title, texts(document)) == ("T", [("The body is here.", 4)])
    assert document.problems == ("line 1: the front matter is not closed; end it with ---",)


def test_a_rule_above_prose_is_not_front_matter():
    document = note("---\nJust prose.\n\n---\nMore.")

    assert (texts(document), document.problems) == ([("Just prose.", 2), ("More.", 5)], ())


@pytest.mark.parametrize(
    "text",
    [
        '+++\ntitle = "T"\ndate = 2024-03-01\ntags = ["a", "b c"]\n+++\nBody.',
        "title:: T\ndate:: [[Mar 1st, 2024]]\ntags:: a, [[b c]]\n\n\n- Body.",
    ],
)
def test_hugo_and_logseq_properties_are_read(text):
    document = note(text)

    assert (document.title, document.time, document.tags) == ("T", MARCH_1, ("a", "b c"))
    assert texts(document) == [("Body.", 6)]


def test_ambiguous_date_is_a_problem_not_a_guess():
    document = with_properties("date: 01/02/2024")

    assert document.time is None
    assert document.problems == ('line 2: date "01/02/2024" is ambiguous; write it as YYYY-MM-DD',)


@pytest.mark.parametrize("written", ["time: 20 minutes", "published: true", 'date: "{{date}}"'])
def test_what_is_not_meant_as_a_date_is_no_problem(written):
    document = with_properties(written)

    assert (document.time, document.problems) == (None, ())


def test_yaml_aliases_are_never_expanded():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 40)]
    document = with_properties("\n".join(["l0: &l0 [x]", *levels, "tags: *l39", "alias: *l0"]))

    assert (document.tags, document.aliases) == ((), ("x",))


@pytest.mark.parametrize(
    ("data", "own"),
    [
        (b"---\ntitle: x\ngenerated_by: epigraph\n---\n", True),
        (b"\xef\xbb\xbf---\r\ngenerated_by: epigraph\r\n---", True),
        (b"---\ntitle: x\n---\ngenerated_by: epigraph\n---\n", False),
        (b"---\ngenerated_by: epigraphy\n---\n", False),
    ],
)
def test_own_output_is_known_by_its_front_matter(data, own):
    assert is_own_output(data) is own


YAML = ["title", "date", "tags", ": ", "\n", "  ", "- ", "[", "]", "{", "}", '"', "&a ", "*a", "|"]
YAML += ["!!x ", "? ", "#", "2024-13-45", "\t", "\u2028", "\x85", "数", ", "]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(YAML), max_size=25).map("".join))
def test_body_is_read_whatever_the_front_matter_holds(properties):
    document = note(f"---\nkey: {properties}\n---\n\nBody.")

    assert texts(document)[-1] == ("Body.", 5 + properties.count("\n"))
