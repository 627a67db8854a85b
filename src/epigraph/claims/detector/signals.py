"""How the words of two claims can clash: in number, negation, antonym, frame or value."""

from dataclasses import dataclass
from enum import Enum

from epigraph.claims.detector.english import FUNCTION_WORDS, is_participle, stem, word_set
from epigraph.claims.detector.quantities import Quantity, unmatched
from epigraph.claims.detector.wording import Wording


class Signal(Enum):
    """Each value is the sentence that explains it."""

    NUMBER = 'The figures differ: "{}" against "{}".'
    NEGATION = 'One denies, with "{}", what the other asserts.'
    ANTONYM = 'They use opposite words: "{}" and "{}".'
    FRAME = 'They frame the same matter in opposite ways: "{}" and "{}".'
    VALUE = 'They name different choices for one thing: "{}" and "{}".'


@dataclass(frozen=True, slots=True)
class Clash:
    signal: Signal
    words: tuple[str, ...]  # the negation alone, or the words of `a` and then of `b`
    denied: frozenset[str] = frozenset()

    @property
    def reason(self) -> str:
        return self.signal.value.format(*self.words)


def _poles(table: str) -> dict[str, frozenset[str]]:
    """Map each stem to its opposites, from rows of the form `up rise / down fall`."""
    opposites: dict[str, frozenset[str]] = {}
    for row in table.strip().splitlines():
        left, right = (frozenset(map(stem, pole.split())) for pole in row.split("/"))
        for these, those in ((left, right), (right, left)):
            for word in these:
                opposites[word] = opposites.get(word, frozenset()) | those
    return opposites


_ANTONYMS = _poles(
    """
    increase raise rise grow boost elevate enhance / decrease reduce lower fall drop shrink diminish
    more higher high greater larger large big / less fewer lower low smaller small little minimal
    increase raise boost extend / less fewer smaller shorter
    more higher greater larger longer / decrease reduce cut shorten
    huge great many most / tiny little few minimal
    improve better best help benefit good / worsen worse worst hurt harm impair degrade bad poor
    cause promote induce activate stimulate / prevent inhibit suppress block protect
    allow permit enable accept approve / forbid prohibit ban block disable reject deny refuse
    fast faster quick quicker accelerate / slow slower delay
    long longer / short shorter
    strong stronger / weak weaker
    cheap cheaper free / expensive costly paid
    easy easier simple / hard harder difficult complex complicated confusing
    hot warm warmer / cold cool colder
    before earlier early / after later late
    above over / below under
    inside internal / outside external
    keep save retain / delete remove lose discard
    include / exclude omit
    start begin / stop end finish
    succeed success pass win / fail failure lose
    love like enjoy / hate dislike
    safe secure / dangerous risky
    common frequent often / rare seldom
    open / closed shut
    public / private secret
    true correct right / false wrong
    positive / negative
    present / absent missing
    full / empty
    alive / dead
    online / offline
    local / remote
    on / off
    up upward / down downward
    top / bottom
    first / last
    maximum largest / minimum smallest
    wide wider / narrow narrower
    stay remain / disappear leave
    buy / sell
    show visible / hide
    permanent forever / temporary
    synchronous / asynchronous
    """
)
# The same matter put under opposite terms: how necessary, how many, how alike, by whom.
_FRAMES = _poles(
    """
    must require need mandatory necessary / optional
    always every all / sometimes some
    only / both multiple several any every all
    same identical shared single / different separate independent
    automatic automatically / manual hand
    fixed / customizable configurable adjustable
    """
)
# What leads up to a slot that holds one name: "the default shell is …", "it is called …".
_SINGLES_OUT = word_set("default main primary preferred current")
_NAMING = (("is", "called"), ("is", "named"))
_USING = word_set("use uses used")
_NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "non", "non-", "dis")


def clash_between(a: Wording, b: Wording) -> Clash | None:
    """The plainest clash in the words. It is evidence, not a verdict: it ignores the subjects."""
    if figures := _rival_figures(a, b):
        return Clash(Signal.NUMBER, tuple(figure.written for figure in figures))
    by_a, by_b = _denial(a, b), _denial(b, a)
    if bool(by_a) != bool(by_b):
        return by_a or by_b
    if antonyms := _opposed(a, b, _ANTONYMS) or _prefixed(a, b):
        return Clash(Signal.ANTONYM, antonyms)
    if antonyms := _prefixed(b, a):
        return Clash(Signal.ANTONYM, antonyms[::-1])
    if frames := _opposed(a, b, _FRAMES):
        return Clash(Signal.FRAME, frames)
    if values := _rival_values(a, b):
        return Clash(Signal.VALUE, values)
    return None


def _rival_figures(a: Wording, b: Wording) -> tuple[Quantity, Quantity] | None:
    """Two figures for one thing, neither of which agrees with any on the other side."""
    for x in unmatched(a.quantities, b.quantities):
        for y in unmatched(b.quantities, a.quantities):
            # "20 people" and "50 guests" count the same thing if the first claim is about guests.
            renamed = x.is_count and y.is_count and (x.measure in b.topics or y.measure in a.topics)
            if x.measure == y.measure or renamed:
                return x, y
    return None


def _rival_values(a: Wording, b: Wording) -> tuple[str, str] | None:
    """The one word in which two claims differ, where it fills a slot that has room for one.

    The model takes near synonyms, such as "main" and "master", for the same answer.
    """
    if len(a.words) != len(b.words):
        return None
    differing = [at for at, (x, y) in enumerate(zip(a.words, b.words, strict=True)) if x != y]
    if len(differing) != 1 or not (at := differing[0]):
        return None
    before, x, y, after = a.words[:at], a.words[at], b.words[at], a.words[at + 1 :]
    if x in FUNCTION_WORDS or y in FUNCTION_WORDS or stem(x) == stem(y):
        return None
    if before[-1] in _USING:  # for one purpose, or else two versions of one tool
        fills_a_slot = (bool(after) and after[0] in FUNCTION_WORDS) or x in y or y in x
    else:
        is_a_choice = before[-1] == "is" and not _SINGLES_OUT.isdisjoint(before)
        describes = any(is_participle(word) or stem(word) in _ANTONYMS for word in (x, y))
        fills_a_slot = before[-2:] in _NAMING or (is_a_choice and not after and not describes)
    return (x, y) if fills_a_slot else None


def _denial(a: Wording, b: Wording) -> Clash | None:
    """The first denial in `a` of something that `b` speaks of."""
    for word, denied in a.denials:
        if denied and len(b.lacks(denied)) * 3 <= len(denied) * 2:
            return Clash(Signal.NEGATION, (word,), denied)
    return None


def _opposed(a: Wording, b: Wording, poles: dict[str, frozenset[str]]) -> tuple[str, str] | None:
    """A word that only `a` has, with an opposite that only `b` has."""
    for own, word in a.spellings.items():
        if own in poles and own not in b.spellings:
            for other in sorted(poles[own]):
                if other in b.spellings and other not in a.spellings:
                    return word, b.spellings[other]
    return None


def _prefixed(a: Wording, b: Wording) -> tuple[str, str] | None:
    """A word of `a`, such as "unsafe", that is a word of `b` with a negative prefix."""
    for own, word in a.spellings.items():
        if word.startswith(_NEGATIVE_PREFIXES) and own not in b.spellings:
            for prefix in _NEGATIVE_PREFIXES:
                root = stem(word.removeprefix(prefix))
                if len(word) > len(prefix) + 3 and root in b.topics and root not in a.topics:
                    return word, b.spellings.get(root, root)
    return None
