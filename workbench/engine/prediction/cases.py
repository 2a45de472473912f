"""Records as findings for a model. A state that the model lacks stops nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from workbench.engine.arrays import Bools, Ints
from workbench.engine.beliefs.sets import states_of
from workbench.engine.errors import DataError, suggestion
from workbench.engine.formatting import counted
from workbench.engine.network.cells import StateNames
from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.records.alignment import SpelledColumn, column_of, lacks
from workbench.engine.records.dataset import GAP, Column, Dataset
from workbench.engine.records.selection import take
from workbench.engine.records.spelling import match_names


class Strange(NamedTuple):
    """The `rows` in which the `original` column names no state of the model's `variable`."""

    variable: Variable
    original: Column
    rows: Bools

    def text(self, row: int) -> str:
        """Return a cell as it was read."""
        return self.original.variable.text(self.original.sets[self.original.codes[row]])


@dataclass(frozen=True, slots=True, eq=False)
class Cases:
    """The ordinary cells of the `original` records, as `data` in a model's terms.

    A set keeps the states that the model has. If it has none of them, the cell is a gap here, and
    is listed in `strange`. `titles` has the original column's name for each variable.
    """

    original: Dataset
    data: Dataset
    titles: Mapping[str, str]
    strange: Mapping[str, Strange]

    @classmethod
    def of(cls, network: Network, data: Dataset) -> Self:
        """Match columns and states by name. Refuse records that have no column of the model's."""
        pairs = match_names(data.by_name, network.by_name)
        if not pairs:
            hint = suggestion(data.variables[0].name, network.by_name)
            raise DataError("data", f"no column is named after a variable of the model{hint}")
        titles = {theirs: ours for ours, theirs in pairs.items()}
        columns, strange = [], {}
        for variable in (each for each in network.variables if each.name in titles):
            column = data.column(titles[variable.name])
            if column.variable != variable:
                masks = _images(column, variable)
                lost = [bool(old and not new) for old, new in zip(column.sets, masks, strict=True)]
                if any(lost) and (rows := np.array(lost)[column.codes]).any():
                    strange[variable.name] = Strange(variable, column, rows)
                column = column_of(variable, masks, column.codes)
            columns.append(column)
        return cls(data, Dataset(tuple(columns), counts=data.counts), titles, strange)

    def remarks(self, row: int, but: str = "") -> list[str]:
        """Say which of a record's cells could not be used."""
        return [
            f"{name}={each.text(row)} is not in the model, and was left out."
            for name, each in self.strange.items()
            if each.rows[row] and name != but
        ]

    def notes(self, but: str = "") -> list[str]:
        """Say what of the records could not be used."""
        notes = [
            f"Left out in {counted(int(each.rows.sum()), 'row')}: "
            f"{lacks(each.variable, each.text(int(each.rows.argmax())))}".removesuffix(".")
            for name, each in self.strange.items()
            if name != but
        ]
        notes = [text if text.endswith("?") else f"{text}." for text in notes]
        if self.original.joints:
            notes.append("A record's findings are its ordinary cells. Joint columns are not used.")
        return notes


def record_findings(network: Network, data: Dataset, row: int, but: str = "") -> list[Finding]:
    """Return the findings that a record's cells make, leaving out the variable `but`."""
    record = Cases.of(network, take(data, np.array([row]))).data
    return [each for each in findings_of(record, 0) if each.variable != but]


def findings_of(data: Dataset, row: int) -> list[Finding]:
    """Return a finding for each cell that says something."""
    cells = ((column.variable, column.sets[column.codes[row]]) for column in data.columns)
    return [
        Finding(variable.name, tuple(states_of(mask, variable.states)))
        for variable, mask in cells
        if mask not in (GAP, variable.whole)
    ]


def blanked(data: Dataset, name: str) -> Dataset:
    """Return the records with a gap for every cell of a variable."""
    blank = np.zeros(len(data), np.uint8)
    columns = (
        Column(each.variable, (GAP,), blank) if each.variable.name == name else each
        for each in data.columns
    )
    return replace(data, columns=tuple(columns))


def gaps_of(column: Column) -> Bools:
    """Say which cells were not recorded."""
    return np.array([mask == GAP for mask in column.sets])[column.codes]


def cells_of(data: Dataset, name: str) -> tuple[tuple[int, ...], Ints]:
    """Return a variable's sets and codes. With no column, it is a gap throughout."""
    if name not in data.by_name:
        return (GAP,), np.zeros(len(data), np.uint8)
    return data.column(name).sets, data.column(name).codes


def known_states(data: Dataset, variable: Variable) -> Ints:
    """Return each record's state of a variable, which means something where the cell is one."""
    sets, codes = cells_of(data, variable.name)
    return np.take([max(mask.bit_length() - 1, 0) for mask in sets], codes)


def _images(column: Column, variable: Variable) -> list[int]:
    own, known = column.variable, StateNames(variable.states)
    is_ignorance = own.size > 1 and not isinstance(column, SpelledColumn)
    bits = dict(zip(variable.states, variable.singletons, strict=True))
    return [
        variable.whole
        if is_ignorance and mask == own.whole
        else sum({bits.get(known.find(state) or "", 0) for state in states_of(mask, own.states)})
        for mask in column.sets
    ]
