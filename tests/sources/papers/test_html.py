import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Kind, Link, TimeOrigin, Unreadable
from epigraph.sources.papers import html as reader
from epigraph.sources.papers.html import read_html


def blocks(source):
    return read_html(source.encode()).blocks


def kinds_and_texts(source):
    return [(block.kind, block.text) for block in blocks(source)]


def lines_of_words(source):
    return {
        word[0]: block.line + block.text.count("\n", 0, word.start())
        for block in blocks(source)
        for word in re.finditer(r"w\d+", block.text)
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>A <b>bo</b>ld &amp;  plain&nbsp;one", [(Kind.PROSE, "A bold & plain one")]),
        ("<ul><li>a<ol><li><p>b</ol><li>c", [(Kind.ITEM, "a"), (Kind.STEP, "b"), (Kind.ITEM, "c")]),
        ("<blockquote><p>Said</blockquote>So", [(Kind.QUOTE, "Said"), (Kind.PROSE, "So")]),
        ("<pre><b>  if</b> x:\n    y</pre>", [(Kind.CODE, "  if x:\n    y")]),
        ("<table><tr><th>a<td><p>b<td>c</table>", [(Kind.TABLE, "a | b | c")]),
        ("<table><tr><td><td>b</table>", [(Kind.TABLE, "| b")]),
        ("<table><tr><td>a<td><h1>T</h1></table>", [(Kind.PROSE, "a"), (Kind.HEADING, "T")]),
        ("<nav><h2>Menu</h2></nav>", [(Kind.NAVIGATION, "Menu")]),
        ("<p><a href=/>Home</a> · <a href=/b>Blog</a>", [(Kind.NAVIGATION, "Home · Blog")]),
        ("<div class=csl-bib-body><div>Lyell</div></div>", [(Kind.REFERENCE, "Lyell")]),
        ("a<br>b<br> <br>c", [(Kind.PROSE, "a b"), (Kind.PROSE, "c")]),
        ("<p>10<sup>3</sup> m", [(Kind.PROSE, "10^3 m")]),
        ("<math display=block alttext='a^2'><mi>a</mi></math>", [(Kind.MATH, "a^2")]),
        ("<h2>Use<a href=#use>¶</a></h2>", [(Kind.HEADING, "Use")]),
        ("<p>Now <del>Monday</del> <ins>Friday</ins>", [(Kind.PROSE, "Now Friday")]),
        ("<ruby>漢<rt>kan</rt></ruby>字", [(Kind.PROSE, "漢字")]),
        ("", []),
    ],
)
def test_markup_gives_clean_blocks_of_the_right_kind(source, expected):
    assert kinds_and_texts(source) == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>x</script>",
        "<style>x</style>",
        "<template><p>x</template>",
        "<!-- x -->",
        "<div hidden><p>x</div>",
        "<span style='color: red; DISPLAY : none'>x</span>",
        "<i aria-hidden=true>x</i>",
        "<button>x</button>",
    ],
)
def test_what_a_reader_does_not_see_is_dropped(unseen):
    assert kinds_and_texts(f"<p>Seen</p>{unseen}") == [(Kind.PROSE, "Seen")]


def test_blocks_lie_under_their_headings():
    read = blocks("<h1>A</h1><h3>B\nb</h3><p>x<h2>C</h2><p>y")

    assert [block.headings for block in read if block.kind is Kind.PROSE] == [
        ("A", "B b"),
        ("A", "C"),
    ]


def test_a_reference_list_covers_its_subsections_and_no_more():
    read = blocks(
        "<h2>Bibliography</h2><h3>Books</h3><p>Lyell 1830<h3>Papers</h3><p>Hutton 1788"
        "<h3>Appendix</h3><p>Written in 2020.<h2>Notes</h2><p>Also 2020."
    )

    assert [block.text for block in read if block.kind is Kind.REFERENCE] == [
        "Lyell 1830",
        "Hutton 1788",
    ]


def test_a_section_about_references_stays_prose():
    text = "A reference is like a pointer, but it always points to a valid value of its own type."

    assert kinds_and_texts(f"<h2>References</h2><p>{text}")[1] == (Kind.PROSE, text)


@pytest.mark.parametrize(
    "source",
    [
        "\n\nw3 <b\nclass=x>w4</b\n>w5",
        "<!doctype html>\n<html>\n<head>\n</head>\n<body>\nw6\n<p>w7\r\nw8</p>\nw9</body>\n",
        "<p>w1 <!-- \n -->w2 <span hidden>\n</span>w3<br>w03",
        "<p>w1&#10;w01</p>\n<p>w2</p>",
        "<pre>\nw2\n\nw4</pre>",
        "<pre>\n<b>w2</b>\nw3</pre>",
        "<table>\n<tr>\n<td>w3\n<td>\nw5\n</table>\nw7",
        "<!-- a\nb -->\nw3",
        "\n\nw3\nw4",
    ],
)
def test_each_word_is_on_its_line_of_the_source(source):
    assert lines_of_words(source) == {word: int(word[1:]) for word in re.findall(r"w\d+", source)}


def wrap(children):
    tags = st.sampled_from(["div", "blockquote", "pre", "span", "em", "section"])
    gap = st.sampled_from(["", "\n"])
    return st.builds("<{0}{1}>{2}</{0}{3}>".format, tags, gap, st.lists(children).map("".join), gap)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.recursive(st.sampled_from([" @ ", "\n@\n", "\r\n", "<br>", "<!--\n-->"]), wrap))
def test_lines_are_right_for_any_nesting(template):
    numbers = iter(range(10**6))
    source = re.sub("@", lambda _: f"w{next(numbers)}", f"<body>{template}")

    assert lines_of_words(source) == {
        word[0]: 1 + source.count("\n", 0, word.start()) for word in re.finditer(r"w\d+", source)
    }


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("<p>Größe 数据库".encode(), "Größe 数据库"),
        (f"<!--{' ' * 5000}--><p>Größe".encode(), "Größe"),
        ("<p>“Größe”".encode("cp1252"), "“Größe”"),
        ("<meta charset=iso-8859-1><p>“Größe”".encode("cp1252"), "“Größe”"),
        ("<meta charset=shift_jis><p>日本語".encode("shift_jis"), "日本語"),
        ("<p>Größe".encode("utf-16"), "Größe"),
    ],
    ids=["utf-8", "late utf-8", "windows", "latin-1 label", "shift-jis", "utf-16"],
)
def test_bytes_are_decoded_by_the_standard(data, text):
    assert read_html(data).blocks[0].text == text


def test_citation_tags_outrank_the_title_and_author_of_the_site():
    document = read_html(
        b"<title>Journal</title><meta name=author content=Webmaster>"
        b"<meta name=citation_title content='On Silt'>"
        b"<meta name=citation_author content='Lyell, Charles'>"
        b"<meta name=citation_author content='Hutton, James'>"
        b"<meta name=citation_publication_date content=2021/3/9>"
    )

    assert (document.title, document.authors) == ("On Silt", ("Lyell, Charles", "Hutton, James"))
    assert document.time.isoformat() == "2021-03-09T00:00:00+00:00"
    assert document.time_origin is TimeOrigin.PROPERTY


def test_a_plain_page_is_described_by_its_title():
    document = read_html(b"<title> On\nSilt </title><meta name=date content=someday><p>x")

    assert (document.title, document.time) == ("On Silt", None)


def test_only_links_to_local_documents_are_kept():
    hrefs = ["../a%20b.html#top", "c.md?x", "https://example.org/d.html", "//example.org/e"]
    hrefs += ["#top", "", "mailto:a@example.org", "photo.png", "http://["]
    source = "\n".join(f"<a href='{href}'>x</a>" for href in hrefs)

    assert read_html(source.encode()).links == (Link("../a b.html", 1), Link("c.md", 2))


def test_nesting_is_read_up_to_the_limit_and_refused_past_it():
    assert [block.text for block in blocks("<div>" * 490 + "deep<script>x</script>")] == ["deep"]
    with pytest.raises(Unreadable, match="nest more than 500"):
        blocks("<div>" * 5000)


def test_a_page_drawn_by_scripts_is_refused():
    with pytest.raises(Unreadable, match="until its scripts run"):
        read_html(b"<div id=app></div><script src=app.js></script>")


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(Unreadable, match="more than 2,000,000 tags"):
        read_html(b"<p>" * (reader.MAX_TAGS + 1))
