import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Block, Document, Kind, TimeOrigin
from epigraph.sources.papers.bibliography import Bibliography

BLANK = Document(())
TITLE = "Über die Grenzen von DNA"


def entry(key="goedel1931", extra="", title=r"{\"U}ber die Grenzen von {DNA}"):
    return f"@article{{{key}, title = {{{title}}}, year = 1931, {extra}}}\n"


def bibliography(*entries):
    return Bibliography(["".join(entries).encode()])


def page(*texts, kind=Kind.PROSE):
    return Document(tuple(Block(kind, text, page=1) for text in texts))


def test_an_entry_gives_title_authors_and_year():
    authors = r"AUTHOR = {G{\"o}del, Kurt and van der Waerden, B. and {Food and Drug} and others}"

    document = bibliography(entry(extra=authors)).describe("Goedel1931.pdf", page("Text."))

    assert document.title == TITLE
    assert document.authors == ("Kurt Gödel", "B. van der Waerden", "Food and Drug")
    assert document.time.isoformat() == "1931-01-01T00:00:00+00:00"
    assert document.time_origin is TimeOrigin.PROPERTY
    assert document.blocks == page("Text.").blocks


@pytest.mark.parametrize(
    "field",
    [
        "/home/a/Zotero/storage/AB12/Gödel_1931.pdf",
        "Snapshot:files/1/x.html:text/html;Full Text:files/2/Gödel_1931.pdf:application/pdf",
        r":C\:\\Users\\a\\Gödel_1931.pdf:PDF",
        r"C:\papers\Gödel_1931.pdf",
        r":papers/Gödel{\_}1931.pdf:pdf",
        r":papers/G{\"{o}}del_1931.pdf:pdf",
    ],
)
def test_the_file_field_names_the_paper(field):
    library = bibliography(entry(extra=f"file = {{{field}}}"))

    assert library.describe("Go\u0308del_1931.pdf", BLANK).title == TITLE


def test_a_name_that_two_entries_share_is_settled_by_its_folder():
    library = bibliography(
        entry("a", "file = {files/1/Full Text.pdf}", "First"),
        entry("b", "file = {files/2/Full Text.pdf}", "Second"),
    )

    assert library.describe("export/2/Full Text.pdf", BLANK).title == "Second"
    assert library.describe("Full Text.pdf", BLANK) == BLANK


@pytest.mark.parametrize(
    "document",
    [
        Document((), title="ÜBER DIE GRENZEN VON DNA."),
        page("Monatshefte", "Uber die Grenzen von DNA"),
        page("See https://doi.org/10.1007/BF_017."),
    ],
)
def test_a_paper_is_matched_by_its_title_or_doi(document):
    library = bibliography(entry(extra=r"doi = {10.1007/bf\_017}"))

    assert library.describe("download.pdf", document).time.year == 1931


@pytest.mark.parametrize(
    "document",
    [
        page("doi:10.1007/bf_017", kind=Kind.REFERENCE),
        page("Compare 10.1007/bf_017 with 10.1000/other."),
        page("10.1007/bf_0170"),
        page("Introduction"),
    ],
)
def test_a_paper_that_only_cites_an_entry_is_unchanged(document):
    library = bibliography(entry(extra="doi = {10.1007/bf_017}"), entry("b", title="Introduction"))

    assert library.describe("download.pdf", document) == document


def test_fields_that_an_entry_lacks_are_kept():
    library = bibliography('@string{t = "Silt"} @book{a, title = t, date = {2020-05-01}}')

    document = library.describe("a.pdf", Document((), title="Scan", authors=("Ada",)))

    assert (document.title, document.authors, document.time.year) == ("Silt", ("Ada",), 2020)


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"50% of R&D in {\'E}ire", "50% of R&D in Éire"),
        (r"The $\alpha$ \emph{test}", "The α test"),
    ],
)
def test_latex_is_decoded(latex, text):
    assert bibliography(entry("a", title=latex)).describe("a.pdf", BLANK).title == text


def test_a_broken_entry_is_named_and_the_others_are_read():
    library = bibliography(
        entry("a"), "@article{broken, title = {Unclosed\n", entry("b"), entry("a")
    )

    assert [library.describe(name, BLANK).title for name in ("a.pdf", "b.pdf")] == [TITLE, TITLE]
    assert len(library.problems) == 2
    assert "line 2 (@article{broken" in library.problems[0]
    assert "repeats a key" in library.problems[1]


def test_an_entry_that_is_not_utf8_is_left_out_rather_than_misread():
    library = Bibliography([(entry("a") + entry("b", title="Größe")).encode("latin-1")])

    assert [library.describe(name, BLANK).title for name in ("a.pdf", "b.pdf")] == [TITLE, None]
    assert "not UTF-8" in library.problems[0]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*'{}\\",=$%@#~ a\n', " and ", r"\frac", r"\href"])).map("".join))
def test_no_entry_stops_the_next(junk):
    library = bibliography(entry("a", f"author = {{{junk}}}", junk), entry("b"))

    library.describe("a.pdf", BLANK)
    assert library.describe("b.pdf", BLANK).title == TITLE
