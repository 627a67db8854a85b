"""Forecasts in the graph. The gate, not this code, refuses one that is late or edited."""

from dataclasses import dataclass
from datetime import datetime

from pyoxigraph import NamedNode

from epigraph.api.errors import NotPermitted
from epigraph.api.operations.evaluation_results import Forecast
from epigraph.evaluation.records import find, made_at, storable, visible
from epigraph.kg.change import Change, Principal, Properties
from epigraph.kg.node import Node
from epigraph.kg.store import Store
from epigraph.kg.terms import mint, now
from epigraph.kg.vocabulary import EG, PROV, RDF, RDFS
from epigraph.reasoning.graph import Graph

DISTILLER = "distiller"


@dataclass(frozen=True)
class ForecastBoard:
    graph: Graph
    principal: Principal
    project: str | None

    def predict(self, text: str, probability: float, due: datetime | None) -> Forecast:
        with self.graph.changing(EG.Forecasting, self.principal) as change:
            iri = add_forecast(change, storable(text).strip(), probability, self.project)
            change.add(iri, {EG.dueAt: due})
        return forecast_of(self.graph.store, self.graph.store.node(iri))

    def resolve(self, iri: NamedNode, outcome: float, known: datetime | None) -> Forecast:
        store = self.graph.store
        with self.graph.changing(EG.Forecasting, self.principal) as change:
            forecast = find(store, iri, EG.Forecast, self.project, "forecast summary")
            if is_distillers(store, forecast):
                raise NotPermitted("The distiller resolves its own forecasts. Run `distill`.")
            if self.principal.agent and _author(store, forecast) != self.principal.iri:
                raise NotPermitted("An agent can resolve only its own forecasts. Ask the user.")
            add_outcome(change, forecast, outcome, known or now())
        return forecast_of(store, forecast)

    def forecasts(self) -> list[Forecast]:
        """Oldest first."""
        store = self.graph.store
        found = (forecast_of(store, each) for each in visible(store, EG.Forecast, self.project))
        return sorted(found, key=lambda each: each["made"] or "")


def add_forecast(change: Change, text: str, probability: float, project: str | None) -> NamedNode:
    made: Properties = {
        EG.text: text,
        EG.probability: probability,
        EG.project: change.in_project(project),
    }
    return change.generate(mint("forecast"), EG.Forecast, made)


def add_outcome(change: Change, forecast: Node, observed: float, known: datetime) -> None:
    told: Properties = {EG.outcomeOf: forecast.iri, EG.observed: observed, EG.knownAt: known}
    change.generate(mint("outcome"), EG.ForecastOutcome, {**told, EG.project: forecast[EG.project]})


def outcome_of(store: Store, forecast: NamedNode) -> float | None:
    outcomes = store.subjects(EG.outcomeOf, forecast)
    return float(store.value(outcomes[0], EG.observed)) if outcomes else None


def is_distillers(store: Store, forecast: Node) -> bool:
    return bool(store.value(forecast[PROV.wasGeneratedBy], RDF.type) == EG.Distillation)


def forecast_of(store: Store, node: Node) -> Forecast:
    outcome, due = outcome_of(store, node.iri), node[EG.dueAt]
    by = DISTILLER if is_distillers(store, node) else store.value(_author(store, node), RDFS.label)
    return {
        "id": node.iri.value,
        "text": node[EG.text],
        "probability": node[EG.probability],
        "outcome": outcome,
        "by": by,
        "made": made_at(store, node).isoformat(timespec="milliseconds"),
        "due": due and due.isoformat(timespec="seconds"),
        "overdue": bool(outcome is None and due and due < now()),
    }


def _author(store: Store, forecast: Node) -> NamedNode:
    author: NamedNode = store.value(forecast[PROV.wasGeneratedBy], PROV.wasAssociatedWith)
    return author
