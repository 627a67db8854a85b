import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from epigraph.sources.document import Kind, Unreadable
from epigraph.sources.papers import office
from epigraph.sources.papers.docx import read_docx

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STYLES = """
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="H2"><w:name w:val="Mine"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Child"><w:name w:val="Child"/><w:basedOn w:val="H2"/></w:style>
<w:style w:styleId="Loop"><w:name w:val="Loop"/><w:basedOn w:val="Loop"/></w:style>
<w:style w:styleId="Quote"><w:name w:val="Intense Quote"/></w:style>
<w:style w:styleId="Toc"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="List"><w:pPr><w:numPr><w:numId w:val="7"/></w:numPr></w:pPr></w:style>"""
NUMBERING = """
<w:abstractNum w:abstractNumId="0">
<w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl>
</w:abstractNum><w:num w:numId="7"><w:abstractNumId w:val="0"/></w:num>"""


def relationships(targets):
    entries = (f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(entries)}</Relationships>"


def docx(body, *, footnotes="", core="", prolog="", namespace=WORD):
    def part(content):
        return f'<w:root xmlns:w="{namespace}" xmlns:m="urn:math">{content}</w:root>'

    parts = {"styles": STYLES, "numbering": NUMBERING, "footnotes": footnotes}
    top = {"officeDocument": "/word/main.xml", "core-properties": "core.xml"}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", relationships(top))
        archive.writestr("core.xml", f"<core>{core}</core>")
        archive.writestr("word/_rels/main.xml.rels", relationships({n: f"{n}.xml" for n in parts}))
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", part(content))
        archive.writestr("word/main.xml", prolog + part(f"<w:body>{body}</w:body>"))
    return buffer.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, style="", properties=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{run(text)}</w:p>'


def row(*cells, properties=""):
    content = "".join(f"<w:tc>{cell}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{content}</w:tr>"


def texts(body, **parts):
    return [block.text for block in read_docx(docx(body, **parts)).blocks]


@pytest.mark.parametrize("namespace", [WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
def test_headings_are_found_by_style_in_any_language(namespace):
    body = paragraph("Küste", "berschrift1") + paragraph("Delta", "Child") + paragraph("Text.")

    blocks = read_docx(docx(body, namespace=namespace)).blocks

    assert [block.kind for block in blocks] == [Kind.HEADING, Kind.HEADING, Kind.PROSE]
    assert blocks[-1].headings == ("Küste", "Delta")


@pytest.mark.parametrize(
    ("style", "properties", "kind"),
    [
        ("List", "", Kind.STEP),
        ("List", '<w:numPr><w:ilvl w:val="1"/></w:numPr>', Kind.ITEM),
        ("List", '<w:numPr><w:numId w:val="0"/></w:numPr>', Kind.PROSE),
        ("H2", '<w:outlineLvl w:val="9"/>', Kind.PROSE),
        ("Quote", "", Kind.QUOTE),
        ("Toc", "", Kind.NAVIGATION),
        ("Loop", "", Kind.PROSE),
    ],
)
def test_style_and_numbering_set_the_kind(style, properties, kind):
    assert read_docx(docx(paragraph("x", style, properties))).blocks[0].kind is kind


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"{run('See ')}<w:hyperlink>{run('the map')}</w:hyperlink>", "See the map"),
        (f"<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>{run('new')}</w:ins>", "new"),
        (f"<w:moveFrom>{run('there')}</w:moveFrom><w:moveTo>{run('here')}</w:moveTo>", "here"),
        (f"<w:r><w:instrText>CITE x</w:instrText></w:r>{run('(Lyell)')}", "(Lyell)"),
        (run("hidden", "<w:vanish/>") + run("shown", '<w:vanish w:val="0"/>'), "shown"),
        (f"{run('a')}<w:r><w:tab/><w:t>b</w:t><w:noBreakHyphen/></w:r>{run('c')}", "a b-c"),
        (run("10") + run("3", '<w:vertAlign w:val="superscript"/>'), "10^3"),
        ("<m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f>", "(1)/(2)"),
    ],
)
def test_a_paragraph_reads_as_with_changes_accepted(content, text):
    assert texts(f"<w:p>{content}</w:p>") == [text]


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    body = paragraph("One ", properties="<w:rPr><w:del/></w:rPr>") + paragraph("sentence.")

    assert texts(body) == ["One sentence."]


def test_tables_give_a_block_for_each_row_that_is_left():
    nested = f"<w:tbl>{row(paragraph('4.5'), paragraph('m'))}</w:tbl>"
    rows = row(paragraph("Port"), paragraph("Depth") + paragraph("now"))
    rows += row(paragraph("Pisa"), paragraph("2"), properties="<w:del/>")
    rows += row(paragraph("Bruges"), nested)

    blocks = read_docx(docx(f"<w:tbl>{rows}</w:tbl>")).blocks

    assert [(block.kind, block.text) for block in blocks] == [
        (Kind.TABLE, "Port | Depth now"),
        (Kind.TABLE, "Bruges | 4.5 | m"),
    ]


def test_footnotes_and_text_boxes_follow_their_paragraph_once():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    box = f"<w:txbxContent>{paragraph('Boxed.')}</w:txbxContent>"
    drawing = f"<w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r>"
    body = f"<w:p>{run('Claim')}{mark}{drawing}{run('.')}</w:p>{paragraph('Next.')}"
    note = f'<w:footnote w:id="2">{paragraph("Note.")}<w:p>{mark}</w:p></w:footnote>'

    assert texts(body, footnotes=note) == ["Claim.", "Note.", "Boxed.", "Next."]


def test_references_under_a_typed_heading_end_at_the_next_heading():
    body = paragraph("References") + paragraph("Lyell, C. (1830).")
    body += paragraph("Data", "H2") + paragraph("Gathered in 2020.")

    kinds = [block.kind for block in read_docx(docx(body)).blocks]

    assert kinds == [Kind.HEADING, Kind.REFERENCE, Kind.HEADING, Kind.PROSE]


def test_core_properties_describe_the_document():
    core = "<title>Silt</title><creator>Ada Lovelace; Charles Lyell</creator>"
    document = read_docx(docx("", core=f"{core}<created>2021-03-09T14:30:00Z</created>"))

    assert (document.title, document.authors) == ("Silt", ("Ada Lovelace", "Charles Lyell"))
    assert document.time.isoformat() == "2021-03-09T14:30:00+00:00"


def test_an_embedded_document_is_named_as_unread():
    assert "embedded document" in read_docx(docx("<w:altChunk/>")).losses[0]


def test_an_entity_never_reads_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    prolog = f'<!DOCTYPE root [<!ENTITY other SYSTEM "{other.as_uri()}">]>'

    with pytest.raises(Unreadable, match="damaged"):
        read_docx(docx(paragraph("&other;"), prolog=prolog))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "encrypted.*without a password"),
        (docx(paragraph("x"))[:200], "damaged.*save it again"),
        (docx("<w:p>"), "damaged"),
        (b"PK\x05\x06" + bytes(18), "not a Word document"),
        (docx("<w:sdt>" * 300 + "</w:sdt>" * 300), "nest more than 256"),
    ],
    ids=["encrypted", "truncated", "bad XML", "other archive", "nested"],
)
def test_an_unusable_file_is_refused_with_cause_and_remedy(data, reason):
    with pytest.raises(Unreadable, match=reason):
        read_docx(data)


def test_nesting_up_to_the_limit_is_read():
    body = "<w:tbl><w:tr><w:tc/><w:tc>" * 80 + paragraph("deep") + "</w:tc></w:tr></w:tbl>" * 80

    assert texts(body)[0].endswith("deep")


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_TAGS"])
def test_a_small_file_that_unpacks_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(office, limit, 10_000)

    with pytest.raises(Unreadable, match=r"more than.*split it"):
        read_docx(docx("<w:p/>" * 20_000))


def test_a_part_that_understates_its_size_is_refused():
    data = bytearray(docx(" " * 1_000_000))
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (100).to_bytes(4, "little")

    with pytest.raises(Unreadable, match="damaged"):
        read_docx(bytes(data))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.integers(0, 2000), st.integers(0, 255), max_size=4))
def test_a_damaged_file_is_read_right_or_refused(damage):
    data = bytearray(docx(paragraph("Silt settles.")))
    for position, byte in damage.items():
        data[position % len(data)] = byte

    with suppress(Unreadable):
        assert [block.text for block in read_docx(bytes(data)).blocks] == ["Silt settles."]
