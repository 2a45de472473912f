"""Columns of numbers and ranges, and their bins."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from workbench.engine.arrays import Bools, Floats
from workbench.engine.network.binning import HIGH_END, LOW_END, OPEN_ABOVE, Bins, format_cut
from workbench.engine.network.cells import GAPS
from workbench.engine.network.spelling import Spellings
from workbench.engine.records.bits import code_type
from workbench.files.data.cells import safe_json
from workbench.files.data.choices import ColumnChoices
from workbench.files.data.numbers import read_numbers
from workbench.files.data.text_table import TextColumn, TextTable

# Among numbers these can only mean that one is missing.
_NO_NUMBER = [*(gap.lower() for gap in GAPS), "nan", "null", "-", "–", "—", "."]
# Numbers that `plainly` respells: a typographic minus or 2.0, then also thousands marks, and
# then also decimal commas.
_ADORNED = r"^−[\d.]+$|^-?(0|[1-9]\d{0,14})\.00?$"
_GROUPED = r"^[-−]?[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d+)?$|" + _ADORNED
_MARKED = r"^[-−]?\d+([.,\s'’]\d{3})+([.,]\d+)?$|^[-−]?\d+,\d+$|" + _ADORNED


@dataclass(frozen=True, eq=False)
class Quantities:
    """A column's texts as numbers, ranges such as `30..45` or `<5`, and words."""

    table: TextTable
    column: TextColumn
    choices: ColumnChoices

    @cached_property
    def chosen(self) -> Bools:
        """Which texts the user has given a meaning."""
        texts, mapped = self.column.texts, Spellings(self.choices.answers)
        if not self.choices.answers:
            return np.zeros(len(texts), np.bool_)
        return np.array([mapped.find(text) is not None for text in texts], np.bool_)

    @cached_property
    def missing(self) -> Bools:
        """Which texts stand for no number at all."""
        if self.column.readings.numeric.all():
            return np.zeros(len(self.column.texts), np.bool_)
        missing: Bools = self.column.texts.str.to_lowercase().is_in(_NO_NUMBER).to_numpy()
        return missing & ~self.chosen

    @cached_property
    def points(self) -> Bools:
        """Which texts are single numbers."""
        return self.column.readings.numeric & ~self.chosen

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and greatest number that each text allows, or NaN if it is a word."""
        low = np.where(self.points, self.table.values(self.column), np.nan)
        high = low.copy()
        ranges = np.flatnonzero(self.ranges)
        low[ranges], high[ranges] = (ends[self.ranges[self._others]] for ends in self._ends)
        return low, high

    @cached_property
    def ranges(self) -> Bools:
        """Which texts are ranges."""
        ranges = np.zeros(len(self.points), np.bool_)
        low, high = self._ends
        ranges[self._others] = (low <= high) & (np.isfinite(low) | np.isfinite(high))
        return ranges

    @cached_property
    def words(self) -> Bools:
        """Which texts are neither numbers, ranges nor gaps, and have no chosen meaning."""
        return ~(self.points | self.ranges | self.missing | self.chosen)

    def usual_bins(self, weights: Floats) -> Bins:
        """Return bins of about equal weight. Each end of a range counts for half of it."""
        ends, weights = np.concatenate(self.bounds), np.tile(weights, 2)
        return Bins.balanced(ends[np.isfinite(ends)], weights[np.isfinite(ends)])

    def binned(self, bins: Bins) -> TextColumn:
        """Return the column with the names of bins in place of its numbers and ranges."""
        self._refuse_mixed_scales()
        (low, high), names = self.bounds, bins.names
        placed = ~np.isnan(low)
        spans = bins.holding(low[placed]) * len(names) + bins.holding(high[placed])
        distinct, places = np.unique(spans, return_inverse=True)
        texts = [safe_json(names[s // len(names) : s % len(names) + 1]) for s in distinct.tolist()]
        others = self.column.texts.clone().scatter(np.flatnonzero(self.missing), "").filter(~placed)
        codes = np.empty(len(placed), code_type(len(texts) + len(others)))
        codes[placed], codes[~placed] = places, len(texts) + np.arange(len(others))
        return replace(
            self.column,
            texts=pl.concat([pl.Series(others.name, texts, pl.String), others]),
            codes=codes[self.column.codes],
            declared=names,
        )

    def plainly(self, known: Iterable[str]) -> TextColumn:
        """Return the column with `2,500` spelled `2500`, `0,5` spelled `0.5` and `NaN` blank.

        That is, if it holds only numbers, and unless a `known` state is spelled so.
        """
        texts, choices = self.column.texts, self.choices
        marked = texts.str.contains(_GROUPED if self.table.separator == "," else _MARKED).to_numpy()
        absent = self.missing & ~texts.is_in(list(GAPS)).to_numpy()
        if not (marked | absent).any() or choices.separator or choices.several:
            return self.column
        if self.words.any() or not self.points.any():
            return self.column
        free = ~texts.is_in(list(known)).to_numpy()
        texts = texts.clone().scatter(np.flatnonzero(absent & free), "")
        if len(places := np.flatnonzero(marked & self.points & free)):
            texts.scatter(places, [format_cut(value) for value in self.bounds[0][places].tolist()])
        return replace(self.column, texts=texts)

    def _refuse_mixed_scales(self) -> None:
        percents = self.points & self.column.texts.str.ends_with("%").to_numpy()
        bare, values = self.points & ~percents, self.bounds[0]
        if percents.any() and 0 < values[bare].max(initial=0) <= 1:
            what = "may be a share or a percentage; write % in every cell of the column, or in none"
            raise self.table.refusal(self.column, np.flatnonzero(bare & (values > 0)), what)

    @cached_property
    def _others(self) -> Bools:
        return ~(self.points | self.missing | self.chosen)

    @cached_property
    def _ends(self) -> tuple[Floats, Floats]:
        if not self._others.any():
            return np.empty(0), np.empty(0)
        texts = self.column.texts.filter(self._others)
        if not texts.str.contains(r"\.\.|^[<>≤≥]|\+$").any():
            return np.full(len(texts), np.nan), np.full(len(texts), np.nan)
        low, high = self._end(texts, LOW_END, -np.inf), self._end(texts, HIGH_END, np.inf)
        below = texts.str.contains(OPEN_ABOVE).to_numpy()
        return low, np.where(below, np.nextafter(high, -np.inf), high)

    def _end(self, texts: pl.Series, pattern: str, unbounded: float) -> Floats:
        groups = texts.str.extract_groups(pattern).struct.unnest()
        ends = groups.select(pl.coalesce(pl.all())).to_series()
        mark = self.table.decimal or ("," if self.column.readings.marks == {","} else ".")
        values = read_numbers(ends.fill_null("")).values(mark)
        return np.where(ends.is_null().to_numpy(), unbounded, values)
