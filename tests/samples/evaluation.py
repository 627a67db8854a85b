from sample_graph import iri

from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, PROV, RDFS


def add_to(change):
    file = change.generate(iri("traces"), EG.ImportedFile, {EG.path: "/traces.jsonl"})
    pile = change.create(iri("pile"), EG.Pile, {RDFS.label: "Sums"})
    failure = {EG.traceId: "1", EG.task: "1 + 1?", EG.grade: EG.failed, EG.pile: pile}
    trace = change.generate(iri("trace"), EG.Trace, {EG.importedFrom: file, **failure})
    made = {EG.task: "1 + 1?", EG.scorer: "exact", EG.caseOrigin: "imported", EG.fromTrace: trace}
    case = change.generate(iri("case"), EG.EvalCase, made)
    change.generate(iri("case-score"), EG.CaseScore, {EG.ofCase: case, EG.score: 1.0})
    change.generate(iri("forecast"), EG.Forecast, {EG.text: "Rain.", EG.probability: 0.7})
    # An outcome cannot share a commit with its forecast, so this one is known only by its origin.
    change.add(earlier := iri("earlier-forecast"), {PROV.wasGeneratedBy: iri("refusal")})
    came_out = {EG.outcomeOf: earlier, EG.observed: 1.0, EG.knownAt: now()}
    change.generate(iri("outcome"), EG.ForecastOutcome, came_out)
    hypothesis = change.create(iri("hypothesis"), EG.Hypothesis, {EG.text: "It rains."})
    change.generate(iri("seen"), EG.Observation, {EG.text: "Wet.", EG.speaksFor: hypothesis})
