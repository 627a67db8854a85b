"""What the detector needs to know about one text, worked out once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from epigraph.claims.detector import english
from epigraph.claims.detector.quantities import Quantity, read_quantities

_NEGATIONS = english.word_set(
    "not no never none nobody nothing neither without rarely seldom hardly"
)
_CONTRASTS = (("instead", "of"), ("rather", "than"))
_TO_BE = english.word_set("is are was were")
_ENDS_A_CLAUSE = english.SUBORDINATORS | english.word_set(", ; : — but so which")
_SETS_A_CONDITION = english.word_set(
    "if when whenever once unless on in with for under after before during"
)
_OPENS_A_CONDITION = _SETS_A_CONDITION | {"as", "at", "without"}
_SOMEONE_OR_OTHER = english.word_set(
    "a an some someone somebody one two three four five several another"
)


@dataclass(frozen=True, slots=True)
class Wording:
    """A text as sets of topics: the stems of its words that carry meaning."""

    words: tuple[str, ...]
    spellings: dict[str, str]  # every word, by its stem
    topics: frozenset[str]  # all but those in quantities
    subject: frozenset[str]  # empty where there is none to be found
    predicate: tuple[str, ...]  # the words from the verb on
    verb: str  # the stem of the first of them that carries meaning
    cases: frozenset[str]  # of phrases such as "for guests" or "in winter"
    condition: frozenset[str]  # of an opening such as "On Linux," or "If the disk is full,"
    label: frozenset[str]  # before a colon, as a speaker's name is
    denials: tuple[tuple[str, frozenset[str]], ...]  # each negation, with the topics that it denies
    quantities: tuple[Quantity, ...]
    is_incident: bool  # "A user reported a crash" is about one user, who is not identified
    is_passive: bool
    is_instruction: bool
    is_question: bool

    def lacks(self, topics: frozenset[str]) -> frozenset[str]:
        return topics.difference(self.spellings)


@lru_cache(maxsize=16_384)
def wording_of(text: str) -> Wording:
    words = english.words_of(text)
    quantities, rest = read_quantities(text)
    plain = english.words_of(rest) if quantities else words
    start = english.main_clause_start(words)
    opening, clause = words[:start], words[start:]
    label = opening[: opening.index(":")] if ":" in opening else []
    is_instruction = english.is_instruction(words)
    verb = 0 if is_instruction else english.likely_verb_index(clause) or 0
    main_verb = next((word for word in clause[verb:] if word not in english.FUNCTION_WORDS), "")
    return Wording(
        words=tuple(words),
        spellings={english.stem(part): part for word in words for part in word.split("-")},
        topics=_topics_in(plain),
        subject=_topics_in([word for word in clause[:verb] if not english.is_adverb(word)]),
        predicate=tuple(clause[verb:]),
        verb=english.stem(main_verb),
        cases=_topics_in(_in_case_phrases(plain)),
        condition=_topics_in(opening if opening and opening[0] in _OPENS_A_CONDITION else []),
        label=_topics_in([word for word in label if word not in english.STOCK_HEADINGS]),
        denials=tuple(_denials_in(words)),
        quantities=quantities,
        is_incident=bool(verb) and clause[0] in _SOMEONE_OR_OTHER and _narrates(clause[verb:]),
        is_passive=english.is_participle(main_verb) and clause[verb] in _TO_BE,
        is_instruction=is_instruction,
        is_question=text.rstrip().endswith("?"),
    )


def _topics_in(words: Sequence[str]) -> frozenset[str]:
    return frozenset(
        english.stem(part)
        for word in words
        for part in word.split("-")
        if part[0].isalnum() and part not in english.FUNCTION_WORDS and part not in _NEGATIONS
    )


def _in_case_phrases(words: Sequence[str]) -> list[str]:
    return [
        word for at, word in enumerate(words) if _SETS_A_CONDITION & {*words[max(at - 2, 0) : at]}
    ]


def _denials_in(words: Sequence[str]) -> Iterator[tuple[str, frozenset[str]]]:
    for at, word in enumerate(words):
        following = words[at + 1 : at + 7]
        if (word, *following[:1]) in _CONTRASTS:
            word = f"{word} {following[0]}"
        elif word not in _NEGATIONS or following[:1] in (["only"], ["just"]):
            continue
        if following[:1] != [","]:
            yield word, _topics_in(list(takewhile(lambda w: w not in _ENDS_A_CLAUSE, following)))


def _narrates(predicate: Sequence[str]) -> bool:
    """Whether the verb tells what happened or is happening, rather than what holds in general."""
    verb, after = predicate[0], "".join(predicate[1:2])
    in_progress = verb in _TO_BE and after.endswith("ing")
    return in_progress or english.is_past(verb)
