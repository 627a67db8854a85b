"""Takes a page's characters, and where they stand, from PDFium."""

import ctypes
import math
import re
from dataclasses import dataclass
from statistics import median_high

import pypdfium2 as pdfium
from pypdfium2 import raw

# Left in the text, since a missing stroke would turn ≠ into =.
UNKNOWN = "\N{REPLACEMENT CHARACTER}"

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|^(cm|sf|ec)\w{0,2}(bx|sx)|^cmb\d|TB$", re.I)
_MONOSPACED_FONT = re.compile(
    r"mono(?!type)|courier|consol|menlo|nimbusmon|^(cm|sf|ec|tx)i?tt", re.I
)
_LINE_END_HYPHEN = 2  # PDFium's code for one
# TeX's bitmap fonts name no characters; their codes are ASCII but for these (OT1, then T1).
_TEX_CODES = {
    **dict(zip(range(11, 16), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    **dict(zip(range(27, 32), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    **{code: chr(code) for code in range(32, 127)},
}


@dataclass(slots=True)
class Style:
    size: float
    bold: bool
    monospaced: bool
    turns: int  # quarter turns of the text, anticlockwise
    nameless: bool  # a bitmap font, whose stated size and characters cannot be trusted


@dataclass(slots=True)
class Glyph:
    """One drawn shape, in points, with the page turned so that it is upright; y grows downward."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    after_space: bool = False  # PDFium saw a gap between words here


def read_glyphs(text_page: pdfium.PdfTextPage) -> list[Glyph]:
    """Return the glyphs in the order in which they were drawn."""
    handle = text_page.raw
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    styles: dict[bytes, Style] = {}
    bitmap_heights: list[tuple[Style, float]] = []
    glyphs: list[Glyph] = []
    after_space = False
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        if code in (10, 13, 32) and raw.FPDFText_IsGenerated(handle, index):
            after_space = code == 32
            continue
        owner = raw.FPDFText_GetTextObject(handle, index)
        if (style := styles.get(address := bytes(owner))) is None:
            style = styles[address] = _style(handle, index, owner)
        text = _character(handle, index, code, style)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        left, right, baseline = _upright(box, x.value, y.value, style.turns)
        if not math.isfinite(left + right + baseline + style.size):
            continue
        if style.nameless and text.isalpha():
            height = box.right - box.left if style.turns % 2 else box.top - box.bottom
            bitmap_heights.append((style, height))
        glyphs.append(Glyph(text, left, right, baseline, style, after_space))
        after_space = False
    _correct_bitmap_sizes(bitmap_heights, list(styles.values()))
    return glyphs


def _character(handle: object, index: int, code: int, style: Style) -> str:
    if code == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(handle, index):
        return "-"
    if raw.FPDFText_HasUnicodeMapError(handle, index):  # then `code` is only a glyph's number
        return _TEX_CODES.get(code, UNKNOWN) if style.nameless else UNKNOWN
    if code in (9, 10, 13, 0xA0):
        return " "
    is_known = 32 <= code <= 0x10FFFF and not 127 <= code < 160
    return chr(code) if is_known else UNKNOWN


def _style(handle: object, index: int, owner: object) -> Style:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(owner), buffer, len(buffer))
    font = buffer.value.decode("latin-1").rpartition("+")[2]
    angle = math.atan2(matrix.b, matrix.a)
    return Style(
        size=max(size, 0.01),
        bold=bool(_BOLD_FONT.search(font)),
        monospaced=bool(_MONOSPACED_FONT.search(font)),
        turns=round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0,
        nameless=not font,
    )


def _upright(box: raw.FS_RECTF, x: float, y: float, turns: int) -> tuple[float, float, float]:
    if turns == 0:
        return box.left, box.right, -y
    if turns == 1:
        return box.bottom, box.top, x
    if turns == 2:
        return -box.right, -box.left, y
    return -box.top, -box.bottom, -x


def _correct_bitmap_sizes(heights: list[tuple[Style, float]], styles: list[Style]) -> None:
    """dvips states sizes in its own units. Half of all letters are about half an em tall."""
    if heights and (scale := median_high(height / style.size for style, height in heights)) > 3:
        for style in styles:
            if style.nameless:
                style.size *= 2 * scale
