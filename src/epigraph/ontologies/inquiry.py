"""One operation's questions to the reasoner, and its account of what may weaken the answers."""

import re
from collections.abc import Iterable
from typing import Any

from epigraph.api.operations.ontology_results import Coherence, Reading, Reasoning, Verdict
from epigraph.kg.terms import Fact
from epigraph.kg.vocabulary import shorten
from epigraph.ontologies.closure import Closure
from epigraph.ontologies.mending import (
    missing_declarations,
    overloaded_expressions,
    without_unused_expressions,
)
from epigraph.ontologies.survey import HERMIT, Inferred, Survey
from epigraph.reasoning.hermit.client import Hermit, Undecided, document_of
from epigraph.reasoning.hermit.zeros import BOTH_ZEROS, signs_of_zeros

_JAVA_CLASS = re.compile(r"^[\w.]+Exception: ")
_SHOWN = 10
_MOST_VIOLATIONS = 100


def listed(names: Iterable[str]) -> str:
    """
    >>> listed(map(str, range(12)))
    '0; 1; 2; 3; 4; 5; 6; 7; 8; 9; and 2 more'
    """
    every = list(dict.fromkeys(names))
    more = [f"and {len(every) - _SHOWN:,} more"] if every[_SHOWN:] else []
    return "; ".join(every[:_SHOWN] + more)


def _guessed(names: list[str]) -> str:
    return f"These are not declared, so their kind is told from their use: {listed(names)}."


def reading_of(closures: list[Closure], partial: bool) -> Reading:
    """With `partial`, a missing import is noted and does not leave the answer open."""
    documents = [document for closure in closures for document in closure.documents]
    missing = {name: reason for closure in closures for name, reason in closure.missing.items()}
    gaps = [f"The import {name} is left out: {reason}." for name, reason in missing.items()]
    notes = gaps if partial else ["--ignore-missing-imports answers for the rest."] * bool(gaps)
    if guessed := [name for document in documents for name in document.guessed]:
        notes.append(_guessed(guessed))
    return {
        "files": list(dict.fromkeys(str(each.place) for each in documents if each.place)),
        "missing_imports": [{"iri": name, "reason": reason} for name, reason in missing.items()],
        "unchecked": [text for each in closures for text in each.failures]
        + ([] if partial else gaps),
        "notes": notes,
    }


class Inquiry:
    """The process holds one inquiry at a time. `account` grows as questions go unanswered."""

    def __init__(
        self, hermit: Hermit, closures: list[Closure], choice: str = "auto", partial: bool = False
    ) -> None:
        self.hermit = hermit
        self.closures = closures
        self.choice = choice
        self.account: Reasoning = {
            "reasoner": None,
            "ignored_axioms": 0,
            "opaque_datatypes": [],
            "outside_dl": [],
            **reading_of(closures, partial),
        }
        documents = (document for closure in closures for document in closure.documents)
        if len({s for each in documents for s in signs_of_zeros(each.facts, each.source)}) > 1:
            self.account["unchecked"].append(BOTH_ZEROS)
        self._stopped = any(each.failures for each in closures)
        written = [each.facts for each in closures]
        survey = self._open(written)
        if survey and (survey.unread or survey.undeclared):
            mended = list(map(self._mended, written))
            survey = survey if mended == written else self._open(mended)
        if survey:
            survey.unread += [text for facts in written for text in overloaded_expressions(facts)]
            self._take(survey)

    def ask(self, question: str, *arguments: Any) -> Any:
        """Call a function of the `jvm` package. None if the reasoner gave up, now or before."""
        if self._stopped:
            return None
        try:
            return self.hermit.ask(f"{__package__}.jvm.{question}", *arguments)
        except Undecided as error:
            self._stopped = True
            self.account["unchecked"].append(self._why(str(error)))
            return None

    def verdict(self, found: Inferred | None) -> Verdict:
        """A fault in what was read is a fault in the whole. Finding none there proves nothing."""
        if found and found.empty != []:
            return "inconsistent" if found.empty is None else "incoherent"
        return "undecided" if self.account["unchecked"] else "coherent"

    def coherence(self, found: Inferred | None) -> Coherence:
        return {
            "verdict": self.verdict(found),
            "unsatisfiable": (found and found.empty) or [],
            "labels": found.labels if found else {},
            **self.account,
        }

    def _open(self, ontologies: list[list[Fact]]) -> Survey | None:
        survey: Survey | None = self.ask(
            "study:open_studies", list(map(document_of, ontologies)), self.choice
        )
        return survey

    def _mended(self, facts: list[Fact]) -> list[Fact]:
        if declarations := missing_declarations(facts):
            self.account["notes"].append(_guessed(sorted(each[0].value for each in declarations)))
        return declarations + without_unused_expressions(facts)

    def _why(self, failure: str) -> str:
        reasoner = self.account["reasoner"]
        failure = _JAVA_CLASS.sub("", failure).rstrip(".")
        why = f"{reasoner or 'The OWL API'} gave no answer. {failure}."
        if reasoner == HERMIT:
            why += " `--reasoner elk` gives a partial answer."
        return why

    def _take(self, survey: Survey) -> None:
        account, notes = self.account, self.account["notes"]
        account["reasoner"] = survey.reasoner
        account["ignored_axioms"] = survey.ignored
        account["opaque_datatypes"] = sorted(set(survey.opaque))
        account["outside_dl"] = list(dict.fromkeys(survey.outside_dl))[:_MOST_VIOLATIONS]
        if survey.unread:
            account["unchecked"].append(
                f"These are not well-formed OWL 2 DL, and are left out: {listed(survey.unread)}. "
                "Declare their terms, and complete their expressions."
            )
        if survey.ignored:
            notes.append(
                f"Axioms that ELK ignored, in whole or in part: {survey.ignored:,}. What it "
                "infers is true, but it may miss something."
            )
        if survey.opaque:
            notes.append(
                "HermiT lacks these datatypes, so they are opaque, and what turns on their "
                f"values may be missed: {listed(map(shorten, account['opaque_datatypes']))}."
            )
        if survey.undeclared:
            notes.append(
                "These properties are not declared as OWL properties, so they are read as "
                f"annotations, from which nothing follows: {listed(survey.undeclared)}."
            )
