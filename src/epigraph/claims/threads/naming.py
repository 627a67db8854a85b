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
    under until up upon us use used uses using usually very via want was way ways we we're well were
    what when where whether which while who whose why will with within without won't would yet you
    you'll you're your
    """.split()  # noqa: SIM905 (as a list it would fill a page)
)
FALLBACK = "Unnamed"


def name_for(
    statements: Sequence[str], rarity: Callable[[str], float], taken: Container[str] = ()
) -> str:
    """One phrase, and more of them where it is a lone word or `taken` has it in lower case.

    >>> name_for(["The heat pump hums.", "We moved the heat pump."], lambda word: 1.0)
    'Heat pump'
    """
    name, used = "", set[str]()
    for key, phrase in _ranked(statements, rarity):
        if used.isdisjoint(key) and not any(word in phrase for word in used):
            used.update(key)
            name = f"{name}, {phrase}" if name else phrase[0].upper() + phrase[1:]
            if len(used) > 1 and name.casefold() not in taken:
                break
    return name[:120] or FALLBACK


def _ranked(
    statements: Sequence[str], rarity: Callable[[str], float]
) -> list[tuple[tuple[str, ...], str]]:
    claims_with: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for statement in statements:
        phrases = {_key(words): " ".join(words) for words in _phrases(statement)}
        claims_with.update(phrases.keys())
        for key, phrase in phrases.items():
            spellings[key][phrase] += 1
    scored = []
    for key, count in sorted(claims_with.items(), key=lambda each: (-each[1], each[0]))[:30]:
        phrase = spellings[key].most_common(1)[0][0]
        words = phrase.split()
        specific = max(map(rarity, words)) ** 0.5
        length = len(phrase) / 2 if _UNSPACED.fullmatch(phrase) else len(words)
        scored.append((-(count - 0.9) * specific * length**1.2, key, phrase))
    return [(key, phrase) for _, key, phrase in sorted(scored)]


def _key(words: list[str]) -> tuple[str, ...]:
    return tuple(word.casefold().removesuffix("'s").removesuffix("s") for word in words)


def _phrases(statement: str) -> Iterator[list[str]]:
    for run in _UNSPACED.findall(statement):
        yield from ([run[i : i + n]] for n in (2, 3, 4) for i in range(len(run) - n + 1))
    for clause in _CLAUSE.findall(_UNSPACED.sub(",", statement).replace("’", "'")):
        words = clause.split()
        telling = [len(w) > 1 and w.casefold() not in _VAGUE and not w[0].isdigit() for w in words]
        for length in (1, 2, 3):
            for start in range(len(words) - length + 1):
                span = slice(start, start + length)
                inner_of = length == 3 and words[start + 1] == "of"
                if all(telling[span][:: 2 if inner_of else 1]):
                    yield words[span]
