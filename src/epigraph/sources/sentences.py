"""Where sentences start and end."""

import re

import sentencex

_LINE_BREAKS = re.compile(r"[\r\n]\s*")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    r"""The start and end of each sentence, without the space around it.

    A blank line ends a sentence; a single line break does not.

    >>> sentence_spans("Dr. Lee left\nearly. 我们明天迁移。好。")
    [(0, 19), (20, 27), (27, 29)]
    """
    flowed = _LINE_BREAKS.sub(_flowed, text) if "\n" in text else text
    spans = []
    # The English rules know every script's full stops; they differ only in abbreviations.
    for found in sentencex.get_sentence_boundaries("en", flowed):
        start, end = found["start_index"], found["end_index"]
        sentence = text[start:end].lstrip()
        if sentence:
            start = end - len(sentence)
            spans.append((start, start + len(sentence.rstrip())))
    return spans


def _flowed(breaks: re.Match[str]) -> str:
    """As long as what it replaces, so that offsets hold."""
    return ("\n\n" if breaks[0].count("\n") > 1 else "").ljust(len(breaks[0]))
