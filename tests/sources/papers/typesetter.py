"""Writes small PDFs with text exactly where, and in the order that, a test asks."""

import textwrap
from dataclasses import dataclass

PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"
_FONTS = {"regular": "Helvetica", "bold": "Helvetica-Bold", "mono": "Courier"}


@dataclass
class Text:
    """`text` is a string, or a list with the characters of each glyph. Glyphs are 0.5 em wide."""

    text: str | list[str]
    x: float = 72
    y: float = 200  # of the baseline, down from the top
    size: float = 10
    font: str = "regular"
    matrix: str = "1 0 0 1"


def lines(texts, x=72, y=200, **style):
    return [Text(text, x, y + 12 * row, **style) for row, text in enumerate(texts) if text]


def wrapped(text, width=40, **place):
    return lines(textwrap.wrap(text, width, break_on_hyphens=False), **place)


def pdf(*pages, info="", trailer="", rotate=0):
    """Each page is a list of `Text`s and raw content operators."""
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", "", f"<< {info} >>"]

    def add(body):
        objects.append(body)
        return f"{len(objects)} 0 R"

    def stream(content):
        return add(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")

    glyphs = {glyph for page in pages for t in page if isinstance(t, Text) for glyph in t.text}
    codes = {glyph: ord(glyph) for glyph in glyphs if len(glyph) == 1 and glyph.isascii()}
    codes |= {glyph: code for code, glyph in enumerate(sorted(glyphs - set(codes)), start=192)}
    pairs = "\n".join(f"<{code:02x}> <{g.encode('utf-16-be').hex()}>" for g, code in codes.items())
    characters = stream(
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n"
        f"{len(codes)} beginbfchar\n{pairs}\nendbfchar endcmap"
    )
    fonts = " ".join(
        f"/{name} "
        + add(
            f"<< /Type /Font /Subtype /Type1 /BaseFont /{base} /ToUnicode {characters} "
            f"/Encoding << /Differences [33 {'/n ' * 223}] >> "
            f"/FirstChar 0 /LastChar 255 /Widths [{'500 ' * 256}] >>"
        )
        for name, base in _FONTS.items()
    )

    def draw(item):
        if isinstance(item, str):
            return item
        shown = bytes(codes[glyph] for glyph in item.text).hex()
        place = f"{item.matrix} {item.x} {792 - item.y}"
        return f"BT /{item.font} {item.size} Tf {place} Tm <{shown}> Tj ET"

    kids = [
        add(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {rotate} /Resources "
            f"<< /Font << {fonts} >> >> /Contents {stream(' '.join(map(draw, page)))} >>"
        )
        for page in pages
    ]
    objects[1] = f"<< /Type /Pages /Count {len(kids)} /Kids [{' '.join(kids)}] >>"
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, start=1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{offsets}trailer\n"
        f"<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    ).encode("latin-1")
