"""Which language a text is in, by CLD2."""

import re

import pycld2

CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"

_SAMPLE_CHARACTERS = 20_000
_MIN_WIDTH = 20
_CJK_RUN = re.compile(f"[{CJK}]+")
# CLD2 refuses control characters and non-characters, and an address is in no language.
_NOISE = re.compile(
    "https?://\\S+|[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff"
    "\U0001fffe\U0001ffff\U0002fffe-\U0010ffff]"
)
_WITHDRAWN_CODES = {"iw": "he", "jw": "jv"}


def width(text: str) -> int:
    """Length in Latin characters: one of Chinese, Japanese or Korean says as much as three.

    >>> width("SQL 数据库")
    13
    """
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum(map(len, _CJK_RUN.findall(text)))


def language_of(text: str) -> str | None:
    """The ISO 639-1 code of most of the text, or None where there is too little to tell."""
    sample = _sample(text)
    return _detect(sample, best_effort=False) if width(sample.strip()) >= _MIN_WIDTH else None


def is_english(text: str) -> bool:
    """False where there is evidence of another language; names, code and figures give none."""
    return _detect(_sample(text), best_effort=True) in ("en", None)


def _sample(text: str) -> str:
    """Ten evenly spaced stretches of a long text."""
    if len(text) > _SAMPLE_CHARACTERS:
        starts = range(0, len(text), len(text) // 10)
        text = " ".join(text[start : start + _SAMPLE_CHARACTERS // 10] for start in starts)
    return _NOISE.sub(" ", text)


def _detect(text: str, best_effort: bool) -> str | None:
    _, _, languages = pycld2.detect(text, isPlainText=True, bestEffort=best_effort)
    code: str = max(languages, key=lambda language: language[2])[1].partition("-")[0]
    return _WITHDRAWN_CODES.get(code, code) if len(code) == 2 and code not in ("un", "xx") else None
