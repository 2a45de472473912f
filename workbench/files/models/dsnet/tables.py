"""Tables as a `.dsnet` file lists them: row by row, and only the sets that have mass."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from workbench.engine.beliefs.mass import check_masses
from workbench.engine.beliefs.sets import WHOLE_FRAME, states_of
from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import Scope, Variable
from workbench.files.models.dsnet.schema import RowKeys, States, TableKeys

as_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=float).encode


def read_set(states: States, variable: Variable) -> int:
    """Return the mask of a set. In a list, `*` is only ever a state's name."""
    return variable.whole if states == WHOLE_FRAME else variable.mask(states)


def set_keys(mask: int, frame: Sequence[str]) -> States:
    """Return a set as the file spells it."""
    return "*" if mask.bit_count() == len(frame) > 1 else list(states_of(mask, frame))


def read_table(keys: TableKeys, variables: Mapping[str, Variable]) -> Table:
    """Make a table. Its columns are the sets in the order in which they first occur."""
    child = look_up(keys["variable"], variables, where="tables")
    where = f"table of {child.name}"
    parents = tuple(look_up(name, variables, where=where) for name in keys["parents"])
    by_state = keys["kind"] == "by_state"
    cases, numbers = _number_rows(keys["rows"], parents, where, by_state=by_state)
    row_count = prod(map(len, cases))

    columns: dict[int, int] = {}
    column_of: dict[tuple[str, ...] | str, int] = {}
    rows, places, values = [], [], []
    for at, (number, row) in enumerate(zip(numbers, keys["rows"], strict=True)):
        for entry in row["masses"]:
            states, mass = entry["set"], entry["mass"]
            spelling = states if isinstance(states, str) else tuple(states)
            if spelling not in column_of:
                mask = _read_in_row(states, child, f"{where}, rows[{at}]")
                column_of[spelling] = columns.setdefault(mask, len(columns))
            if mass < 0:  # or another entry for the same set could hide it
                check_masses([mass], where=f"{where}, rows[{at}]")
            rows.append(number)
            places.append(column_of[spelling])
            values.append(mass)

    some_left_out = len(numbers) < row_count
    if some_left_out and not by_state:
        raise _missing_row(parents, cases, set(numbers), where)
    if some_left_out:
        columns.setdefault(child.whole, len(columns))
    check_table_size(child.name, row_count, max(len(columns), 1))
    masses = np.zeros((row_count, len(columns)))
    if some_left_out:
        masses[:, columns[child.whole]] = 1
        masses[numbers] = 0
    with np.errstate(over="ignore"):
        np.add.at(masses, (rows, places), values)
    support = None
    if any("records" in row for row in keys["rows"]):
        support = np.zeros(row_count)
        support[numbers] = [row.get("records", 0) for row in keys["rows"]]
    return Table(child, parents, keys["kind"], cases, tuple(columns), masses, support)


def _number_rows(
    rows: list[RowKeys], parents: Scope, where: str, *, by_state: bool
) -> tuple[tuple[tuple[int, ...], ...], list[int]]:
    """Return each parent's cases, and the place in the table of each listed row."""
    for at, row in enumerate(rows):
        if len(row["given"]) != len(parents):
            what = f'"given" needs one entry for each of the {len(parents)} parents'
            raise ModelError(f"{where}, rows[{at}]", what)
    all_cases, numbers = [], [0] * len(rows)
    for axis, parent in enumerate(parents):
        givens = [row["given"][axis] for row in rows]
        cases, indices = (_state_cases if by_state else _set_cases)(givens, parent, where)
        size = len(cases)
        numbers = [number * size + index for number, index in zip(numbers, indices, strict=True)]
        all_cases.append(cases)
    if len(set(numbers)) < len(numbers):
        first: dict[int, int] = {}
        at = next(at for at, number in enumerate(numbers) if first.setdefault(number, at) != at)
        raise ModelError(f"{where}, rows[{at}]", f"it repeats rows[{first[numbers[at]]}]")
    return tuple(all_cases), numbers


def _state_cases(
    givens: list[States | str], parent: Variable, where: str
) -> tuple[tuple[int, ...], list[int]]:
    index_of = {state: index for index, state in enumerate(parent.states)}
    indices = [index_of.get(given, -1) if isinstance(given, str) else -1 for given in givens]
    if -1 in indices:
        at = indices.index(-1)
        if isinstance(given := givens[at], str):
            _read_in_row([given], parent, f"{where}, rows[{at}]")
        raise ModelError(f"{where}, rows[{at}]", "a by_state row is given one state of each parent")
    return parent.singletons, indices


def _set_cases(
    givens: list[States | str], parent: Variable, where: str
) -> tuple[tuple[int, ...], list[int]]:
    cases: dict[int, int] = {}
    index_of: dict[tuple[str, ...] | str, int] = {}
    indices = []
    for at, given in enumerate(givens):
        spelling = given if isinstance(given, str) else tuple(given)
        if spelling not in index_of:
            if isinstance(given, str) and given != WHOLE_FRAME:
                what = 'a by_set row is given a list of states, or "*", for each parent'
                raise ModelError(f"{where}, rows[{at}]", what)
            states: States = "*" if isinstance(given, str) else given
            mask = _read_in_row(states, parent, f"{where}, rows[{at}]")
            index_of[spelling] = cases.setdefault(mask, len(cases))
        indices.append(index_of[spelling])
    return tuple(cases), indices


def _read_in_row(states: States, variable: Variable, where: str) -> int:
    try:
        mask = read_set(states, variable)
    except ModelError as error:
        raise ModelError(f"{where}, {error.where}", error.what) from None
    if not mask:
        raise ModelError(where, f"a set of {variable.name} is empty")
    return mask


def _missing_row(
    parents: Scope, cases: Sequence[Sequence[int]], listed: set[int], where: str
) -> ModelError:
    given = next(each for number, each in enumerate(product(*cases)) if number not in listed)
    names = ", ".join(f"{p.name}={p.text(mask)}" for p, mask in zip(parents, given, strict=True))
    return ModelError(where, f"a by_set table needs every row, and this lacks {names or 'its one'}")


def row_lines(table: Table) -> Iterator[str]:
    """Yield each row as a line of JSON."""
    if table.kind == "by_state" and table.sets == (table.variable.whole,) and table.support is None:
        return
    if table.kind == "by_state":
        cases = [[as_json(state) for state in parent.states] for parent in table.parents]
    else:
        pairs = zip(table.parents, table.cases, strict=True)
        cases = [[as_json(set_keys(mask, p.states)) for mask in masks] for p, masks in pairs]
    frame = table.variable.states
    heads = [f'{{"set": {as_json(set_keys(mask, frame))}, "mass": ' for mask in table.sets]
    support = None if table.support is None else table.support.tolist()
    zeros_too = not _columns_occur_in_order(table)
    for at, (given, row) in enumerate(zip(product(*cases), table.masses.tolist(), strict=True)):
        cells = zip(heads, row, strict=True)
        masses = ", ".join([f"{head}{mass!r}}}" for head, mass in cells if mass or zeros_too])
        records = "" if support is None else f', "records": {support[at]!r}'
        yield f'{{"given": [{", ".join(given)}], "masses": [{masses}]{records}}}'
        zeros_too = False


def _columns_occur_in_order(table: Table) -> bool:
    """Say whether the columns come back as they are. If not, the first row lists them all."""
    used = table.masses != 0
    return bool(used[0].all() or (used.any(0).all() and (np.diff(used.argmax(0)) >= 0).all()))
