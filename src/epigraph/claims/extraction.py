"""Picks out the sentences of a passage that assert something, and makes each stand alone.

There is no parser here. English is read from its function words, word endings and a list of common
verbs; other languages are read from punctuation, length and a few opening words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from epigraph.claims.detector import english
from epigraph.sources.document import Block, Kind
from epigraph.sources.language import is_english
from epigraph.sources.sentences import sentence_spans


@dataclass(frozen=True, slots=True)
class Sentence:
    """A claim: `text` as the note words it, and `statement` in a form that stands alone."""

    text: str
    statement: str
    line: int | None


@dataclass(frozen=True, slots=True)
class _Context:
    """What a sentence can lean on. `previous` is None at the start, and empty after a non-claim."""

    previous: str | None
    topic: str
    speaker: str | None


KINDS_WITH_CLAIMS = frozenset({Kind.PROSE, Kind.ITEM, Kind.STEP, Kind.QUOTE})
_LONGEST_CLAIM = 600  # characters
_CLOSERS = "\"'”’»)]」』）*_ "
_FULL_STOPS = tuple(".!。！।۔")
_QUESTION_OR_LEAD_IN = (*"?？؟:：,，…", "...")
_STRUCK = re.compile(r"~~(?=[^\s~]).+?(?<=[^\s~])~~", re.DOTALL)
_FORMULA_MARK = re.compile(r"[=\\{}^_|<>$]")

_UNSPACED = re.compile(r"[぀-ヿ㐀-鿿฀-๿]")  # Japanese, Chinese and Thai put no space between words
_UNSPACED_NO_CLAIM = re.compile(
    r"(?:^|，)(?:[请請](?!注意|求)|点击|點擊|单击|选择|打开|输入|按下|前往|参见|详见)"
    r"|(?:ください|なさい|ましょう|[すた]か|吗|嗎)[。！]?$"
)
_UNSPACED_LEANS = re.compile(r"它|这|這|该|該|此|其[^他它]|[こそ][れの]")

_CONNECTIVE = re.compile(
    r"(?:(?:however|also|thus|therefore|hence|moreover|furthermore|additionally|in addition"
    r"|instead|in fact|similarly|finally|as a result|of course|in other words|that is|well|yes"
    r"|yeah|oh),|(?:but|and|yet|so(?! far| much| many| long)),?"
    r"|(?:please )?(?:note|remember|keep in mind|be aware|be mindful) that|note:) (?=\w)",
    re.IGNORECASE,
)
_SIGNPOST = re.compile(
    r"\b(?:the following|as follows|(?:see|shown|listed|described) (?:below|above))\b"
    r"|\b(?:covered|described|explained|documented) (?:in|on) (?:\S+ ){1,5}(?:page|section|guide)\b"
    r"|\bpp\. \d|^in proceedings of\b"
    r"|^(?:here(?: is| are|['’]s)|let['’]s|let us|thanks?|hey|hi|hello|wow|how)\b"
    r"|^(?:examples?|e\.g\.|question|objection|todo)\s?[:—]"
    r"|\bthis (?:page|guide|section|article|post|tutorial),? "
    r"(?:you|we|I|will|explains|describes|lists|shows|covers)\b",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"(it|they|he|she|its|their|his|her)(?:['’](s|re|ll|ve))? ", re.IGNORECASE)
_CONTRACTIONS = {"s": "is ", "re": "are ", "ll": "will ", "ve": "have ", None: ""}
_EMPTY_IT = re.compile(
    r"it(?:['’]s| is| was| can be| (?:would|may|might) be) (?:(?!used|meant|designed)[\w'’]+ ){1,3}"
    r"(?:to|that|whether) |it (?:turns out|seems|appears|follows|takes|took)\b",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"(?:this|that|these|those|such|both(?= are| have| of)|the (?:former|latter))\b"
    r"(?! (?:morning|afternoon|evening|week|month|year|quarter)\b)",
    re.IGNORECASE,
)
_BARE_LABEL = re.compile(
    r"(?:problem|issue|pro|con|advantage|disadvantage|downside|benefit|solution)s?: ", re.IGNORECASE
)
_LEADS_ON = english.word_set("because if when that and or are is include includes")
_STATES = english.word_set("on off up down")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur)\b|我|私")


def claims_in(blocks: Sequence[Block], title: str) -> list[Sentence]:
    """Return the claims of one passage in reading order.

    >>> block = Block(Kind.PROSE, "The cache is small. It holds ten items. Why?", line=3)
    >>> [claim.statement for claim in claims_in([block], "Notes")]
    ['The cache is small.', 'The cache holds ten items.']
    """
    claims = []
    previous: str | None = None
    for block in blocks:
        if block.kind not in KINDS_WITH_CLAIMS:
            previous = previous if block.kind is Kind.HEADING else ""
            continue
        topic = _topic_of(block, title)
        speaker = block.record.speaker if block.record else None
        # Struck text is withdrawn. Blanks in its place keep the offsets true.
        standing = _STRUCK.sub(lambda struck: " " * len(struck[0]), block.text)
        for start, end in sentence_spans(standing):
            text, meant = (" ".join(each[start:end].split()) for each in (block.text, standing))
            if meant != text:
                meant = re.sub(r" (?=[.,;!?](?: |$))", "", meant)
            statement = _statement_of(meant, _Context(previous, topic, speaker))
            previous = statement or ""
            if statement:
                claims.append(Sentence(text, statement, block.line_at(start)))
    return claims


def _topic_of(block: Block, title: str) -> str:
    """The nearest heading or title that has a word in it; a date is not a topic."""
    if block.record:  # a file of records is named after none of them
        return block.record.title or ""
    candidates = (*reversed(block.headings), title)
    return next((name for name in candidates if any(map(str.isalpha, name))), "")


def _statement_of(text: str, context: _Context) -> str | None:
    bare = text.rstrip(_CLOSERS)
    if len(text) > _LONGEST_CLAIM or bare.endswith(_QUESTION_OR_LEAD_IN) or _is_formula(text):
        return None
    finished = bare.endswith(_FULL_STOPS)
    if not text.isascii() and len(_UNSPACED.findall(text)) * 4 > len(text):
        statement = _unspaced_statement(text, finished, context)
    elif is_english(text):
        statement = _english_statement(text, finished, context)
        statement = None if statement and _says_nothing(statement) else statement
    else:
        statement = text if text.count(" ") >= (2 if finished else 5) else None
    if statement and context.speaker and _FIRST_PERSON.search(text):
        return f"{context.speaker}: {statement}"
    return statement


def _is_formula(text: str) -> bool:
    return len(_FORMULA_MARK.findall(text)) > 3 or sum(map(str.isalpha, text)) * 5 < len(text) * 2


def _unspaced_statement(text: str, finished: bool, context: _Context) -> str | None:
    if len(text) < (6 if finished else 12) or _UNSPACED_NO_CLAIM.search(text):
        return None
    return _under_topic(text, context) if _UNSPACED_LEANS.match(text) else text


def _english_statement(text: str, finished: bool, context: _Context) -> str | None:
    if connective := _CONNECTIVE.match(text):
        text = _capitalised(text[connective.end() :])
    words = english.words_of(text)
    if len(words) < 3 or _SIGNPOST.search(text):
        return None
    if english.is_question(words) or english.is_instruction(words):
        return None
    if not finished and words[-1] in _LEADS_ON:
        return None
    if english.lacks_subject(words):
        could_be_noun = words[1] in english.PREPOSITIONS  # "Notes from the workshop."
        return _with_subject(text, context) if finished and not could_be_noun else None
    if not english.is_clause(words, punctuated=finished):
        return None
    if (pronoun := _PRONOUN.match(text)) and not _EMPTY_IT.match(text):
        return _without_pronoun(pronoun, context)
    if _POINTER.match(text):
        return _without_pointer(text, words, context)
    after_label = words[words.index(":") + 1 :] if ":" in words[:4] else []
    if _BARE_LABEL.match(text) or (len(after_label) > 1 and english.lacks_subject(after_label)):
        return _under_topic(text, context)
    return text


def _says_nothing(statement: str) -> bool:
    """As in "A deal is a deal" and "I think so": it takes two things to relate them."""
    words = set(english.words_of(statement))
    return len(words - english.FUNCTION_WORDS) < 2 and words.isdisjoint(_STATES)


def _with_subject(text: str, context: _Context) -> str | None:
    """Under the heading `sort()`, "Returns a list." says that sort() returns a list."""
    if context.previous is None and _is_noun_phrase(context.topic):
        return f"{context.topic} {text[0].lower()}{text[1:]}"
    return None


def _without_pronoun(pronoun: re.Match[str], context: _Context) -> str | None:
    word = pronoun[1].lower()
    if context.previous is None:
        subject = context.topic if _is_noun_phrase(context.topic) else None
    else:
        subject = english.subject_of(context.previous)
    if not subject or english.is_plural(subject) != (word in ("they", "their")):
        return None
    if word in ("its", "their", "his", "her"):
        subject += "'" if subject.endswith("s") else "'s"
    verb = _CONTRACTIONS[pronoun[2] and pronoun[2].lower()]
    return f"{subject} {verb}{pronoun.string[pronoun.end() :]}"


def _without_pointer(text: str, words: Sequence[str], context: _Context) -> str | None:
    """Tie "This plugin …" to the topic, and a bare "This …" to the sentence before it."""
    first, _, rest = text.partition(" ")
    if not english.opens_with_verb(words[1:]):
        return _under_topic(text, context)
    if context.previous and first.lower() in ("this", "that"):
        return f"{context.previous.rstrip('.!')}, which {rest}"
    return None


def _under_topic(text: str, context: _Context) -> str | None:
    return f"{context.topic}: {text}" if context.topic else None


def _is_noun_phrase(topic: str) -> bool:
    words = english.words_of(topic)
    return (
        0 < len(words) <= 5
        and not topic.endswith("?")
        and topic.lower() not in english.STOCK_HEADINGS
        and words[0] not in english.QUESTION_WORDS | english.PREPOSITIONS
        and not english.is_instruction(words)
    )


def _capitalised(text: str) -> str:
    first_word = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first_word.islower() else text
