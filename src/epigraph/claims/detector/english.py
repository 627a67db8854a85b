"""Just enough English grammar to find a sentence's verb, its subject and its mood."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def word_pairs(pairs: str) -> list[tuple[str, str]]:
    return [(pair.partition("/")[0], pair.partition("/")[2]) for pair in pairs.split()]


DETERMINERS = word_set(
    "a an the this these those my your his her its our their each every any some no all both "
    "another several many most"
)
PREPOSITIONS = word_set(
    "of in on at to for from with without by about as into onto over under between through during "
    "across against within per via than like among toward towards up down out off inside outside "
    "above below around upon"
)
SUBJECT_PRONOUNS = word_set("i you he she it we they there")
OBJECT_PRONOUNS = word_set(
    "it them me us him her yourself one something anything everything anyone everyone someone"
)
QUESTION_WORDS = word_set("what why how where who whom whose which")
SUBORDINATORS = word_set(
    "if when whenever once unless while because since although though after before until whether"
)
AUXILIARIES = word_set(
    "am is are was were has have had do does did can could will would shall should may might must"
)
ADVERBS = word_set(
    "not never always also just simply then now first next please still often usually only even "
    "sometimes already again too very really currently optionally finally"
)
FUNCTION_WORDS = (
    DETERMINERS | PREPOSITIONS | SUBJECT_PRONOUNS | OBJECT_PRONOUNS | QUESTION_WORDS
) | (SUBORDINATORS | AUXILIARIES | ADVERBS | word_set("and or but nor so that be been being such"))
STOCK_HEADINGS = word_set(
    "notes overview summary introduction background details example examples usage misc other "
    "conclusion results discussion decisions actions todo readme index untitled abstract "
    "note decision update correction"
)
VERBS = word_set(
    """
    accept access achieve act activate add adjust affect agree aim allow appear apply approve argue
    arrive ask assign assume attach avoid back become begin believe belong block break bring browse
    build buy call cancel capture carry catch cause change charge check choose clear click close
    collapse collect combine come commit compare complete compute configure confirm connect consider
    consist contact contain continue control convert copy cost count cover create customize
    collaborate cut decide decrease define delete depend deploy describe determine disable discover
    display double download drag draw drink drive drop eat edit embed enable encourage encrypt end
    enjoy ensure enter exceed exist expand expect expire explain explore export fail fall feel fetch
    fill filter find finish fit fix focus follow forget generate get give go grow handle happen hate
    hear help hide highlight hit hold hover hurt ignore imagine imply import improve include
    increase indicate inhibit insert install invite involve join keep know lack last launch lead
    learn leave let like limit link list listen live load locate log look lose love lower maintain
    make manage mark match matter mean measure meet merge miss modify move name navigate need note
    notice occur offer open organize own pass paste pay perform pick pin place play point predict
    prefer prepare press prevent produce promote protect provide publish pull purchase push put
    raise reach read receive recommend record reduce refer reflect refuse register reject relaunch
    rely remain remember remove rename repeat replace report represent require reset resize resolve
    restart restore retry return review right-click rise run save say scroll search see seem select
    sell send serve set share ship show sign sit sleep slow solve sort speak specify spend split
    stand start stay stop store submit suggest support suppose swipe switch sync take talk tap teach
    tell tend test think toggle track travel treat trigger trust try turn type understand uninstall
    update upgrade upload use vary verify view visit wait walk want watch wear weigh win work worry
    worsen write
    """
)
IRREGULAR_PAST = dict(
    word_pairs(
        """
        became/become began/begin broke/break brought/bring built/build bought/buy caught/catch
        chose/choose came/come drew/draw drove/drive ate/eat fell/fall felt/feel found/find
        forgot/forget got/get gave/give went/go grew/grow heard/hear held/hold kept/keep knew/know
        led/lead lost/lose made/make meant/mean met/meet paid/pay ran/run rose/rise said/say saw/see
        sold/sell sent/send sat/sit spent/spend spoke/speak stood/stand took/take taught/teach
        told/tell thought/think understood/understand won/win wrote/write
        """
    )
)
_PARTICIPLES = dict(
    word_pairs(
        "broken/break forbidden/forbid chosen/choose given/give hidden/hide "
        "known/know seen/see shown/show "
        "taken/take written/write used/use using/use"
    )
)
_ENDING = re.compile(r"(?<=...)(?:ation|ion|ating|ated|ate|ing|(?<!e)ed|ally|al|(?<!p)ly|able|e)$")

_WORD = re.compile(r"\w+(?:[-./]\w+)*|'\w+|[,:;—]")
_NEGATIVE_CONTRACTION = re.compile(r"\b(?:(can)(?:'t|not)|(won)'t|(\w+)n't)\b")
_CONTRACTED_VERBS = word_set("'m 're 've 'll 'd")
_BEFORE_A_NOUN = DETERMINERS | PREPOSITIONS | word_set("'s and or ,")
_OPENS_A_PHRASE = PREPOSITIONS | SUBORDINATORS | word_set("otherwise alternatively unlike")
_OPENS_A_RELATIVE = word_set("you we that which")
_NOT_A_NOUN = FUNCTION_WORDS | {"perhaps", "nowadays"}
_OPENS_A_CLAUSE = QUESTION_WORDS | SUBORDINATORS | {"that"}


def words_of(text: str) -> list[str]:
    """Lower-case words and clause marks, with "not" spelt out.

    >>> words_of("If so, it can't run.")
    ['if', 'so', ',', 'it', 'can', 'not', 'run']
    """
    text = text.lower().replace("’", "'")
    if "n't" in text or "cannot" in text:
        text = _NEGATIVE_CONTRACTION.sub(lambda m: f"{m[1] or m[3] or 'will'} not", text)
    return _WORD.findall(text)


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Strip common endings, so that forms of one word compare equal.

    >>> {stem(word) for word in ("store", "stores", "stored", "storing")}
    {'stor'}
    """
    word = IRREGULAR_PAST.get(word) or _PARTICIPLES.get(word, word)
    if len(word) > 3 and _looks_plural(word):
        word = word[:-1]
    word = _ENDING.sub("", word)
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:-1] + "i" if len(word) > 2 and word.endswith("y") else word


def is_third_person(word: str) -> bool:
    return word.endswith("s") and (
        word[:-1] in VERBS
        or (word.endswith("es") and word[:-2] in VERBS)
        or (word.endswith("ies") and word[:-3] + "y" in VERBS)
    )


def is_past(word: str) -> bool:
    return word in IRREGULAR_PAST or (word.endswith("ed") and word not in VERBS)


def is_participle(word: str) -> bool:
    return is_past(word) or (word in _PARTICIPLES and not word.endswith("ing"))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or word.endswith(("ally", "bly", "ntly", "tely", "vely", "rely"))


def _looks_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s"))


def _is_verb_after(before: str, word: str) -> bool:
    """Whether `word` is a finite verb, judged by its form and the word before it."""
    if word in AUXILIARIES:
        return before != "to"
    if word in _CONTRACTED_VERBS or (word == "'s" and before in FUNCTION_WORDS):
        return True
    if before in SUBJECT_PRONOUNS:
        return word not in FUNCTION_WORDS and word.isalpha()
    if before in _BEFORE_A_NOUN and before != "this":
        return False
    if word in VERBS:
        return _looks_plural(before) or is_adverb(before) or before == "people"
    return word in IRREGULAR_PAST or is_third_person(word)


def verb_index(words: Sequence[str]) -> int | None:
    """Where the first finite verb is, if there is one that has a subject before it."""
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        after = words[index + 1] if index + 1 < len(words) else "."
        if word not in AUXILIARIES and (after in AUXILIARIES or after == "of"):
            continue  # a noun, as in "daily reports are" and "weekly reviews of"
        if after == "." and is_third_person(word) and words[0] not in {"the", *SUBJECT_PRONOUNS}:
            continue  # a noun again, as in "weekly sales reports"
        if before[0].isdigit() and index > 1 and words[index - 2] in PREPOSITIONS:
            continue  # a unit, as in "for 20 minutes each hour"
        if _is_verb_after(before, word):
            return index
        # An unlisted verb shows itself by its ending and the object that follows.
        inflected = word.endswith("ed") or _looks_plural(word)
        has_object = (
            after in DETERMINERS or after[0].isdigit() or (after == "." and word[-1] == "d")
        )
        if inflected and has_object and before not in _BEFORE_A_NOUN and word not in FUNCTION_WORDS:
            return index
    return None


def likely_verb_index(words: Sequence[str]) -> int | None:
    """Where the main verb is, in a known sentence: any word that could be it will do."""
    end = next((at for at, word in enumerate(words) if at and word in SUBORDINATORS), len(words))
    return verb_index(words[:end]) or next(
        (
            at
            for at, (before, word) in enumerate(pairwise(words[:end]), start=1)
            if before not in _BEFORE_A_NOUN
            and word not in FUNCTION_WORDS
            and (
                word in VERBS or word.endswith("ed") or _looks_plural(word) or _looks_plural(before)
            )
        ),
        None,
    )


def is_clause(words: Sequence[str], *, punctuated: bool) -> bool:
    """Whether there is a subject and a verb. Without a full stop, the verb must be unmistakable."""
    if words[0] == "not" and words[1] not in DETERMINERS | {"only", "everyone", "everything"}:
        return False
    if _looks_plural(words[0]) and words[0] not in _NOT_A_NOUN and words[1] in _OPENS_A_RELATIVE:
        # "Options you can set" has no verb of its own, as "Options you set are saved" has.
        return verb_index(words[3:]) is not None
    index = verb_index(words)
    if punctuated:
        # An unsure verb in last place is more often a noun: "A list of common errors."
        return index is not None or likely_verb_index(words[:-1]) is not None
    if index is None or not (QUESTION_WORDS | {"that"}).isdisjoint(words[:index]):
        return False
    # In "Backup options when the disk is full", the only verb belongs to the condition.
    start = main_clause_start(words)
    return {"if", "when"}.isdisjoint(words[start + 1 : index])


def opens_with_verb(words: Sequence[str]) -> bool:
    first = next((word for word in words if word not in ADVERBS), "")
    return (
        first in AUXILIARIES or first in IRREGULAR_PAST or first == "'s" or is_third_person(first)
    )


def _opens_with_subject(words: Sequence[str]) -> bool:
    """Tells "Search results are cached" from "Search the results": a verb ends the first phrase."""
    index = verb_index(words)
    if index is None:
        return False
    phrase = [word for word in words[1:index] if word not in ADVERBS]
    if "of" in phrase[:2] or "and" in phrase[:2]:
        return _OPENS_A_CLAUSE.isdisjoint(phrase) and SUBJECT_PRONOUNS.isdisjoint(phrase)
    return len(phrase) <= 3 and FUNCTION_WORDS.isdisjoint(phrase) and "," not in phrase


def lacks_subject(words: Sequence[str]) -> bool:
    """As in "Returns a list", "Usually returns a list" and "Can be empty"."""
    if len(words) > 2 and is_adverb(words[0]) and words[0].endswith("ly") and words[0] != "only":
        words = words[1:]
    if words[0] in AUXILIARIES:
        return True
    if words[0].endswith("ed") and words[1] in DETERMINERS:
        return True
    return opens_with_verb(words[:1]) and not _opens_with_subject(words)


def is_question(words: Sequence[str]) -> bool:
    """Finds a question by its word order, for those written without a question mark."""
    if words[0] in QUESTION_WORDS:
        return words[1] in AUXILIARIES or words[1] == "to"
    return words[0] in AUXILIARIES and words[1] in SUBJECT_PRONOUNS | DETERMINERS


def main_clause_start(words: Sequence[str]) -> int:
    """Skip a label ("Linux:") and opening phrases ("On older kernels,")."""
    start = next((at + 1 for at, word in enumerate(words[:4]) if word in (":", "—")), 0)
    while start < len(words) and words[start] in _OPENS_A_PHRASE and "," in words[start:]:
        start = words.index(",", start) + 1
    return start


def is_instruction(words: Sequence[str]) -> bool:
    """Whether the main clause is a command, as in "To save, press Enter"."""
    words = words[main_clause_start(words) :]
    while words and (is_adverb(words[0]) or words[0] == ","):
        words = words[1:]
    if len(words) < 2:
        return False
    if words[0] in ("do", "be"):
        return True
    if words[0] in VERBS:
        return not _opens_with_subject(words)
    # An unlisted verb shows itself by the object that follows, with no other verb in sight.
    return (
        words[1] in ("the", "a", "an", "your")
        and words[0] not in FUNCTION_WORDS
        and not words[0].endswith(("ing", "ly", "s", "ed"))
        and verb_index(words) is None
    )


def subject_of(sentence: str) -> str | None:
    """The noun phrase that opens a simple sentence, as it is written.

    >>> subject_of("The spare gateway is in the shed.")
    'The spare gateway'
    """
    words = words_of(sentence)
    index = verb_index(words)
    if index is None or index > 6:
        return None
    while index and words[index - 1] in ADVERBS:
        index -= 1
    phrase = words[:index]
    written = " ".join(sentence.split()[:index])
    if not phrase or words_of(written) != phrase or {",", ":"} & set(phrase):
        return None
    if phrase[0] in FUNCTION_WORDS - {"the", "a", "an", "our", "my", "your", "each"}:
        return None
    return written if (_OPENS_A_CLAUSE | SUBJECT_PRONOUNS).isdisjoint(phrase) else None


def is_plural(phrase: str) -> bool:
    words = words_of(phrase)
    head = next((w for w, after in pairwise(words) if after in PREPOSITIONS), None)
    return "and" in words or "people" in words or _looks_plural(head or words[-1])
