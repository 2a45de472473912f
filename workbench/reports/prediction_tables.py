"""The tables of predictions, scores and surprises."""

import math
from collections.abc import Mapping

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.beliefs.sets import masks_from
from workbench.engine.errors import ModelError
from workbench.engine.formatting import format_share
from workbench.engine.prediction.contest import Contest, Criterion
from workbench.engine.prediction.performance import Performance
from workbench.engine.prediction.predictions import Prediction
from workbench.engine.prediction.scores import Score
from workbench.engine.prediction.surprises import Surprises
from workbench.reports import record_tables as records
from workbench.reports.marginals import set_cell
from workbench.reports.record_tables import Field
from workbench.reports.table import (
    BAR,
    PERCENT,
    RECORDS,
    SHARE,
    Bar,
    Cell,
    Column,
    Kind,
    ResultTable,
    columns_of,
    decimals,
)

BASELINE = "Commonest state"
NO_ANSWER = "No answer"
RATE = Kind("{:.1%}".format)
_LOSS = decimals(3)
# In a list of records, further digits of a probability near 1 would only distract.
_CHANCE = Kind(lambda value: "> 0.999" if 0.999 < value < 1 else format_share(value, 3))
_SURPRISE = Kind(lambda value: "impossible" if value == math.inf else f"{value:.1f}")
_GAP = Kind(lambda gap: f"{gap[0]:+.3f} ± {gap[1]:.3f}".replace("-", "−"), parts=("", "_error"))
_RATE_GAP = Kind(
    lambda gap: f"{100 * gap[0]:+.1f} ± {100 * gap[1]:.1f}".replace("-", "−"), parts=("", "_error")
)


def exported_fields(prediction: Prediction) -> list[Field]:
    """Return the original columns, and then every number of each record's prediction."""
    data, arrays = prediction.cases.original, (prediction.bel, prediction.pl, prediction.betp)
    fields = [*map(records.written, records.written_columns(data))]
    fields += [] if data.source else records.row_numbers(data)[1:]
    fields += [_best(prediction), _kept(prediction)]
    for at, state in enumerate(prediction.states):
        for measure, values in zip(("Bel", "Pl", "BetP"), arrays, strict=True):
            key = f"{measure.lower()}_{state}"
            fields.append(records.numbers(f"{measure}({state})", SHARE, key, values[:, at]))
    if (errors := prediction.standard_errors).any():
        fields.append(records.numbers("Standard error", SHARE, "standard_error", errors))
    return [*fields, _remarks(prediction)]


def shown_fields(prediction: Prediction, *, with_cells: bool = False) -> list[Field]:
    """Return what people read of each record: its name, the truth, and the best state."""
    cases, name = prediction.cases, prediction.target.name
    named = records.identifiers(cases.original)
    columns = [*records.written_columns(cases.original)]
    truth = [each for each in columns if each.variable and each.variable == cases.titles.get(name)]

    def bars(rows: Ints) -> list[Cell]:
        at = rows, prediction.choices[rows]
        ends = (each[at].tolist() for each in (prediction.bel, prediction.pl, prediction.betp))
        return [None if math.isnan(each[0]) else Bar(*each) for each in zip(*ends, strict=True)]

    fields = [*records.row_numbers(cases.original), *named]
    fields += [records.shown(cases.original, each._replace(name="Recorded")) for each in truth]
    fields += [_best(prediction), records.numbers("BetP", _CHANCE, "betp", prediction.betp.max(1))]
    fields.append(Field(Column("Bel to Pl", BAR), bars))
    if (prediction.kept.sum(axis=1) > 1).any():
        fields.append(_kept(prediction))
    if prediction.has_remark.any():
        fields.append(_remarks(prediction))
    shown = {each.column.heading for each in named} | {each.name for each in truth}
    rest = (each for each in columns if with_cells and each.name not in shown)
    return fields + [records.shown(cases.original, each) for each in rest]


def belief_table(prediction: Prediction, row: int) -> ResultTable:
    """Return one record's belief in each state, the likeliest first."""
    bel, pl, betp = (
        each[row].tolist() for each in (prediction.bel, prediction.pl, prediction.betp)
    )
    order = np.argsort(betp, kind="stable")[::-1].tolist() if prediction.answered[row] else []
    return ResultTable(
        [Column("State"), Column("Bel to Pl", BAR), Column("BetP", _CHANCE)],
        [[prediction.states[at], Bar(bel[at], pl[at], betp[at]), betp[at]] for at in order],
    )


def measures_table(scores: Mapping[str, Score]) -> ResultTable:
    """Return a row for each model, and one for the baseline.

    Of several models, each is set against the one that leads.
    """
    contest, first = Contest(scores), next(iter(scores.values()))
    several, leader = len(scores) > 1, contest.best

    def gap(name: str, measure: Criterion) -> list[Cell]:
        if name not in scores or name == leader:
            return [None] * several
        try:
            return [tuple(contest.difference(name, leader, measure))]
        except ModelError:
            return ["not comparable"]

    def against(kind: Kind, key: str) -> list[Column]:
        return [Column("vs. leader", kind, f"{key}_difference")] * several

    if first.prediction is None:
        columns = [
            Column("Model", key="model"),
            Column("Log score", _LOSS, "log_score"),
            *against(_GAP, "log_score"),
            Column("Without arcs", _LOSS, "log_score_without_arcs"),
            Column("Impossible", RECORDS, "impossible"),
            Column("Ignorance", SHARE, "ignorance"),
        ]
        return ResultTable(
            columns,
            [
                [name, s.log_score, *gap(name, "log_score"), *_whole_records(s)]
                for name, s in scores.items()
            ],
        )
    columns = [
        Column("Model", key="model"),
        Column("Accuracy", RATE, "accuracy"),
        *against(_RATE_GAP, "accuracy"),
        Column("Log loss", _LOSS, "log_loss"),
        *against(_GAP, "log_loss"),
        Column("Brier", _LOSS, "brier"),
        *against(_GAP, "brier"),
        Column("Set holds truth", RATE, "coverage"),
        Column("Set size", decimals(2), "set_size"),
    ]
    named = [
        *((name, each.performance) for name, each in scores.items()),
        (BASELINE, first.baseline),
    ]
    rows = [
        [
            name,
            *(own.accuracy, *gap(name, "accuracy")),
            *(own.log_loss, *gap(name, "log_loss")),
            *(own.brier, *gap(name, "brier")),
            *(own.coverage, own.set_size),
        ]
        for name, own in named
    ]
    return ResultTable(columns, rows)


def confusion_headings(performance: Performance) -> list[str]:
    """Name the columns of the confusion matrix. The last is there only if it has records."""
    unanswered = bool(performance.counts[:, -1].any())
    return [*performance.truth.target.states, *[NO_ANSWER] * unanswered]


def confusion_table(performance: Performance) -> ResultTable:
    """Return the confusion matrix, and each row's share that is right. Long names are numbered."""
    names, headings = performance.truth.names, confusion_headings(performance)
    if is_numbered(performance):
        size = performance.truth.target.size
        names[:size] = [f"{at + 1} {name}" for at, name in enumerate(names[:size])]
        headings[:size] = map(str, range(1, size + 1))
    counts = performance.counts[:, : len(headings)].tolist()
    right = [None if math.isnan(each) else each for each in performance.recalls.tolist()]
    return ResultTable(
        [Column("True ↓  Predicted →"), *columns_of(RECORDS, headings), Column("Right", PERCENT)],
        [[name, *row, each] for name, row, each in zip(names, counts, right, strict=True)],
    )


def is_numbered(performance: Performance) -> bool:
    """Whether the states' names are too long to head the confusion matrix."""
    return sum(len(state) + 3 for state in performance.truth.target.states) > 56


def surprise_table(surprises: Surprises, *, with_cells: bool) -> ResultTable:
    """Return each listed record with its oddest cell, and then perhaps all its cells."""
    data, rows = surprises.cases.original, np.array([each.row for each in surprises], np.intp)
    before = [*records.row_numbers(data), *records.identifiers(data)]
    shown = {each.column.heading for each in before[1:]}
    cells = (c for c in records.written_columns(data) if with_cells and c.name not in shown)
    left, right = (
        records.table_of(each, rows) for each in (before, [records.shown(data, c) for c in cells])
    )
    own = [
        Column("Surprise", _SURPRISE, "surprise"),
        Column("Oddest cell", key="variable"),
        Column("Holds", key="value"),
        Column("Expected", key="expected"),
        Column("Chance", SHARE, "chance"),
    ]
    rest = right.rows if right.columns else [()] * len(rows)
    return ResultTable(
        [*left.columns, *own, *right.columns],
        [[*a, *each[1:], *b] for a, each, b in zip(left.rows, surprises, rest, strict=True)],
    )


def _whole_records(score: Score) -> list[Cell]:
    return [score.log_score_without_arcs, score.impossible, score.logs().ignorance]


def _best(prediction: Prediction) -> Field:
    names = np.array([*prediction.states, None], object)
    column = Column("Predicted", key="predicted")
    return Field(column, lambda rows: names[prediction.choices[rows]].tolist())


def _kept(prediction: Prediction) -> Field:
    target = prediction.target

    def cells(rows: Ints) -> list[Cell]:
        masks = masks_from(prediction.kept[rows])
        texts = {mask: target.text(mask) if mask else None for mask in set(masks)}
        texts[target.whole] = set_cell(target.whole, target.states)
        return [texts[mask] for mask in masks]

    return Field(Column("Kept", key="kept"), cells)


def _remarks(prediction: Prediction) -> Field:
    column = Column("Remark", key="remark")
    return Field(column, lambda rows: [prediction.remark(row) or None for row in rows.tolist()])
