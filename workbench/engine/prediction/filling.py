"""Filling the gaps in records with the states that a model expects."""

from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.formatting import counted
from workbench.engine.network.network import Network
from workbench.engine.network.spelling import ModelNames
from workbench.engine.network.variable import Variable
from workbench.engine.prediction.cases import Cases, gaps_of
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import SpelledColumn, column_of, reframed
from workbench.engine.records.bits import unpack
from workbench.engine.records.dataset import Column, Dataset
from workbench.engine.records.selection import beyond_box, take
from workbench.engine.records.source import Source, SourceColumn


def fill_gaps(
    network: Network,
    data: Dataset,
    *,
    draw: bool = False,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Dataset:
    """Return the records with each gap filled by the state of highest BetP.

    Columns are filled in turn, each given the cells so far, so a record stays possible. Recorded
    cells and other columns do not change. A record keeps its gaps if it has no answer, or has a
    joint cell.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    draw
        Draw each state by its BetP. That keeps the spread which the best state would narrow. A row
        with a count is split among the states that its records draw.
    seed
        Chooses the draws.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    DataError
        If no column is named after a variable of the model.

    References
    ----------
    Little and Rubin, *Statistical Analysis with Missing Data*, 2019, chapter 4.

    Examples
    --------
    >>> import polars as pl, workbench as wb
    >>> known = pl.DataFrame({"Sky": ["dark", "blue"] * 20, "Grass": ["wet", "dry"] * 20})
    >>> network = wb.learn(wb.read_data(known)).network
    >>> new = pl.DataFrame({"Sky": ["dark", "blue"], "Grass": [None, "dry"]})
    >>> wb.infer(wb.fill_gaps(network, new))["Grass"].bel("wet")
    0.5
    """
    from workbench.engine.prediction.answering import Predictor

    cases, generator = Cases.of(network, data), np.random.default_rng(seed)
    known, free, predictor = cases.data, ~_tied(data), Predictor(network, seed or 0)
    names = [name for name in known.by_name if gaps_of(data.column(cases.titles[name])).any()]
    for at, name in enumerate(names):
        variable, title = known.by_name[name], cases.titles[name]
        rows: Ints = np.flatnonzero(gaps_of(data.column(title)) & free)
        if not len(rows):
            continue
        step = portion(progress, at / len(names), (at + 1) / len(names))
        step(0.0, "Filling gaps")
        betp = predictor.beliefs(take(known, rows), variable, step).betp
        answered = ~np.isnan(betp[:, 0])
        rows, betp = rows[answered], betp[answered]
        states = _drawn(betp, generator) if draw else betp.argmax(axis=1)
        if draw and data.counts is not None:
            origins, counts, rows, states = _shared_out(data.counts, rows, states, betp, generator)
            data, known, free = (
                _recounted(take(data, origins), counts),
                take(known, origins),
                free[origins],
            )
        known = _filled(known, name, variable, rows, states)
        data = _filled(data, title, variable, rows, states)
    return data


def gap_count(data: Dataset) -> int:
    """Return the number of cells that were not recorded, in all the records that rows stand for."""
    return round(sum(data.weights[gaps_of(column)].sum() for column in data.columns))


def filling_note(data: Dataset, filled: Dataset) -> str:
    """Say how many gaps were filled, and why any are left."""
    left = gap_count(filled)
    note = f"Filled {counted(gap_count(data) - left, 'gap')}."
    why = "in columns that the model lacks, or in records that it cannot answer"
    return f"{note} Left {left:,}, {why}." if left else note


def _tied(data: Dataset) -> Bools:
    tied = np.zeros(len(data), np.bool_)
    for joint in data.joints:
        tied |= unpack(beyond_box(joint, data.columns, len(data))[1], len(data))
    return tied


def _drawn(betp: Floats, generator: np.random.Generator) -> Ints:
    sums = betp.clip(min=0).cumsum(axis=1)
    return np.asarray((sums > generator.random((len(sums), 1)) * sums[:, -1:]).argmax(axis=1))


def _shared_out(
    counts: Floats, rows: Ints, first: Ints, betp: Floats, generator: np.random.Generator
) -> tuple[Ints, Floats, Ints, Ints]:
    """Split each of `rows` among the states that its records draw. One record has drawn `first`.

    Return every new row's origin and count, and then the new rows to fill and their states.
    """
    chances, more = betp.clip(min=0), np.floor(counts[rows] - 1).clip(min=0)
    chances /= chances.sum(axis=1, keepdims=True)
    shares = generator.multinomial(more.astype(np.int64), chances).astype(np.float64)
    shares[np.arange(len(rows)), first] += counts[rows] - more
    held = (shares > 0) | (np.arange(shares.shape[1]) == first[:, np.newaxis])
    repeats = np.ones(len(counts), np.intp)
    repeats[rows] = held.sum(axis=1)
    origins = np.repeat(np.arange(len(counts)), repeats)
    split, new_counts = np.flatnonzero(np.isin(origins, rows)), counts[origins]
    new_counts[split] = shares[held]
    return origins, new_counts, split, held.nonzero()[1]


def _recounted(data: Dataset, counts: Floats) -> Dataset:
    """Give the rows new counts, in the column that they were read from too."""
    if source := data.source:
        values, codes = np.unique(counts, return_inverse=True)
        texts = [f"{each:.15g}" for each in values.tolist()]
        columns = (
            each._replace(texts=texts, codes=codes) if each.name == source.count else each
            for each in source.own_columns()
        )
        source = Source(tuple(columns), count=source.count)
    return replace(data, counts=counts, source=source)


def _filled(data: Dataset, title: str, model: Variable, rows: Ints, states: Ints) -> Dataset:
    """Put the model's `states` in `rows` of a column, which gains those that it lacks."""
    column = data.column(title)
    old, known = column.variable, ModelNames(model.states)
    own = {known.find(state): state for state in reversed(old.states)}
    names = [state if state in old.states else own.get(state, state) for state in model.states]
    new = Variable(title, tuple(dict.fromkeys([*old.states, *names])))
    grows = old.size > 1 and not isinstance(column, SpelledColumn)
    masks = [new.whole if grows and mask == old.whole else mask for mask in column.sets]
    codes = column.codes.astype(np.int64)
    codes[rows] = len(masks) + states
    masks += [new.singletons[new.states.index(name)] for name in names]
    used, codes = np.unique(codes, return_inverse=True)
    made: Column = column_of(new, [masks[at] for at in used.tolist()], codes)
    joints = (reframed(j, [new if v == old else v for v in j.scope]) for j in data.joints)
    source = data.source and Source(
        tuple(
            _written(each, names, rows, states) if each.variable == title else each
            for each in data.source.own_columns()
        ),
        count=data.source.count,
    )
    columns = tuple(made if each is column else each for each in data.columns)
    return replace(data, columns=columns, joints=tuple(joints), source=source)


def _written(column: SourceColumn, names: list[str], rows: Ints, states: Ints) -> SourceColumn:
    codes = column.codes.astype(np.int32)
    codes[rows] = len(column.texts) + states
    texts = [column.texts[at] for at in range(len(column.texts))]
    return column._replace(texts=[*texts, *names], codes=codes)
