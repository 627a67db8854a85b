from sample_graph import iri
from support import PERSON

from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, PROV, RDF


def add_to(change):
    ran = {PROV.wasAssociatedWith: PERSON.iri, PROV.startedAtTime: now(), PROV.endedAtTime: now()}
    change.add(deciding := iri("deciding"), {RDF.type: EG.Deciding, **ran})
    change.add(amending := iri("amending"), {RDF.type: EG.PolicyChange, **ran})
    settings = {EG.ifProven: EG.allow, EG.ifUnproven: EG.ask, EG.ifClashing: EG.block}
    settings |= {EG.minLift: 0.1, EG.minChance: 0.9, EG.policyLayer: EG.defaultLayer}
    made = {RDF.type: EG.PolicyAmendment, PROV.wasGeneratedBy: amending}
    change.add(rule := iri("policy-rule"), {**made, **settings})
    evidence = {EG.overlapScore: 0.0, EG.replayLift: 1.0, EG.gainChance: 0.95, EG.underRule: rule}
    evidence |= {EG.reviewOf: iri("carrier"), EG.clashCheck: EG.noClash}
    decided = {EG.decision: EG.approved, EG.decidedIn: deciding}
    review = change.generate(iri("review"), EG.PromotionReview, {**evidence, **decided})
    change.add(iri("carrier"), {EG.promotedBy: review})
