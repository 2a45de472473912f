"""Reading one column of a table, with a report of what was read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Literal

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import WorkbenchError
from workbench.engine.network.binning import Bins
from workbench.engine.network.cells import is_gap
from workbench.engine.network.spelling import Spellings
from workbench.engine.network.variable import Variable
from workbench.engine.records.dataset import Column
from workbench.engine.records.spelling import match_names
from workbench.files.data.choices import NOT_APPLICABLE, ColumnChoices, Gaps, Kind
from workbench.files.data.columns.answers import Answers
from workbench.files.data.columns.quantities import Quantities
from workbench.files.data.columns.tick_boxes import boxes_of
from workbench.files.data.columns.uncertain_values import with_sets
from workbench.files.data.detection.guessing import guess_kind, propose_states
from workbench.files.data.text_table import TextColumn, TextTable

NOT_IN_MODEL = "the model has no such variable"


@dataclass(frozen=True, eq=False)
class ColumnReport:
    """What was read from one column. Rows are counted once each, but `gaps` counts records.

    `columns` has one column of sets, or one for each ticked box, or none. `sets` counts the
    rows that allow several states, and `several` those that give several answers.
    `answers` counts the rows that give each answer, before any is renamed, and
    `gap_spellings` those that hold each text that is read as a gap. `stars` counts those
    that state ignorance. `choices` are the user's, with what was proposed.
    """

    name: str
    kind: Kind | Literal["counts"]
    reason: str = ""
    columns: tuple[Column, ...] = ()
    sets: int = 0
    several: int = 0
    gaps: int = 0
    gaps_read_as: Gaps = "unrecorded"
    merges: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    answers: Mapping[str, int] = field(default_factory=dict)
    gap_spellings: Mapping[str, int] = field(default_factory=dict)
    bins: Bins | None = None
    stars: int = 0
    choices: ColumnChoices = field(default_factory=ColumnChoices)
    problem: WorkbenchError | None = None


@dataclass(frozen=True, eq=False)
class ColumnReader:
    """Reads the columns of `table`. `model` has the variables that they are to match."""

    table: TextTable
    model: Mapping[str, Variable] | None
    gaps: Gaps
    counts: Floats | None

    def read(
        self, column: TextColumn, choices: ColumnChoices, target: Variable | None
    ) -> ColumnReport:
        """Return the report on a column. A mistake in it is the report's `problem`."""
        gaps = "unrecorded" if choices.gaps == "not_applicable" else choices.gaps or self.gaps
        report = ColumnReport(column.name, "states", gaps_read_as=gaps, choices=choices)
        is_open = not (choices.kind or column.declared)
        try:
            if (
                self.table.conventions == "netica"
                and choices.kind != "left_out"
                and (target or self.model is None)
            ):
                frame = target.states if target else choices.states or ()
                column = with_sets(self.table, column, frame, choices.answers)
            quantities = Quantities(self.table, column, choices)
            kind, reason = self._kind(quantities, target)
            report = replace(report, kind=kind, reason=reason)
            if kind == "left_out":
                return report
            if kind == "numbers":
                bins = self._bins(quantities, target)
                column = quantities.binned(bins)
                report = replace(report, bins=bins, answers=_words_given(quantities))
                self._refuse_words(quantities, bins, target)
            elif not column.is_plain:
                frames = column.declared, choices.states, target and target.states
                column = quantities.plainly(state for frame in frames for state in frame or ())
            ticked = choices.several == "all_of" and kind == "states"
            read = Answers(self.table, column, choices, None if ticked else target)
            report = replace(report, answers=_answers_given(read), gap_spellings=_gaps_given(read))
            if is_open and kind == "states" and (proposed := propose_states(read)) != choices:
                read, report = replace(read, choices=proposed), replace(report, choices=proposed)
            if choices.gaps == "not_applicable":
                skipped = dict.fromkeys(report.gap_spellings, (NOT_APPLICABLE,))
                meanings = {**skipped, **read.choices.answers}
                order = read.choices.order or read.variable.states
                read = replace(read, choices=replace(read.choices, answers=meanings, order=order))
            report = (
                self._ticked(read, report)
                if ticked
                else _one_of(read, report, self._weights(column))
            )
            return _with_proposed_merges(report, choices)
        except WorkbenchError as problem:
            return replace(report, problem=problem)

    def _kind(self, quantities: Quantities, target: Variable | None) -> tuple[Kind, str]:
        choices = quantities.choices
        if choices.kind == "left_out":
            return "left_out", "as chosen"
        if self.model is not None and not target and choices.several != "all_of":
            return "left_out", NOT_IN_MODEL
        frame = target.states if target else choices.states
        if frame and Bins.named(frame) and (quantities.points | quantities.ranges).any():
            return "numbers", ""
        if choices.kind or choices.cuts:
            return choices.kind or "numbers", ""
        if frame or choices.several or choices.separator:
            return "states", ""
        return guess_kind(quantities, self._weights(quantities.column))

    def _bins(self, quantities: Quantities, target: Variable | None) -> Bins:
        choices = quantities.choices
        if target and (bins := Bins.named(target.states)):
            return bins
        if choices.cuts:
            return Bins(choices.cuts)
        return Bins.named(choices.states or ()) or quantities.usual_bins(
            self._weights(quantities.column)
        )

    def _refuse_words(self, quantities: Quantities, bins: Bins, target: Variable | None) -> None:
        known = Spellings((*bins.names, *(target.states if target else ()), "*"))
        column = quantities.column
        places = np.flatnonzero(quantities.words)
        for at, text in zip(places, column.texts.gather(places), strict=True):
            if not (known.find(text) or all(map(known.find, text.split("|")))):
                what = (
                    "is not a number, as the rest of the column is; correct it, "
                    "or give it a meaning in the import choices"
                )
                raise self.table.refusal(column, np.array([at]), what)

    def _ticked(self, answers: Answers, report: ColumnReport) -> ColumnReport:
        boxes = boxes_of(answers)
        model = self.model or {}
        pairs = match_names((box.name for box in boxes), model)
        columns = [
            Answers(self.table, box, ColumnChoices(), model.get(pairs.get(box.name, ""))).read(
                gaps_unknown=report.gaps_read_as == "unknown"
            )
            for box in boxes
            if self.model is None or box.name in pairs
        ]
        if not columns:
            return replace(report, kind="left_out", reason=NOT_IN_MODEL)
        gaps = ceil(self._weights(boxes[0])[(boxes[0].texts == "").to_numpy()].sum())
        several = _several(answers)
        return replace(
            report, columns=tuple(columns), gaps=gaps, several=several, merges=answers.merges
        )

    def _weights(self, column: TextColumn) -> Floats:
        if self.counts is None:
            return column.tallies.astype(np.float64)
        return np.bincount(column.codes, self.counts, len(column.texts)).astype(np.float64)


def _one_of(answers: Answers, report: ColumnReport, weights: Floats) -> ColumnReport:
    rows = list(zip(answers.masks, answers.column.tallies.tolist(), strict=True))
    settled = report.kind == "numbers" or answers.choices.states or answers.target
    return replace(
        report,
        columns=(answers.read(gaps_unknown=report.gaps_read_as == "unknown"),),
        sets=sum(count for mask, count in rows if mask.bit_count() > 1),
        several=0 if settled else _several(answers),
        gaps=ceil(weights[[not mask for mask in answers.masks]].sum()),
        merges=answers.merges,
        stars=sum(
            count for names, (_, count) in zip(answers.given, rows, strict=True) if names is None
        ),
    )


def _with_proposed_merges(report: ColumnReport, chosen: ColumnChoices) -> ColumnReport:
    merges = dict(report.merges)
    for text in sorted(report.choices.answers.keys() - chosen.answers.keys()):
        (state,) = report.choices.answers[text]
        merges[state] = (*merges.get(state, ()), text)
    return replace(report, merges=merges)


def _answers_given(answers: Answers) -> dict[str, int]:
    declared = answers.column.declared or answers.choices.states or ()
    return {**dict.fromkeys(declared, 0), **answers.tallied(answers.given)}


def _words_given(quantities: Quantities) -> dict[str, int]:
    """Return the first few texts that are no numbers, so that the user can explain them."""
    places = np.flatnonzero(quantities.words | quantities.chosen)[:100]
    column = quantities.column
    return dict(zip(column.texts.gather(places), column.tallies[places].tolist(), strict=True))


def _gaps_given(answers: Answers) -> dict[str, int]:
    spellings = Counter[str]()
    column = answers.column
    for text, names, count in zip(
        column.texts, answers.given, column.tallies.tolist(), strict=True
    ):
        if names == () and is_gap(text):
            spellings[text] += count
    return spellings


def _several(answers: Answers) -> int:
    rows = zip(answers.given, answers.column.tallies.tolist(), strict=True)
    return sum(count for names, count in rows if names and len(names) > 1)
