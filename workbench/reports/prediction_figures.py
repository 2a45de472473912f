"""ROC and calibration curves, beside those of always guessing the commonest state."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from workbench.engine.formatting import shortened
from workbench.engine.prediction.performance import Performance
from workbench.reports import palette

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LONGEST_NAME = 24
_FIRM_RECORDS = 10
_BASELINE = {"color": "#8a94a1", "linewidth": 1, "linestyle": "--", "zorder": 1}


def usual_state(performance: Performance) -> str:
    """Return the state that errs most often; of two, the rarer, as a disease is."""
    size, counts = performance.truth.target.size, performance.counts
    totals = counts[:size].sum(axis=1)
    at = totals.argmin() if size == 2 else (totals - counts.diagonal()[:size]).argmax()
    return performance.truth.target.states[int(at)]


def draw_curves(performances: Mapping[str, Performance], state: str, figure: Figure) -> None:
    """Draw each model's ROC curve for `state`, and the calibration of the same state's BetP.

    With more than two states, it is the best state's BetP that is calibrated: a single state
    would seldom have the records.
    """
    roc, calibration = figure.subplots(1, 2)
    first = next(iter(performances.values()))
    judged = state if first.truth.target.size == 2 else None
    lines, labels = [], []
    for at, (name, each) in enumerate(performances.items()):
        colour, curve = palette.SERIES[at % len(palette.SERIES)], each.roc(state)
        if curve:
            roc.plot(curve.false_positives, curve.true_positives, color=colour, linewidth=1.6)
        points = each.calibration(judged)
        # A line through the shares of a few records would draw their noise.
        firm = points.records >= _FIRM_RECORDS
        lines += calibration.plot(points.predicted[firm], points.observed[firm], color=colour, lw=1)
        sizes = 6 + 70 * np.sqrt(points.records / points.records.sum())
        calibration.scatter(points.predicted, points.observed, sizes, colour, linewidths=0)
        labels.append(
            shortened(name, _LONGEST_NAME) + (f", area {curve.area:.3f}" if curve else "")
        )
    guess = first.baseline.calibration(judged)
    calibration.plot(guess.predicted, guess.observed, "x", color=_BASELINE["color"])
    (baseline,) = roc.plot([], [], marker="x", **_BASELINE)
    _frame(roc, f"ROC of {shortened(state, 18)}", "false positive rate", "true positive rate")
    subject = "the best state" if judged is None else shortened(state, _LONGEST_NAME)
    _frame(calibration, "Calibration", f"BetP of {subject}", "share that came true")
    figure.legend(
        [*lines, baseline],
        [*labels, "Commonest state, area 0.5"],
        loc="outside lower center",
        ncols=2,
        fontsize=8,
    )


def _frame(axes: Axes, title: str, across: str, up: str) -> None:
    axes.plot([0, 1], [0, 1], color=_BASELINE["color"], linewidth=1, linestyle="--", zorder=1)
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    axes.grid()
