"""Gaps, which may depend on other columns and so leave a biased part of the records.

Where each gap is drawn from the model, given the rest of its record, a true model's records are
a plain sample of it again, provided that only recorded cells decide where the gaps are.

Rubin, "Inference and missing data", 1976.
"""

from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Bools
from workbench.engine.exact.batch.answers import AnswerNetwork, over_answers, records_of
from workbench.engine.exact.batch.propagation import complete
from workbench.engine.learning.parameters.gap_check import dependent_gaps
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.engine.records.alignment import column_of
from workbench.engine.records.dataset import GAP, Column, Dataset
from workbench.engine.records.selection import take
from workbench.engine.validation.setting import Mended

# Rows with counts are repeated for their draws, up to this many cells.
_MOST_CELLS = 1 << 23
_SUSPICION = 0.05


def mend(network: Network, data: Dataset, seed: int | None, progress: Progress) -> Mended:
    """Complete the gaps if the model is one over answers, and otherwise find the harmful ones."""
    coarse = network.fit_options.sets == "coarse"
    gaps = {column: _unknown(column, coarse=coarse) for column in data.columns}
    counts = data.weights
    # A column with no cell is as good as absent.
    partial = {
        column: empty
        for column, empty in gaps.items()
        if empty.any() and (coarse or not empty.all())
    }
    total = sum((float(counts @ empty) for empty in partial.values()), 0.0)
    # A lone column's gaps have nothing to depend on.
    if not total or (len(data.columns) == 1 and not coarse):
        return Mended(data, total)
    if data.joints or not (model := over_answers(network)):
        return Mended(data, total, False, tuple(dependent_gaps(data, _SUSPICION, progress)))
    rows = _singly(data, np.logical_or.reduce([*partial.values()]))
    names = {column.variable.name for column in partial}
    return Mended(_completed(model, rows, names, seed, progress, coarse=coarse), total, True)


def _unknown(column: Column, *, coarse: bool) -> Bools:
    """Say which cells are gaps, or sets that are read as hiding one state."""
    flags = np.array([mask == GAP or (coarse and mask.bit_count() > 1) for mask in column.sets])
    return flags.take(column.codes) if flags.any() else np.zeros(0, np.bool_)


def _singly(data: Dataset, gapped: Bools) -> Dataset:
    """Repeat each row that has a gap as often as it counts, so that each has its own draw.

    Past the limit all counts shrink alike, which only makes the tests more lenient.
    """
    if data.counts is None:
        return data
    room = max(_MOST_CELLS // len(data.columns), len(data))
    counts = data.counts * min(1.0, room / data.counts[gapped].sum())
    repeats = np.where(gapped, np.ceil(counts), 1).astype(np.int64)
    rows = np.repeat(np.arange(len(data)), repeats)
    return replace(take(data, rows), counts=counts[rows] / repeats[rows])


def _completed(
    model: AnswerNetwork,
    data: Dataset,
    names: set[str],
    seed: int | None,
    progress: Progress,
    *,
    coarse: bool,
) -> Dataset:
    """Draw the gaps of the named columns. A record that the model rules out keeps its own."""
    records = records_of(data, model.variables, model.answers, "finding" if coarse else "answer")
    # Apart from the stream of `sample`, which may have drawn these records with the same seed.
    generator = np.random.default_rng(seed).spawn(1)[0]
    drawn = complete(model.bayesian, records, generator, skip_wide=True, progress=progress)
    columns = {column.variable.name: column for column in data.columns}
    for variable, answers, draws in zip(model.variables, model.answers, drawn.T, strict=True):
        if variable.name in names:
            column = columns[variable.name]
            filled = _unknown(column, coarse=coarse) & (draws >= 0)
            codes = np.where(filled, draws + len(column.sets), column.codes)
            columns[variable.name] = column_of(variable, [*column.sets, *answers], codes)
    return Dataset(tuple(columns.values()), (), data.counts)
