"""Networks, tables, mass functions, results and comparisons as data frames."""

import polars as pl

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import format_set, states_of
from workbench.engine.display.beliefs import shown_sets
from workbench.engine.errors import WorkbenchError
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.results import Marginal, Result
from workbench.reports.exports import Validation, result_rows

_MEASURES = dict.fromkeys(("m", "bel", "pl", "betp", "standard_error"), pl.Float64)
_NAMES = pl.List(pl.String)


def to_frame(value: Network | Table | MassFunction | Result | Validation) -> pl.DataFrame:
    """Return a polars data frame. Sets are spelt as people type them, such as `wet|damp`.

    A network has a row for each variable, and a table one for each mass. A mass function, a
    result or a comparison has a row for each state and each other focal set.
    """
    if isinstance(value, Network):
        return _network(value)
    if isinstance(value, Table):
        return _table(value)
    if isinstance(value, MassFunction):
        return pl.DataFrame(_set_rows(value), {"set": pl.String, **_MEASURES}, orient="row")
    if isinstance(value, Result):
        rows = [(name, *row) for name, marginal in value.items() for row in _set_rows(marginal)]
        schema = {"variable": pl.String, "set": pl.String, **_MEASURES}
        return pl.DataFrame(rows, schema, orient="row")
    if isinstance(value, Validation):
        header, cells = result_rows(value)
        return pl.DataFrame(cells, header, orient="row", infer_schema_length=None)
    raise WorkbenchError("to_frame", f"a {type(value).__name__} has no data frame")


def _network(network: Network) -> pl.DataFrame:
    rows = [
        (
            name,
            list(variable.states),
            [parent.name for parent in network.parents(name)],
            network.table_by_name[name].kind if name in network.table_by_name else None,
            network.caption(name).label,
            network.caption(name).description,
        )
        for name, variable in network.by_name.items()
    ]
    names = ["variable", "states", "parents", "table", "label", "description"]
    types = {"variable": pl.String(), "states": _NAMES, "parents": _NAMES, "table": pl.String()}
    return pl.DataFrame(rows, names, schema_overrides=types, orient="row")


def _table(table: Table) -> pl.DataFrame:
    rows, columns = table.masses.nonzero()
    series, step = {}, table.row_count
    for parent, cases in zip(table.parents, table.cases, strict=True):
        step //= len(cases)
        texts = pl.Series([parent.text(mask) for mask in cases])
        series[parent.name] = texts.gather(rows // step % len(cases))
    child = table.variable
    series[child.name] = pl.Series([child.text(mask) for mask in table.sets]).gather(columns)
    mass = "m"
    while mass in series:
        mass += "_"
    return pl.DataFrame({**series, mass: table.masses[rows, columns]})


def _set_rows(masses: MassFunction) -> list[tuple[str | float, ...]]:
    betp = masses.betp() if any(mask for mask, _ in masses.items()) else {}
    rows: list[tuple[str | float, ...]] = []
    for mask in shown_sets(masses):
        states = states_of(mask, masses.frame)
        measures = masses.mass(states), masses.bel(states), masses.pl(states)
        error = masses.error_of([mask]) if isinstance(masses, Marginal) else 0.0
        share = sum(betp.get(state, 0.0) for state in states)
        rows.append((format_set(mask, masses.frame), *measures, share, error))
    return rows
