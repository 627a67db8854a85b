import random
from datetime import timedelta
from xml.etree import ElementTree

import numpy as np
import pytest
from pyoxigraph import NamedNode
from sample_graph import change_of
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss
from support import PERSON

from epigraph.api.errors import NotPermitted, Refused, UsageError
from epigraph.evaluation.forecasts import calibration
from epigraph.evaluation.forecasts.board import ForecastBoard, add_forecast, add_outcome
from epigraph.evaluation.forecasts.summary import plot_of, summary_of
from epigraph.evaluation.forecasts.table import read_forecasts
from epigraph.evaluation.research import ResearchLog
from epigraph.kg.change import Principal
from epigraph.kg.terms import now
from epigraph.kg.vocabulary import EG, OWL, PROV

DAY = timedelta(days=1)


@pytest.fixture
def board(graph):
    return ForecastBoard(graph, PERSON, None)


@pytest.mark.parametrize("bins", [1, 5, 7, 10, 20])
def test_scores_equal_scikit_learns_even_on_the_edges_of_bins(bins):
    draw = random.Random(bins)
    pairs = [(p := round(draw.random(), 2), draw.random() < p) for _ in range(500)]
    said, seen = np.array(pairs).T
    curve = calibration.calibration_curve(pairs, bins)

    assert calibration.brier_score(pairs) == pytest.approx(brier_score_loss(seen, said), abs=1e-12)
    ours = [[each[key] for each in curve] for key in ("observed", "predicted")]
    assert np.allclose(ours, calibration_curve(seen, said, n_bins=bins), rtol=0, atol=1e-12)


def test_a_board_sums_up_and_plots(board):
    for text, probability, outcome in (("a", 0.9, 1), ("b", 0.8, 0), ("c", 0.7, 0.5)):
        board.resolve(NamedNode(board.predict(text, probability, None)["id"]), outcome * 1.0, None)
    board.predict("d", 1e-9, now() + DAY)

    summary = summary_of(board.forecasts(), 5)

    assert (summary["brier"], summary["hit_rate"]) == pytest.approx((0.23, 1 / 3))
    assert [[each["text"] for each in summary[key]] for key in ("surprises", "open")] == [
        ["b"],
        ["d"],
    ]
    assert len(ElementTree.fromstring(plot_of(summary)).findall(".//{*}circle")) == 2


def test_the_gate_refuses_a_late_forecast_by_any_route(board, graph):
    made = graph.store.node(NamedNode(board.predict("Rain", 0.5, None)["id"]))
    at_once, backdated, vouched = change_of(), change_of(), change_of()
    add_outcome(at_once, graph.store.node(add_forecast(at_once, "Sun", 0.5, None)), 1.0, now())
    backdated.replace(
        add_forecast(backdated, "Sun", 0.5, None), {PROV.wasGeneratedBy: made[PROV.wasGeneratedBy]}
    )
    vouched.add(
        add_forecast(vouched, "Sun", 0.5, None), {EG.dueAt: now() - DAY, EG.timing: EG.inTime}
    )

    for attempt in (
        lambda: board.predict("Sun", 0.5, now() - DAY),
        lambda: board.resolve(made.iri, 1.0, now() - DAY),
        lambda: board.resolve(made.iri, 1.0, now() + DAY),
        *(lambda change=change: graph.commit(change) for change in (at_once, backdated, vouched)),
    ):
        with pytest.raises(Refused, match="-timing"):
            attempt()
    assert [each["outcome"] for each in board.forecasts()] == [None]


def test_the_gate_refuses_an_edit_and_a_second_outcome(board, graph):
    forecast = NamedNode(board.predict("Rain", 0.5, None)["id"])
    board.resolve(forecast, 0.0, None)

    for edit in ({EG.probability: 0.1}, {EG.text: "Sun"}, {EG.dueAt: now() + DAY}):
        with (
            pytest.raises(Refused, match="never change"),
            graph.changing(EG.Forecasting, PERSON) as change,
        ):
            change.replace(forecast, edit)
    with pytest.raises(Refused, match="never change"):
        board.resolve(forecast, 1.0, None)


def test_a_forecast_is_resolved_only_by_its_author_or_the_user_in_its_project(graph):
    forecast = NamedNode(ForecastBoard(graph, Principal("a"), "app").predict("x", 0.5, None)["id"])

    with pytest.raises(NotPermitted):
        ForecastBoard(graph, Principal("b"), "app").resolve(forecast, 1.0, None)
    with pytest.raises(UsageError, match="not a forecast of this project"):
        ForecastBoard(graph, PERSON, "other").resolve(forecast, 1.0, None)
    assert ForecastBoard(graph, PERSON, "app").resolve(forecast, 1.0, None)["by"] == "a"


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    (file := tmp_path / "t.csv").write_bytes(
        b'\xef\xbb\xbfBets\r\n"What";P;Won\r\na;0,25;TRUE\r\n;;\r\nb;80%;\r\n'
    )
    assert [(f["probability"], f["outcome"]) for f in read_forecasts(file, "p", "won")] == [
        (0.25, 1),
        (0.8, None),
    ]
    file.write_text("p,won\n80,1\n")
    with pytest.raises(UsageError, match="line 2 has '80'"):
        read_forecasts(file, "p", "won")


def test_contested_is_inferred_from_the_ontology(graph, monkeypatch):
    log = ResearchLog(graph, PERSON, None)

    assert not log.record("Caching helps.", [("Faster.", True), ("Cheaper.", True)])["contested"]
    assert not log.record("Retries help.", [("Slower.", False)])["contested"]
    assert log.record("caching  helps", [("Stale.", False), ("Faster.", True)])["contested"]
    assert [(h["text"], len(h["supporting"]), h["contested"]) for h in log.hypotheses()] == [
        ("Caching helps.", 2, True),
        ("Retries help.", 0, False),
    ]
    defining = (EG.ContestedHypothesis, OWL.equivalentClass)
    monkeypatch.setattr(graph.schema, "facts", [f for f in graph.schema.facts if f[:2] != defining])
    assert not any(each["contested"] for each in log.hypotheses())


def test_disconfirming_evidence_cannot_be_dropped(graph):
    (against,) = ResearchLog(graph, PERSON, None).record("It works", [("No", False)])[
        "disconfirming"
    ]

    with (
        pytest.raises(Refused, match="stays in the log"),
        graph.changing(EG.Researching, PERSON) as change,
    ):
        change.erase(NamedNode(against["id"]))
