"""Figures of comparisons."""

from collections.abc import Sequence

from workbench.engine.validation.comparison import Comparison
from workbench.engine.validation.estimates import Measures, SetComparison
from workbench.engine.validation.verdicts import Verdict
from workbench.reports import palette
from workbench.reports.page_canvas import TEXT_WIDTH, Drawing, Sheet, Type
from workbench.reports.palette import VERDICT_COLOURS

_LABEL, _SMALL = Type(8.0), Type(7.0, colour=palette.MUTED)
_LABEL_WIDTH, _GAP, _END_WIDTH = 130.0, 8.0, 34.0
_TRACK = TEXT_WIDTH - _LABEL_WIDTH - _GAP - _END_WIDTH
_BAR, _ROW, _AXIS_HEIGHT = 7.0, 20.0, 14.0
_LIGHT = 0.3
_MOST_DISTANCES = 12
_CHART, _CHART_MARGIN = 165.0, 34.0


def overview_drawing(comparison: Comparison) -> Drawing:
    """Draw the data's masses against the model's, and the distances of the worst variables."""
    variables = list(comparison.variables.values())

    def draw(sheet: Sheet) -> None:
        masses = sheet.chart((38, 20), (_CHART, _CHART))
        masses.axline((0, 0), slope=1, color=palette.RULE, linewidth=1, zorder=0)
        for verdict, marker in zip(reversed(Verdict), "oo.X", strict=True):
            sets = [s for each in variables if each.verdict is verdict for s in each.sets]
            if sets:
                points = [s.model.m.value for s in sets], [s.data.m.value for s in sets]
                colour = VERDICT_COLOURS[verdict]
                masses.plot(*points, marker, color=colour, ms=4, mew=0, alpha=0.75, label=verdict)
        masses.set(title="Mass of each set", xlabel="model", ylabel="data")
        masses.legend(loc="upper left", fontsize=7, handletextpad=0, borderaxespad=0)
        masses.tick_params(labelsize=7, labelcolor=palette.MUTED)

        worst = variables[:_MOST_DISTANCES]
        distances = sheet.chart((TEXT_WIDTH - _CHART - 12, 20), (_CHART, _CHART))
        colours = [VERDICT_COLOURS[each.verdict] for each in worst]
        distances.barh(range(len(worst)), [each.distance for each in worst], 0.6, color=colours)
        distances.set_yticks(range(len(worst)), [_SMALL.elided(each.name, 90) for each in worst])
        distances.set(title="Worst variables", xlabel="Jousselme distance")
        distances.set_ylim(max(len(worst), _MOST_DISTANCES // 2) - 0.4, -0.6)
        distances.set_xlim(0, max(0.1, 1.05 * max(each.distance for each in worst)))
        distances.locator_params(axis="x", nbins=5)
        distances.tick_params(labelsize=7)
        distances.grid(axis="x")

    description = "The data's masses against the model's, and the largest distances"
    return Drawing(description, _CHART + 20 + _CHART_MARGIN, draw)


def beliefs_drawing(name: str, states: Sequence[SetComparison]) -> Drawing:
    """Draw the model's bar above the data's for each state."""

    def draw(sheet: Sheet) -> None:
        start = _scale(sheet, len(states) * _ROW)
        for row, state in enumerate(states):
            middle = (row + 0.5) * _ROW
            label = _LABEL.elided(state.text, _LABEL_WIDTH)
            sheet.text(_LABEL_WIDTH, middle, label, _LABEL, "right")
            _belief_bar(sheet, start, middle - _BAR - 0.5, state.model, palette.MODEL)
            _belief_bar(sheet, start, middle + 0.5, state.data, palette.DATA)
        for side, text in ((-1, "model"), (1, "data")):
            sheet.text(start + _TRACK + 5, _ROW / 2 + side * 4, text, _SMALL)

    description = f"Belief and plausibility of each state of {name}"
    return Drawing(description, len(states) * _ROW + _AXIS_HEIGHT, draw)


def _scale(sheet: Sheet, height: float) -> float:
    """Draw the grid from 0 to 1, and return where it starts."""
    start = _LABEL_WIDTH + _GAP
    for value in (0, 0.25, 0.5, 0.75, 1):
        at = start + _length(value)
        sheet.line([(at, 0), (at, height)], palette.RULE)
        sheet.text(at, height + 7, f"{value:g}", _SMALL, "centre")
    return start


def _length(value: float) -> float:
    return _TRACK * min(max(value, 0.0), 1.0)


def _belief_bar(sheet: Sheet, x: float, y: float, measures: Measures, colour: str) -> None:
    sheet.box((x, y), (_length(measures.pl.value), _BAR), colour, opacity=_LIGHT)
    sheet.box((x, y), (_length(measures.bel.value), _BAR), colour)
    tick = x + _length(measures.betp.value)
    sheet.line([(tick, y), (tick, y + _BAR)], palette.INK, 1.0)
    for estimate in {measures.bel, measures.pl}:
        if estimate.low < estimate.high:
            ends = [(x + _length(end), y + _BAR / 2) for end in (estimate.low, estimate.high)]
            sheet.line(ends, palette.INK, 0.7)
