"""Names a thread after the phrases that its claims share and the rest of the graph does not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from epigraph.sources.language import CJK

_CLAUSE = re.compile(r"[^\W_]+(?:(?:[-'’ ]|\.(?=\S))[^\W_]+)*")
_UNSPACED = re.compile(f"[{CJK}]{{2,}}")
_VAGUE = frozenset(
    """
    a about above after again against all almost already also always am an and another any anyone
    anything are around as at back be became because become becomes been before being below best
    better between both but by came can can't cannot come comes could did didn't different do does
    doesn't doing don't done down during e.g each either else enough etc even ever every everyone
    everything few first for from get gets getting give given gives go goes going good got had has
    have having he her here him his how however i i'd i'll i'm i've i.e if in instead into is isn't
    it it's its itself just know last least less let lets like likely little lot lots made make
    makes making many may maybe me mean means might more most much must my myself need needs never
    new next no not nothing now of off often on once one ones only onto or other others our out over
    own per rather really said same say says see seem seems she should since so some someone
    something sometimes still such take takes than that that's the their them themselves then there
    there's these they they're thing things think this those though three through thus to too two
    under until
    towards up upon us use used uses using usually very via want was way ways we we're well were
    what when where whether which while who whose why will with within without won't would yet you
    you'll you're your
    """.split()  # noqa: SIM905 (as a list it would fill a page)
)
_BEFORE_NOUNS = {"a", "an", "the", "of", "in", "for", "with", "on", "about", "our", "your", "each"}
_AFTER_NOUNS = {"is", "are", "was", "were", "has", "have", "can", "will", "must", "should"}
FALLBACK = "Unnamed"

Key = tuple[str, ...]


def name_for(
    statements: Sequence[str],
    titles: Sequence[str],
    rarity: Callable[[str], float],
    taken: Container[str] = (),
) -> str:
    """One phrase, and a second where the first is a lone word or `taken` has it in lower case.

    `titles` are the titles and headings above the statements: authors name their own topics well.

    >>> name_for(["The heat pump hums.", "We moved the heat pump."], [], lambda word: 1.0)
    'Heat pump'
    """
    chosen: list[str] = []
    stems: set[str] = set()
    name = FALLBACK
    for weight, key, phrase in (ranked := _ranked(statements, titles, rarity)):
        if chosen and weight < ranked[0][0] / 4 and name.casefold() not in taken:
            break
        if _UNSPACED.fullmatch(phrase):
            # Runs of characters overlap, and "and" would be the wrong word between them.
            if set(phrase).isdisjoint("".join(chosen)):
                chosen.append(phrase)
                if (name := "、".join(chosen)).casefold() not in taken:
                    break
        elif not any(stem in phrase.casefold() for stem in stems):
            chosen.append(phrase)
            stems.update(word[:5] for word in key)
            name = " and ".join(filter(None, [", ".join(chosen[:-1]), phrase]))
            if len(stems) > 1 and name.casefold() not in taken:
                break
    return (name[0].upper() + name[1:])[:120]


def _ranked(
    statements: Sequence[str], titles: Sequence[str], rarity: Callable[[str], float]
) -> list[tuple[float, Key, str]]:
    claims_with: Counter[Key] = Counter()
    spellings: dict[Key, Counter[str]] = defaultdict(Counter)
    nouns: set[Key] = set()
    for statement in statements:
        phrases = {}
        for words, is_noun in _phrases(statement):
            phrases[_key(words)] = " ".join(words)
            nouns.update([_key(words)] * is_noun)
        claims_with.update(phrases.keys())
        for key, phrase in phrases.items():
            # A capital that opens a sentence says nothing of how the phrase is spelt.
            spellings[key][phrase] += 1 if statement.startswith(phrase) else 3
    named = {_key(words) for title in titles for words, _ in _phrases(title)}
    scored = []
    for key, count in sorted(claims_with.items(), key=lambda each: (-each[1], each[0]))[:30]:
        phrase = spellings[key].most_common(1)[0][0]
        words = phrase.split()
        length = len(phrase) / 2 if _UNSPACED.fullmatch(phrase) else len(words)
        like_a_topic = (2.5 if key in named else 1) * (1 if key in nouns else 0.3)
        weight = (count - 0.9) * max(map(rarity, words)) ** 0.5 * length**1.2 * like_a_topic
        scored.append((weight, key, phrase))
    return sorted(scored, key=lambda each: (-each[0], each[1]))


def _key(words: list[str]) -> Key:
    return tuple(word.casefold().removesuffix("'s").removesuffix("s") for word in words)


def _phrases(statement: str) -> Iterator[tuple[list[str], bool]]:
    """Runs of up to three telling words, and whether each stands where a noun would."""
    for run in _UNSPACED.findall(statement):
        yield from (([run[i : i + n]], True) for n in (2, 3, 4) for i in range(len(run) - n + 1))
    for clause in _CLAUSE.findall(_UNSPACED.sub(",", statement).replace("’", "'")):
        words = clause.split()
        lower = ["", *map(str.casefold, words), ""]
        telling = [len(w) > 1 and w.casefold() not in _VAGUE and not w[0].isdigit() for w in words]
        for length in (1, 2, 3):
            for start in range(len(words) - length + 1):
                span = slice(start, end := start + length)
                inner_of = length == 3 and words[start + 1] == "of"
                if all(telling[span][:: 2 if inner_of else 1]):
                    ends_there = end == len(words) or not telling[end]
                    is_noun = lower[end + 1] in _AFTER_NOUNS or (
                        lower[start] in _BEFORE_NOUNS and ends_there
                    )
                    yield words[span], is_noun and not lower[end].endswith(("ed", "ly"))
