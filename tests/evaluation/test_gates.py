import math

import numpy as np
import pytest

from epigraph.evaluation.gates import all_of, baseline_gate, overfit_smoke_gate, pre_run_gate


def share_passed(cases: int, baseline: float, candidate: float, trials: int = 1000) -> float:
    random = np.random.default_rng(7)
    draws = (random.random((2, cases)) < [[candidate], [baseline]] for _ in range(trials))
    return sum(baseline_gate(*draw.tolist()).passed for draw in draws) / trials


@pytest.mark.parametrize("cases", [2, 5, 20, 100, 400])
@pytest.mark.parametrize("skill", [0.1, 0.5])
def test_equally_good_systems_seldom_pass(cases, skill):
    assert share_passed(cases, skill, skill) <= 0.05


def test_a_true_lift_of_ten_points_usually_passes():
    assert share_passed(400, 0.45, 0.55) >= 0.8


def test_a_sure_lift_under_the_minimum_is_refused():
    baseline = np.linspace(0, 1, 200)
    found = baseline_gate(list(baseline + 0.01), list(baseline))

    assert found.low > 0 and not found.passed
    assert baseline_gate(list(baseline + 0.01), list(baseline), min_lift=0.01).passed


@pytest.mark.parametrize("failed", [None, math.nan, math.inf])
def test_a_failed_score_is_no_gain_on_either_side(failed):
    assert baseline_gate([failed] * 50, [0.5] * 50).regressed
    assert not baseline_gate([failed] * 50, [-3.0] * 50).passed
    assert not baseline_gate([1.0] * 50, [failed] * 50).passed


def test_no_cases_do_not_pass_and_unpaired_ones_are_an_error():
    assert not baseline_gate([], []).passed
    with pytest.raises(ValueError, match="cannot be paired"):
        baseline_gate([1, 1], [0])


@pytest.mark.parametrize("curve", [[], [1.0], [2, 1.1], [2, math.nan, 0.1], [2, None], [0, 0]])
def test_a_loss_that_does_not_halve_fails(curve):
    assert not overfit_smoke_gate(curve).passed


def test_the_composition_needs_both_and_says_which_failed():
    better, worse = [1] * 40, [0, 1] * 20

    assert pre_run_gate([2, 1], better, worse).passed
    assert "must fall by 50%" in pre_run_gate([2, 1.5], better, worse).reason
    assert "regression" in pre_run_gate([2, 1], worse, better).reason
    assert not all_of().passed
