"""Describes a pair of claims in the numbers that the classifiers weigh.

None depends on the order of the pair.
"""

from collections.abc import Sequence
from itertools import pairwise

from epigraph.claims.detector import english
from epigraph.claims.detector.comparison import Comparison
from epigraph.claims.detector.signals import Signal
from epigraph.models.nli import CONTRADICTION, ENTAILMENT

_POINTERS = english.word_set("this these those such here they them it also too other another")
_THE_PROJECT = english.word_set("project repository repo codebase")
_CONDITIONS = english.word_set("if when whenever once unless")


def word_features(comparison: Comparison) -> dict[str, float]:
    return {
        **_overlap(comparison),
        **_clashes(comparison),
        **_subjects(comparison),
        **_scopes(comparison),
    }


def _overlap(comparison: Comparison) -> dict[str, float]:
    long, short = comparison.long, comparison.short
    a, b = long.statement, short.statement
    clashing = set(map(english.stem, comparison.clash.words if comparison.clash else ()))
    return {
        "cosine": comparison.pair.cosine,
        "short_is_covered": long.share_of(short.text.topics - clashing),
        "long_is_covered": short.share_of(long.text.topics - clashing),
        "shared_topics": len(long.text.topics & short.text.topics),
        "repeat": comparison.is_repeat,
        # As when a sentence of a paper stands beside a claim about it.
        "length_ratio": (len(a.spellings) + 1) / (len(b.spellings) + 1),
        "own_topics": min(len(a.topics - short.known), len(b.topics - long.known - clashing)),
        "length": len(a.spellings),
    }


def _clashes(comparison: Comparison) -> dict[str, float]:
    long, short, clash = comparison.long, comparison.short, comparison.clash
    a, b = long.statement, short.statement
    denied = clash.denied if clash else frozenset()
    return {
        **{signal.name.lower(): comparison.clash_is(signal) for signal in Signal},
        "any_clash": clash is not None,
        "clash_on_one_subject": clash is not None and bool(a.subject) and a.subject == b.subject,
        "denied_is_covered": bool(denied) and min(long.share_of(denied), short.share_of(denied)),
        "one_denies": bool(a.denials) != bool(b.denials),
        "both_deny": bool(a.denials and b.denials),
    }


def _subjects(comparison: Comparison) -> dict[str, float]:
    long, short = comparison.long, comparison.short
    a, b = long.statement, short.statement
    # As in "Ada is the owner" and "Ben is the owner".
    rivals = a.predicate == b.predicate and a.subject != b.subject and _is_sole(a.predicate)
    others = not rivals and comparison.each_has_its_own(lambda side: side.subject)
    return {
        "short_subject_is_covered": rivals or long.share_of(b.subject),
        "long_subject_is_covered": rivals or short.share_of(a.subject),
        "subjects_meet": rivals or bool(a.subject & b.subject),
        "same_subject": rivals or (bool(a.subject) and a.subject == b.subject),
        "other_subjects": others and short.share_of(a.topics),
    }


def _is_sole(predicate: Sequence[str]) -> bool:
    return predicate[:2] in (("is", "the"), ("was", "the"), ("owns", "the"), ("leads", "the"))


def _scopes(comparison: Comparison) -> dict[str, float]:
    """What limits a claim to one case: a condition, a label, or the section that it stands in."""
    pair, both_ways = comparison.pair, comparison.both_ways
    short = comparison.short.statement
    # A memo's scope says which project is meant by "this project", or by "use it here".
    following = pairwise([*short.words, ""])
    words = {word for word, after in following if after not in _THE_PROJECT}
    words -= {"here"} if short.is_instruction else set()
    # "Import from Bear" and "Import from Notion" each speak of what their own note is about.
    own_place = [bool(one.statement.topics & one.place - other.known) for one, other in both_ways]
    other_sections = all(one.section - other.known for one, other in both_ways)
    same_note = bool(pair.a.title) and pair.a.title == pair.b.title
    return {
        "own_condition": 1 - min(y.share_of(x.statement.condition) for x, y in both_ways),
        "own_label": 1 - min(y.share_of(x.statement.label) for x, y in both_ways),
        "long_names_its_place": own_place[0],
        "short_names_its_place": own_place[1],
        "short_is_at_home": bool(short.topics & comparison.short.place),
        "other_sections": other_sections,
        "same_note": same_note,
        "sibling_sections": same_note and other_sections,
        "short_points_elsewhere": not _POINTERS.isdisjoint(words),
        "short_is_conditional": not _CONDITIONS.isdisjoint(words),
        "foretells": sum("will" in one.statement.spellings.values() for one, _ in both_ways),
    }


def reading_features(forward: Sequence[float], backward: float) -> dict[str, float]:
    """`forward` is the model's reading with the longer claim as the premise.

    `backward` is its chance of contradiction the other way round.
    """
    return {
        "forward": forward[CONTRADICTION],
        "backward": backward,
        "weaker": min(forward[CONTRADICTION], backward),
        "entailment": forward[ENTAILMENT],
    }
