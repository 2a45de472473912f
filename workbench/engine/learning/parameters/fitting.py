"""Tables for given arcs, estimated from records."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, replace

from workbench.engine import limits
from workbench.engine.errors import DataError, LimitError, ModelError, suggestion
from workbench.engine.formatting import listed
from workbench.engine.learning.counts.strata import Strata, is_precise
from workbench.engine.learning.parameters.by_answer import AnswerFit
from workbench.engine.learning.parameters.containment import (
    containing_table,
    labelled_table,
    set_cases,
)
from workbench.engine.learning.parameters.counting import family_counts, held_sets
from workbench.engine.learning.parameters.gap_check import dependent_gaps
from workbench.engine.learning.parameters.kept_gates import kept_gates
from workbench.engine.network.answers import answers_of
from workbench.engine.network.chains import chains_of, with_chains
from workbench.engine.network.fit_options import DEFAULT_PRIOR, FitOptions, Sets, Tables
from workbench.engine.network.network import Network, Training
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import configuration_count
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import aligned
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import fingerprint, select

# Gaps that fail the test are refused, so chance alone must hardly ever fail them.
_GAP_LEVEL = 1e-4


def fit(
    network: Network,
    data: Dataset,
    *,
    target: str | None = None,
    prior: float = DEFAULT_PRIOR,
    caution: float = 0.0,
    tables: Tables = "by_answer",
    sets: Sets = "belief",
    hidden: Iterable[str] = (),
    update: bool = False,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Network:
    """Return the network with every table estimated from the records, its arcs as they are.

    Gaps, hidden variables and coarse sets are fitted by EM (Lauritzen, 1995). Logic gates stay
    as they are, and need no column.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    target
        Weight the tables of this variable and its children to predict it. With `prior=0` they stay
        raw counts.
    prior
        The records added to each row, so that every state stays possible. 0 gives raw counts.
    caution
        A caution of s moves s/(n+s) of a row that rests on n records to the whole frame.
    tables
        "by_answer", or Kłopotek's "by_set". Below precise parents, and for records with joint
        columns, tables are by state either way.
    sets
        With "belief" a set in a cell gets mass. With "coarse" it hides one true state, and the
        result is a Bayesian network.
    hidden
        Variables that were never recorded. One with no column need not be named, unless the data
        have a column that the model lacks, which could be its misspelling.
    update
        Add the records to those behind each row. A typed row counts as `prior` records.
    seed
        Chooses the starts for hidden variables, and any draws that EM needs.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    DataError
        If a variable has no column or no recorded cell, and cannot be hidden.
    ModelError
        If the network has relations, or the options do not go together.
    LimitError
        If a table is too large.

    References
    ----------
    Lauritzen, "The EM algorithm for graphical association models with missing data", 1995.

    Examples
    --------
    >>> import workbench as wb
    >>> true = wb.random_network(4, kind="precise", seed=1)
    >>> train, more = wb.sample(true, 1000, seed=1).split(0.3)
    >>> wb.fit(wb.fit(true, train), more, update=True).training.records
    1000.0
    """
    _check_network(network)
    matched = aligned(data, network.variables)
    unrecorded = _unrecorded(network, matched, [hidden] if isinstance(hidden, str) else hidden)
    recorded = (name for name in matched.by_name if name not in unrecorded)
    # What earlier records showed need not be in the new ones.
    shown = {t.variable.name for t in network.tables if update and t.support is not None}
    shown.difference_update(network.fit_options.hidden)
    records = select(matched, recorded) if unrecorded else matched
    has_sets = sets == "belief" and not all(map(is_precise, records.columns))
    if update:
        _check_last_fit(network.fit_options, has_sets=has_sets)
    gates = kept_gates(network, by_answer=(has_sets or caution > 0) and not records.joints)
    hidden = tuple(name for name in unrecorded if name not in shown and name not in gates)
    _check_hidden(network, matched, hidden, gates.intersection(unrecorded))
    options = FitOptions(float(prior), float(caution), tables, sets, hidden, target)
    _check_combination(network, records, options, update=update)
    if records.joints:
        made = _from_joints(network, records, options, gates, progress)
    else:
        made = _from_boxes(network, records, options, gates, seed, progress, update=update)
    by_name = {**network.table_by_name, **{table.variable.name: table for table in made}}
    fitted = tuple(by_name[name] for name in network.by_name)
    earlier, arcs = network.training, set(network.arcs)
    open_arcs = tuple(arc for arc in earlier.open_arcs if arc in arcs) if earlier else ()
    total = data.total + (earlier.records if earlier and update else 0)
    training = Training(total, fingerprint(matched), open_arcs, options)
    return replace(network, tables=fitted, training=training)


def refit(network: Network, data: Dataset, progress: Progress = silent) -> Network:
    """Fit the tables afresh, with the options that they were last fitted with."""
    return fit(network, data, **asdict(network.fit_options), progress=progress)


def table_extents(
    data: Dataset, names: Sequence[str], tables: Tables = "by_answer"
) -> tuple[list[int], list[int]]:
    """Return about how many rows each variable gives a child's table, and columns its own."""
    rows, widths = [], []
    for column in map(data.column, names):
        variable, held = column.variable, held_sets(column)
        widths.append(len({*variable.singletons, *held}))
        if data.joints or is_precise(column):
            rows.append(variable.size)
        elif tables == "by_answer":
            rows.append(widths[-1])
        else:
            try:
                rows.append(len(set_cases(variable, held)))
            except LimitError:
                rows.append(limits.TABLE_CELLS)
    return rows, widths


def _check_network(network: Network) -> None:
    if not network.variables:
        raise ModelError(network.name or "network", "it has no variables to fit")
    if network.relations:
        raise ModelError(
            f"relation {network.relations[0].name}",
            "fitted tables describe the records on their own, so a relation would count its "
            "evidence twice; remove the relations first (`workbench fit --drop-relations` does)",
        )


def _unrecorded(network: Network, data: Dataset, named: Iterable[str]) -> tuple[str, ...]:
    """Return the variables that these records say nothing of, unless a column may be misspelt."""
    named = {network.variable(name).name for name in named}
    absent = [name for name in network.by_name if name not in data.by_name]
    for name in absent if data.left_out else ():
        if name not in named and name not in network.fit_options.hidden:
            hint = suggestion(name, data.left_out) or f"; is it {listed(list(data.left_out))}?"
            raise DataError(
                "data",
                f"there is no column for the variable {name!r}{hint} If it was never recorded, "
                "name it as hidden (on the command line, --hidden)",
            )
    blank = {column.variable.name for column in data.columns if not held_sets(column, data.counts)}
    unrecorded = {*named, *absent, *blank}
    if unrecorded.issuperset(data.by_name):
        raise DataError("data", "no cell of the model's variables was recorded")
    return tuple(name for name in network.by_name if name in unrecorded)


def _check_hidden(
    network: Network, data: Dataset, hidden: Collection[str], derived: Collection[str]
) -> None:
    informed: set[str] = set()
    for name in (variable.name for variable in reversed(network.parents_first)):
        if name in derived and name not in informed:
            continue
        if name in informed or name not in hidden:
            informed.update(parent.name for parent in network.parents(name))
            continue
        why = "and no recorded variable depends on it, so nothing can be learned of it"
        if name not in data.by_name:
            raise DataError("data", f"there is no column for the variable {name!r}, {why}")
        if not held_sets(data.column(name), data.counts):
            raise DataError(f"column {name}", f"none of its cells was recorded, {why}")
        raise DataError(f"variable {name}", f"it is hidden, {why}")


def _check_last_fit(last: FitOptions, *, has_sets: bool) -> None:
    """Refuse an update that would add unlike things."""
    if last.target is not None and last.prior:
        raise ModelError(
            "fitting",
            f"the tables were weighted for the target {last.target}, so they no longer hold the "
            "counts that an update adds to; fit them afresh to all the records",
        )
    if has_sets and last.sets == "coarse":
        raise ModelError(
            "fitting",
            "the earlier records' sets were read as coarse, so an update must read its own "
            'alike: give sets="coarse" (on the command line, --sets coarse)',
        )


def _check_combination(
    network: Network, data: Dataset, options: FitOptions, *, update: bool
) -> None:
    asked = {
        f"the hidden variable {listed(list(options.hidden[:1]))}": options.hidden,
        "the coarse reading of sets": options.sets == "coarse",
        "an update": update,
    }
    if options.target is not None:
        target = network.variable(options.target).name
        if target not in data.by_name:
            raise DataError(f"target {target}", "none of its cells was recorded")
        for what in (what for what, wanted in asked.items() if wanted):
            raise ModelError("fitting", f"{what} does not go with a target")
        asked["a target"] = True
    for what in (what for what, wanted in asked.items() if wanted):
        if data.joints:
            raise DataError("data", f"{what} needs records without joint columns")
        if options.tables == "by_set":
            raise ModelError("fitting", f"{what} needs tables by answer, not by set")
    if update:
        answers = answers_of(network.parents_first, network.table_by_name)
        for name in (name for name in network.by_name if name not in answers):
            raise ModelError(
                f"table of {name}",
                "it cannot be updated, as its parents can be unknown and it is not by answer; "
                "fit it afresh to all the records",
            )


def _from_boxes(
    network: Network,
    data: Dataset,
    options: FitOptions,
    gates: Collection[str],
    seed: int | None,
    progress: Progress,
    *,
    update: bool,
) -> Iterator[Table]:
    chains = {name: chain for name, chain in chains_of(network).items() if name in gates}
    fixed = {*gates, *(table.variable.name for chain in chains.values() for table in chain)}
    network = with_chains(network, chains)
    families = AnswerFit(network, data, options, update=update, fixed=fixed)
    answers = dict(zip(network.variables, families.answers, strict=True))
    boxes = not all(map(is_precise, data.columns))
    share = 1 if options.target is None else 0.5
    counted = families.counts(seed, portion(progress, 0, share))
    weighted = families.weighted(counted, portion(progress, share, 1))
    for v, counts in enumerate(counted):
        if (child := network.variables[v]).name in fixed:
            continue
        if options.tables == "by_set":
            family = (*network.parents(child.name), child)
            own = [answers[each] for each in family]
            yield containing_table(family, own, counts, options, by_set=boxes)
        else:
            yield families.table(v, counts, weighted.get(child.name))


def _from_joints(
    network: Network, data: Dataset, options: FitOptions, gates: Collection[str], progress: Progress
) -> Iterator[Table]:
    for name, other in dependent_gaps(data, _GAP_LEVEL, portion(progress, 0, 0)).items():
        raise DataError(
            f"column {name}",
            f"its gaps depend on {other}, which would bias tables that are counted through joint "
            "columns; delete the joint columns, and EM fits the rest",
        )
    strata = Strata(data, list(network.by_name), portion(progress, 0, 0.3))
    for done, child in enumerate(network.variables):
        progress(0.3 + 0.7 * done / len(network.variables), "Fitting tables")
        if child.name in gates:
            continue
        family = (*network.parents(child.name), child)
        columns = [data.column(each.name) for each in family]
        if all(map(is_precise, columns[:-1])):
            answers = [held_sets(column) for column in columns]
            check_table_size(child.name, configuration_count(family[:-1]), len(answers[-1]))
            counts = family_counts(data, [each.name for each in family], answers)
            yield containing_table(family, answers, counts, options, by_set=False)
        else:
            yield labelled_table(family, strata, options)
