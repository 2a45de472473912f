"""What fitted tables cannot say of their records."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from workbench.engine.formatting import listed
from workbench.engine.learning.counts.kernels import pearson
from workbench.engine.learning.counts.strata import Strata
from workbench.engine.learning.independence.chi_squared import ChiSquared
from workbench.engine.learning.parameters.row_counts import empty_rows
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import aligned
from workbench.engine.records.dataset import Dataset

_LEVEL = 0.001
_MOST_PAIRS = 500


def fit_notes(network: Network, data: Dataset, progress: Progress = silent) -> list[str]:
    """Return what a user should know of tables that were just fitted to `data`."""
    records, notes = aligned(data, network.variables), []
    options = network.fit_options
    if records.joints:
        strata = Strata(records, list(network.by_name), portion(progress, 0, 0.5))
        if families := list(_dependent_families(network, strata, portion(progress, 0.5, 1))):
            notes.append(
                f"No table can represent the families of {', '.join(families)}: in these records "
                "their rows depend on one another. An arc may be reversed or needless, or a "
                "discounted rule may hold or fail for all rows at once, which takes a relation."
            )
    if options.target is not None and options.prior:
        notes.append(
            f"The tables around {options.target} are weighted to predict it, so their rows are not "
            "the records' shares. Fit them with no target to get those."
        )
    if options.hidden:
        notes.append(
            f"Fitted as hidden: {listed(list(options.hidden))}. The records cannot tell which of "
            "a hidden variable's states is which, so check their names against the tables."
        )
    if gates := [table.variable.name for table in network.tables if table.gate]:
        named = listed(gates) if len(gates) <= 5 else f"{len(gates):,} variables"
        notes.append(f"The gates of {named} are kept as they were, and not fitted.")
    # With a prior or caution an empty row is ordinary, and each table's summary counts them.
    empty = {table.variable.name: empty_rows(table) for table in network.tables}
    rows = listed([f"{name} ({count:,})" for name, count in empty.items() if count])
    if rows and not (options.prior or options.caution):
        notes.append(f"Rows that no record supports: {rows}.")
    return notes


def update_notes(before: Network, after: Network) -> list[str]:
    """Warn of an update with the very records that the tables were last fitted to."""
    old, new = before.training, after.training
    if old and new and old.fingerprint == new.fingerprint:
        return ["The tables were last fitted to these very records, which now count twice."]
    return []


def _dependent_families(network: Network, strata: Strata, progress: Progress) -> Iterator[str]:
    """Name the variables whose `by_state` rows, which the table takes as independent, are not.

    A discounted rule is the usual cause: it holds or fails for all rows together.
    """
    tables = [
        table
        for table in network.tables
        if table.kind == "by_state" and table.parents and not table.gate
    ]
    for done, table in enumerate(tables):
        progress(done / len(tables), "Checking that the rows are independent")
        if _row_dependence(table, strata).p_value < _LEVEL / len(tables):
            yield table.variable.name


def _row_dependence(table: Table, strata: Strata) -> ChiSquared:
    """Test the child's set in one row against that in another, where both rows are possible."""
    child = strata.places[table.variable.name]
    given = tuple(strata.places[each.name] for each in table.parents)
    if not strata.overlap(given) or strata.precise[child]:
        return ChiSquared(0, 0)
    inside, classes, known = strata.of(given), strata.classes(child, given), strata.known(child)
    moments = np.zeros(3)
    # Under independence the statistics of different pairs are uncorrelated.
    for one, other in islice(combinations(range(len(inside)), 2), _MOST_PAIRS):
        both = (inside[one] & inside[other])[np.newaxis]
        sides = classes[one : one + 1], classes[other : other + 1]
        moments += pearson(both, *sides, known, strata.weights, np.empty(1))[:3]
    return ChiSquared.matching(*moments)
