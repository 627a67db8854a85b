"""The fourth stage: contradictions, among tonight's claims too. It only proposes."""

from epigraph.claims.contradictions import Critic, propose
from epigraph.claims.neighbourhood import Neighbourhood
from epigraph.kg.change import Principal
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.batches import batches
from epigraph.sources.language import is_english


def critique(around: Neighbourhood, principal: Principal) -> list[str]:
    """Returns what went unchecked."""
    memory, reader = around.memory, around.reader
    critic = Critic(reader, memory.shelf)
    foreign = 0
    # Of claims that repeat each other, one is judged; when it goes, the next takes its place.
    for change, claims in batches(around, principal, EG.Critique, EG.RepeatLink):
        english = [claim for claim in claims if is_english(reader.node(claim)[EG.text])]
        foreign += len(claims) - len(english)
        speakers = [c for c in english if memory.indexes.claims.speaker_for(c) == c]
        judged = critic.judge(around.near(speakers))
        change.note({EG.model: memory.settings.nli})
        propose(reader, change, judged)
        memory.graph.commit(change)
    if not foreign:
        return []
    return [f"{foreign} new claims are not in English, and were not checked for contradictions."]
