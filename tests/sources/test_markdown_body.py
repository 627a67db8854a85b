import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Link
from epigraph.sources.read import read


def note(text):
    return read("note.md", text.encode())


def blocks(text):
    return [(block.kind.value, block.text, block.line) for block in note(text).blocks]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("**Bold**, _slanted_, ==marked== and `a*b*c`.", "Bold, slanted, marked and a*b*c."),
        ("Read [[Plan|the plan]] and [[a/Risks#Cost]] now", "Read the plan and Risks > Cost now"),
        ("Read [the plan](https://example.org/p) first", "Read the plan first"),
        ("打开**[[设置]]**即可。这是**重点：**内容。", "打开设置即可。这是重点：内容。"),
        ("It costs $5 and $10, or $a_1 * b_1 * c$.", "It costs $5 and $10, or $a_1 * b_1 * c$."),
        ("Due ~~Monday~~ Friday", "Due ~~Monday~~ Friday"),
        ("It holds[^1] well.^[Mostly *so*.] ^a1b2", "It holds well. (Mostly so.)"),
        ("Shown %%hidden%% too <!-- hidden --> here", "Shown too here"),
        ("A <b>List<String></b><br>of &lt;names&gt;", "A List<String> of <names>"),
        ("The <script> tag runs code", "The <script> tag runs code"),
        ("A chart ![[chart.png|300]] and ![alt](a.png) here", "A chart and here"),
        ("if a == b or c == d, in snake_case_name", "if a == b or c == d, in snake_case_name"),
        ("Ten\xa0cafe\u0301s and a data\xadbase", "Ten cafés and a database"),
    ],
)
def test_inline_markup_gives_clean_text(written, shown):
    assert blocks(written) == [("prose", shown, 1)]


def test_each_block_has_its_kind_and_line():
    text = (
        "# Title\n\nProse\nwraps.\n\n- item\n- [x] task\n\n1. step\n\n> quote\n\n"
        "```py\n\ncode\n```\n\n$$\nx^2\n$$\n\n[[A]] · [[B]]\n\n"
        "[^1]: Footnote.\n\nEnd\n\n    indented"
    )

    assert blocks(text) == [
        ("heading", "Title", 1),
        ("prose", "Prose\nwraps.", 3),
        ("item", "item", 6),
        ("task", "task", 7),
        ("step", "step", 9),
        ("quote", "quote", 11),
        ("code", "code", 15),
        ("math", "x^2", 19),
        ("navigation", "A · B", 22),
        ("prose", "Footnote.", 24),
        ("prose", "End", 26),
        ("code", "indented", 28),
    ]


def test_blocks_know_the_headings_above_them():
    found = note("# A\n### B\none\n## C\ntwo\n# D\nthree").blocks

    assert [block.headings for block in found if block.kind == "prose"] == [
        ("A", "B"),
        ("A", "C"),
        ("D",),
    ]


@pytest.mark.parametrize(
    ("text", "title"), [("# Plan\ntext", "Plan"), ("# A\n# B", None), ("text\n# A", None)]
)
def test_only_a_sole_opening_heading_is_the_title(text, title):
    assert note(text).title == title


def test_a_statement_made_of_links_is_not_navigation():
    assert blocks("[[Postgres]] uses [[write-ahead logging]]")[0][0] == "prose"


def test_callout_is_the_authors_prose_unless_it_quotes():
    assert blocks("> [!warning]- Careful\n> It is hot.\n\n> [!quote]\n> To be.") == [
        ("prose", "Careful", 1),
        ("prose", "It is hot.", 2),
        ("quote", "To be.", 5),
    ]


def test_table_keeps_cells_beyond_the_header():
    assert blocks("| a | b |\n|---|---|\n| [[X|x]] | [[Y\\|y]] | extra |") == [
        ("table", "a | b", 1),
        ("table", "x | y | extra", 3),
    ]


def test_comment_may_span_blocks():
    text = "Before %% one\n\n```\ncode\n```\n\n# [[Hidden]] #hidden\n\ntwo %% after"

    assert blocks(text) == [("prose", "Before", 1), ("prose", "after", 9)]
    assert (note(text).links, note(text).tags) == ((), ())


def test_unclosed_comment_hides_nothing():
    assert blocks("100%% sure\n\n`%%` next") == [
        ("prose", "100%% sure", 1),
        ("prose", "%% next", 3),
    ]


def test_logseq_outline_loses_its_bookkeeping():
    text = (
        "## Week\n\t- TODO Call Ada\n\t  collapsed:: true\n\t  :LOGBOOK:\n"
        "\t  CLOCK: [2024-03-01 Fri 10:00]\n\t  :END:\n\t\t- She is in #[[New York]] today\n"
        "\t\t  id:: 65e1f3a2-0000-4000-8000-123456789abc"
    )

    assert blocks(text) == [
        ("heading", "Week", 1),
        ("task", "Call Ada", 2),
        ("item", "She is in #New York today", 7),
    ]
    assert note(text).tags == ("New York",)


def test_text_that_looks_like_a_link_definition_is_kept():
    assert [text for _, text, _ in blocks("[Ada]: agreed")] == ["Ada: agreed"]


def test_html_block_gives_its_visible_text():
    assert blocks("<div>\n<style>p {}</style>\n<p>Hello</p>\n</div>") == [("prose", "Hello", 3)]


def test_links_name_notes_only():
    text = (
        "[[a]] [[b|B]] [[c#Part]] [[d#^id]] ![[e]] [[#Here]] ![[f.png]] [[paper.pdf#page=2]]\n"
        "[t](my%20g.md#x) [t](<h i.md>) [t](https://example.org/j.md) <https://example.org>\n"
        "[t](mailto:a@example.org) ![t](k.png) `[[l]]` [t][ref]\n\n```\n[[m]]\n```\n\n[ref]: n.md"
    )

    assert note(text).links == (
        *(Link(target, 1) for target in ("a", "b", "c", "d", "e", "paper.pdf")),
        Link("my g.md", 2),
        Link("h i.md", 2),
        Link("n.md", 3),
    )


def test_tags_are_not_numbers_colours_code_or_addresses():
    text = (
        "## Heading #first\n#work/db #数据库 #y2024 #cafe, not #1 #2nd #fff #ff00aa #0a0\n"
        "`#code` C# https://example.org/#part [x](a.md#part) \\#escaped\n\n```\n#include\n```"
    )

    assert note(text).tags == ("first", "work/db", "数据库", "y2024", "cafe")


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_endings_and_a_bom_change_nothing(newline):
    text = "---\ntitle: T\n---\n# A\n\none\ntwo\n"

    assert note("\ufeff" + text.replace("\n", newline)) == note(text)


def test_markup_that_wraps_keeps_later_words_on_their_lines():
    text = 'a `b\nc` [d](\ne.md "t") <span\nid="x">f</span> ![g\nh](i.png) $j\nk$ &#10;l\\\nm'

    assert blocks(text) == [("prose", "a b\nc d\n\nf\n$j\nk$ l\nm", 1)]


def test_quotes_without_blank_lines_between_them_are_all_read():
    assert len(blocks("> # a\nb\n" * 2000)) == 4000


def test_quote_continues_on_a_line_without_its_mark():
    assert blocks("> one\ntwo") == [("quote", "one\ntwo", 1)]


VISIBLE = ["\n", "\n\n", " ", "    ", "\t", "- ", "1. ", "> ", "# ", "*", "**", "_", "`", "|", "$"]
VISIBLE += ["$$", "==", "\n---\n", "\n-|-\n", "\\", "数"]
HIDING = ["[", "]", "[[", "]]", "(", ")", "!", "^", "%%", "<b", "<!--", "-->", ": ", "```", "#"]


def numbered(pieces):
    return "x\n\n" + "".join(piece or f"w{index}w" for index, piece in enumerate(pieces))


def lines_of_words(text, first_line=1):
    return {
        word[0]: first_line + text.count("\n", 0, word.start())
        for word in re.finditer(r"w\d+w", text)
    }


def words_read(text):
    found = (lines_of_words(block.text, block.line) for block in note(text).blocks)
    return {word: line for words in found for word, line in words.items()}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.one_of(st.none(), st.sampled_from(VISIBLE)), max_size=40))
def test_no_visible_word_is_lost(pieces):
    text = numbered(piece and piece.replace("`", "` ") for piece in pieces)

    assert words_read(text) == lines_of_words(text)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.one_of(st.none(), st.sampled_from(VISIBLE + HIDING)), max_size=40))
def test_every_word_read_is_on_its_line(pieces):
    text = numbered(pieces)

    assert words_read(text).items() <= lines_of_words(text).items()
