"""All the scores of a set of forecasts, and their plot."""

from collections.abc import Sequence

from epigraph.api.errors import UsageError
from epigraph.api.operations.evaluation_results import Forecast, ForecastSummary
from epigraph.evaluation.forecasts import calibration

MAX_BINS = 100
SURPRISES_SHOWN = 10
# The plot's square, in a picture of 440 by 460.
_LEFT, _TOP, _SIDE = 60, 50, 350


def summary_of(forecasts: Sequence[Forecast], bins: int) -> ForecastSummary:
    if not 1 <= bins <= MAX_BINS:
        raise UsageError(f"bins is {bins}. Give a number from 1 to {MAX_BINS}.")
    resolved = [(each, outcome) for each in forecasts if (outcome := each["outcome"]) is not None]
    pairs = [(each["probability"], outcome) for each, outcome in resolved]
    return {
        "resolved": len(pairs),
        "brier": calibration.brier_score(pairs) if pairs else None,
        "hit_rate": calibration.hit_rate(pairs) if pairs else None,
        "calibration": calibration.calibration_curve(pairs, bins),
        "surprises": [resolved[n][0] for n in calibration.surprises(pairs)[:SURPRISES_SHOWN]],
        "open": [each for each in forecasts if each["outcome"] is None],
        "plot": None,
        "notes": [],
    }


def plot_of(summary: ForecastSummary) -> str:
    """A reliability diagram as SVG. It holds only numbers, so nothing needs escaping."""
    if summary["brier"] is None:
        raise UsageError("No forecast is resolved, so there is nothing to plot. Resolve one.")

    def x(share: float) -> float:
        return round(_LEFT + _SIDE * share, 1)

    def y(share: float) -> float:
        return round(_TOP + _SIDE * (1 - share), 1)

    ticks = "".join(
        f'<path d="M{x(t)} {y(0)}V{y(1)}M{x(0)} {y(t)}H{x(1)}" stroke="#e3e3e3"/>'
        f'<text x="{x(t)}" y="{y(0) + 18}">{t:.0%}</text>'
        f'<text x="{x(0) - 6}" y="{y(t) + 4}" text-anchor="end">{t:.0%}</text>\n'
        for t in (0, 0.2, 0.4, 0.6, 0.8, 1)
    )
    points = [(x(b["predicted"]), y(b["observed"]), b["count"]) for b in summary["calibration"]]
    dots = "".join(
        f'<circle cx="{across}" cy="{down}" r="4" fill="#1f6feb"/>'
        f'<text x="{across + 12:.1f}" y="{down + 16:.1f}" font-size="10">{count:,}</text>\n'
        for across, down, count in points
    )
    line = " ".join(f"{across},{down}" for across, down, _ in points)
    title = f"Calibration of {summary['resolved']:,} forecasts, Brier score {summary['brier']:.3f}"
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 440 460" width="440"
 height="460"><title>{title}</title><rect width="440" height="460" fill="white"/>
<g font-family="sans-serif" font-size="12" text-anchor="middle">
<text x="{x(0.5)}" y="22" font-size="14">{title}</text>
{ticks}<path d="M{x(0)} {y(0)}L{x(1)} {y(1)}" stroke="#777" stroke-dasharray="4"/>
<polyline points="{line}" fill="none" stroke="#1f6feb" stroke-width="2"/>
{dots}<text x="{x(0.5)}" y="{y(0) + 42}">Forecast (each point gives its count)</text>
<text transform="translate(16 {y(0.5)}) rotate(-90)">How often it happened</text>
</g></svg>
"""
