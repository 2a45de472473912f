"""Adding ignorance: discounting every mass, or widening chances by a factor."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network.edits.answering import with_tables
from workbench.engine.network.gate import Gate, Input, Interval
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table, tidied

_TWO_STATES = (0b01, 0b10, 0b11)


def add_ignorance(network: Network, rate: float, names: Collection[str] | None = None) -> Network:
    """Discount the tables of some variables, or of all.

    Each mass is multiplied by 1 − `rate`, and `rate` goes to the whole frame.

    Parameters
    ----------
    network
        The model.
    rate
        From 0 to 1.
    names
        The variables; by default all.

    Raises
    ------
    ModelError
        If the rate is out of range, or a name is unknown.

    References
    ----------
    Shafer, *A Mathematical Theory of Evidence*, 1976.

    Examples
    --------
    >>> import workbench as wb
    >>> rain = wb.Variable("Rain", ("yes", "no"))
    >>> net = wb.Network([rain], [wb.fillers.from_interval(rain, "yes", 0.5, 0.5)])
    >>> row = wb.edits.add_ignorance(net, 0.5).table("Rain").row(0)
    >>> row.bel("yes"), row.pl("yes")
    (0.25, 0.75)
    """
    check_rate(rate)
    chosen = {network.variable(name).name for name in (network.by_name if names is None else names)}
    if not rate or not chosen & network.table_by_name.keys():
        return network
    tables = (_discounted(t, rate) if t.variable.name in chosen else t for t in network.tables)
    return with_tables(network, tables, training=None)


def widen(network: Network, factor: float, names: Collection[str] | None = None) -> Network:
    """Widen the chances of some two-state variables, or of all, by a factor each way.

    In each row, the rarer state's interval [l, u] becomes [l / `factor`, u × `factor`], and
    ends at 1. Unlike `add_ignorance`, this keeps a rare event rare. Certain rows and logic
    gates stay as they are; a noisy-OR's strengths and leak are widened.

    Parameters
    ----------
    network
        The model.
    factor
        1 or more.
    names
        The variables; by default all that have two states.

    Raises
    ------
    ModelError
        If the factor is below 1, or a variable is unknown or has not two states.

    Examples
    --------
    >>> import workbench as wb
    >>> pump = wb.Variable("Pump", ("failed", "working"))
    >>> net = wb.Network((pump,), (wb.fillers.from_interval(pump, "failed", 1e-6, 1e-6),))
    >>> chance = wb.edits.widen(net, 2).table("Pump").row(0)
    >>> chance.bel("failed"), chance.pl("failed")
    (5e-07, 2e-06)
    """
    if not 1 <= factor < math.inf:
        raise ModelError("widen", f"the factor must be 1 or more, not {factor:g}")
    for name in names or ():
        if network.variable(name).size != 2:
            raise ModelError(name, "only a variable with two states can be widened")
    chosen = {v.name for v in network.variables if v.size == 2} if names is None else set(names)
    asked = [table for table in network.tables if table.variable.name in chosen and factor > 1]
    wider = [_widened_gate(each, each.gate, factor) for each in asked if each.gate]
    wider += _widened_rows([each for each in asked if not each.gate], factor)
    tables = {**network.table_by_name, **{each.variable.name: each for each in wider}}.values()
    if tuple(tables) == network.tables:
        return network
    return with_tables(network, tables, training=None)


def _widened_rows(tables: list[Table], factor: float) -> Iterator[Table]:
    """Yield the tables that change. All rows are widened at once, as a fault tree has thousands."""
    before = np.concatenate([np.empty((0, 3)), *(each.columns(_TWO_STATES) for each in tables)])
    after, end = _wider(before, factor), 0
    changed = (after != before).any(axis=1).tolist()
    for table in tables:
        start, end = end, end + len(table.masses)
        if not any(changed[start:end]):
            continue
        if table.kind == "by_state":
            yield Table.unchecked(table.variable, table.parents, _TWO_STATES, after[start:end])
        else:
            yield replace(table, sets=_TWO_STATES, masses=after[start:end], support=None)


def _widened_gate(table: Table, gate: Gate, factor: float) -> Table:
    if not gate.is_noisy or len(gate.outputs) != 2:
        return table
    leak, *causes = (_wider(each, factor) for each in gate.causes(table.parents))
    if gate.kind == "noisy_max":
        inputs = [Input(effects=tuple(map(tuple, each[:, :2].tolist()))) for each in causes]
        gate = replace(gate, inputs=tuple(inputs), leak=tuple(leak[0, :2].tolist()))
    else:
        pairs = zip(gate.inputs, causes, strict=True)
        inputs = [Input(own.active, _interval(cause)) for own, cause in pairs]
        gate = replace(gate, inputs=tuple(inputs), leak=_interval(leak))
    return Table.of_gate(table.variable, table.parents, gate)


def _interval(cause: Floats) -> Interval:
    return float(cause[:, 0].max()), min(float(tidied(cause[:, 0] + cause[:, 2]).max()), 1.0)


def _wider(masses: Floats, factor: float) -> Floats:
    """Widen rows that have a column for each of two states, then one for unknown."""
    rows, rarer = np.arange(len(masses)), masses[:, :2].argmin(axis=1)
    lower = masses[rows, rarer] / factor
    upper = ((masses[rows, rarer] + masses[:, 2]) * factor).clip(max=1)
    wider = np.empty(masses.shape)
    wider[rows, rarer], wider[rows, 1 - rarer], wider[:, 2] = lower, 1 - upper, upper - lower
    return tidied(wider)


def check_rate(rate: float) -> None:
    """Refuse a discount rate outside 0 to 1."""
    if not 0 <= rate <= 1:
        raise ModelError("discount", f"the rate must lie between 0 and 1, not {rate:g}")


def _discounted(table: Table, rate: float) -> Table:
    if gate := table.gate:
        ignorance = float(tidied(np.array(gate.ignorance * (1 - rate) + rate)))
        return Table.of_gate(table.variable, table.parents, replace(gate, ignorance=ignorance))
    whole = table.variable.whole
    sets = table.sets if whole in table.sets else (*table.sets, whole)
    masses = np.zeros((len(table.masses), len(sets)))
    masses[:, : len(table.sets)] = table.masses * (1 - rate)
    masses[:, sets.index(whole)] += rate
    if table.kind == "by_state":
        # Discounting leaves a valid table valid, and checking thousands takes longer than this.
        return Table.unchecked(table.variable, table.parents, sets, tidied(masses))
    return replace(table, sets=sets, masses=tidied(masses), support=None)
