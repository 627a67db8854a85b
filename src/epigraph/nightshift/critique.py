"""The fourth stage: contradictions, among tonight's claims too. It only proposes."""

from epigraph.api.progress import report
from epigraph.claims.assisted.judging import review
from epigraph.claims.conflicts.critic import Critic, side_of
from epigraph.claims.conflicts.listing import open_contradictions
from epigraph.claims.conflicts.proposing import explanation, is_conflict, propose
from epigraph.claims.detector.pairs import Judgement, Pair
from epigraph.claims.neighbourhood import CLAIMS_AT_ONCE, INTAKE, Neighbourhood
from epigraph.kg.change import Change
from epigraph.kg.node import Node
from epigraph.kg.vocabulary import EG
from epigraph.models.language.protocol import LanguageModel
from epigraph.nightshift.backlog import Backlog, Night
from epigraph.retrieval.hits import Reader
from epigraph.sources.language import is_english


def critique(night: Night, around: Neighbourhood, unchecked: list[str]) -> None:
    memory, reader = night.memory, around.reader
    critic = Critic(reader, memory.shelf)
    # Of claims that repeat each other, one is judged; when it goes, the next takes its place.
    backlog = Backlog(night, EG.Critique, INTAKE, lambda a: around.unsettled_by(a, EG.RepeatLink))
    english = {claim for claim in backlog.items if is_english(reader.node(claim)[EG.text])}
    if foreign := len(backlog.items) - len(english):
        unchecked.append(
            f"{foreign:,} of the new claims are not in English, so they were not checked for "
            "contradictions."
        )
    for change, claims, _ in backlog.work_through(CLAIMS_AT_ONCE):
        speakers = [c for c in claims if c in english and memory.indexes.claims.speaker_for(c) == c]
        change.note({EG.model: memory.settings.nli})
        propose(reader, change, critic.judge(around.near(speakers)))
    if night.language_model:
        _second_opinion(night, night.language_model, unchecked)


def _second_opinion(night: Night, model: LanguageModel, unchecked: list[str]) -> None:
    """A language model reads each open finding once. One that it rejects is withdrawn."""
    reader = Reader(night.memory.store)
    waiting = [each for each in open_contradictions(reader) if not each[EG.reviewedIn]]
    unusable = 0
    for done, contradiction in enumerate(waiting):
        report("Asking the language model about contradictions", done, len(waiting))
        a, b = sorted(side.value for side in contradiction.all(EG.side))
        pair = Pair(side_of(reader, reader.node(a)), side_of(reader, reader.node(b)), 1.0)
        if (judgement := review(pair, _as_judged(contradiction, a), model)) is None:
            unusable += 1
            continue
        change = Change(EG.Critique, night.principal)
        change.note({EG.model: model.name})
        change.add(contradiction.iri, {EG.reviewedIn: change.activity})
        if is_conflict(judgement):
            change.replace(contradiction.iri, explanation((a, b), judgement))
        else:
            change.note({EG.reason: judgement.reason})
            change.retire(contradiction.iri)
        night.memory.graph.commit(change)
        if done + 1 < len(waiting):
            night.check_time()
    if unusable:
        unchecked.append(f"The language model gave no usable opinion on {unusable} findings.")


def _as_judged(contradiction: Node, first: str) -> Judgement:
    later = contradiction[EG.later]
    return Judgement(
        "update" if later else "contradiction",
        contradiction[EG.score],
        contradiction[EG.reason],
        (contradiction[EG.firstSpan] or "", contradiction[EG.secondSpan] or ""),
        None if later is None else "a" if later.value == first else "b",
    )
