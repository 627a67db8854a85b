"""The second stage: claims from each passage that has come in since the last."""

from pyoxigraph import NamedNode

from epigraph.api.progress import report
from epigraph.claims.assisted.extraction import claims_by_model
from epigraph.claims.extraction import Sentence, claims_in
from epigraph.claims.reconcile import Withdrawn, add_claims
from epigraph.kg.history import generated
from epigraph.kg.vocabulary import EG
from epigraph.nightshift.backlog import Backlog, Disturbed, Night
from epigraph.retrieval.hits import Reader
from epigraph.retrieval.stored_passages import holds_records, passage_from
from epigraph.sources.passages import blocks_of

PASSAGES_AT_ONCE = 1500


def catalog(night: Night) -> None:
    store, model = night.memory.store, night.language_model

    def passages(scouting: NamedNode) -> list[str]:
        return [p.value for p in generated(store, scouting, EG.Passage) if store.is_active(p)]

    backlog, withdrawn = Backlog(night, EG.Cataloguing, passages), Withdrawn(store)
    # A model's answer is dear, so each is committed at once.
    for change, some, done in backlog.work_through(1 if model else PASSAGES_AT_ONCE):
        report("Making claims", done, len(backlog.items))
        reader = Reader(store)
        for passage in filter(lambda node: node.active, map(reader.node, some)):
            in_records = holds_records(reader.in_context(passage)[EG.path])
            blocks, title = blocks_of(passage_from(passage, in_records)), passage[EG.title] or ""
            sentences = claims_in(blocks, title)
            if model:
                with night.memory.pipeline.released():
                    proposed = claims_by_model(blocks, title, model, night.memory.shelf.nli())
                if store.node(passage.iri) != passage:
                    raise Disturbed
                night.unusable["passages"] += proposed is None
                change.note({EG.model: None if proposed is None else model.name})
                sentences = _with_what_it_missed(proposed or [], sentences)
            add_claims(reader, change, passage, sentences, withdrawn)


def _with_what_it_missed(proposed: list[Sentence], by_rule: list[Sentence]) -> list[Sentence]:
    """Nothing checks that a model has found every claim, so it may only improve on the rules."""
    quoted = [sentence.text for sentence in proposed]
    return proposed + [s for s in by_rule if not any(q in s.text or s.text in q for q in quoted)]
