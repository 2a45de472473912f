"""Learning a network, arcs and tables, from records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from workbench.engine.errors import DataError, ModelError
from workbench.engine.formatting import counted, listed
from workbench.engine.learning.misfit import fit_notes
from workbench.engine.learning.parameters.counting import held_sets
from workbench.engine.learning.parameters.fitting import fit
from workbench.engine.learning.reasons import Reason, reasons_for
from workbench.engine.learning.settings import DEFAULT_ALPHA, Method, Settings, TestName
from workbench.engine.learning.structure.partial_graph import HEAD, OPEN, TAIL
from workbench.engine.learning.structure.problem import Structure
from workbench.engine.learning.structure.search import search
from workbench.engine.learning.target.arcs import arcs_towards
from workbench.engine.network.fit_options import DEFAULT_PRIOR, Tables
from workbench.engine.network.network import Arc, Network
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import select

_FEW_RECORDS = 100


class Edge(NamedTuple):
    """Two adjacent variables, and the mark that independence alone gives their edge."""

    source: str
    target: str
    mark: str


@dataclass(frozen=True, slots=True, eq=False)
class Learned:
    """A learned network, which is always a DAG, beside the partial graph that it came from."""

    network: Network
    edges: tuple[Edge, ...]
    notes: tuple[str, ...]
    settings: Settings = field(repr=False)
    data: Dataset = field(repr=False)
    structure: Structure = field(repr=False)

    def reason(self, one: str, other: str, progress: Progress = silent) -> Reason:
        """Say why two variables are joined, or why they are not."""
        return self.reasons([(one, other)], progress)[one, other]

    def reasons(self, pairs: Sequence[Arc], progress: Progress = silent) -> dict[Arc, Reason]:
        """Return the reason for each of these pairs. That is quicker than one at a time."""
        return reasons_for(self.structure, self.data, self.settings, pairs, progress)


def learn(
    data: Dataset,
    *,
    target: str | None = None,
    variables: Iterable[str] | None = None,
    method: Method = "auto",
    alpha: float = DEFAULT_ALPHA,
    hidden_causes: bool = False,
    test: TestName = "calibrated",
    required: Iterable[Arc] = (),
    forbidden: Iterable[Arc] = (),
    tiers: Iterable[Iterable[str]] = (),
    max_parents: int | None = None,
    caution: float = 0.0,
    prior: float = DEFAULT_PRIOR,
    tables: Tables = "by_answer",
    progress: Progress = silent,
) -> Learned:
    """Learn a network's arcs and tables from records.

    Parameters
    ----------
    data
        Records, a data frame or a path.
    target
        The variable to predict. The arcs and tables are then chosen to predict it well, and not to
        show what causes what. With a `method` other than "auto", only the tables are.
    variables
        The columns to use; by default all.
    method
        "score" searches for the best BDe score, "pc" is PC-stable, "fci" allows for hidden causes,
        and "tree" is Chow and Liu's. "auto" takes the arcs from "score" and the edges from PC's
        tests. For joint columns and `by_set` tables it is "pc", less the edges that chance
        explains.
    alpha
        The tests' significance level.
    hidden_causes
        The same as `method="fci"`.
    test
        "calibrated", or the paper's "klopotek".
    required, forbidden
        Arcs, each as (parent, child), that must or must not be there.
    tiers
        Groups of names. No arc leads from a later group to an earlier.
    max_parents
        The most parents that a variable may have.
    caution, prior, tables
        As in `fit`.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Learned
        The model as `network`, the `edges` with their marks, `notes`, and `reason(a, b)` for any
        pair.

    Raises
    ------
    DataError
        If there are no records, or "score" is given joint columns.
    ModelError
        If an option is out of range, or the constraints contradict one another.

    References
    ----------
    Spirtes, Glymour and Scheines, *Causation, Prediction, and Search*, 2000.

    Examples
    --------
    >>> import workbench as wb
    >>> true = wb.random_network(4, kind="precise", arcs=3, seed=1)
    >>> len(wb.learn(wb.sample(true, 2000, seed=1)).edges)
    3
    """
    if hidden_causes and method in ("tree", "score"):
        raise ModelError("learning", f"a {method} cannot show hidden causes; only FCI can")
    settings = Settings(
        "fci" if hidden_causes and method in ("auto", "pc") else method,
        alpha,
        test,
        tuple(required),
        tuple(forbidden),
        tuple((tier,) if isinstance(tier, str) else tuple(tier) for tier in tiers),
        max_parents,
        caution,
        prior,
        tables,
        target,
    )
    return learn_with(data, settings, variables, progress)


def learn_with(
    data: Dataset,
    settings: Settings,
    variables: Iterable[str] | None = None,
    progress: Progress = silent,
) -> Learned:
    """Do what `learn` does, with its options in one value."""
    if not data.total:
        raise DataError("data", "there are no records to learn from")
    names = [variables] if isinstance(variables, str) else variables
    held = {
        name: held_sets(data.column(name)) for name in (data.by_name if names is None else names)
    }
    had_joints = bool(data.joints)
    if (target := settings.target) is not None:
        data, held[target] = replace(data, joints=()), held_sets(data.column(target))
        if not held[target]:
            raise DataError(f"target {target}", "none of its cells was recorded")
    if not any(held.values()):
        raise DataError("data", "learning needs a variable with at least one recorded cell")
    chosen = select(data, [name for name, sets in held.items() if sets])
    searching = 0.4 if settings.seeks_target else 0.9
    structure = find_arcs(chosen, settings, portion(progress, 0, searching))
    edges = _edges(structure, hidden_causes=settings.method == "fci")
    network = fit(
        _drawn(structure, chosen),
        data,
        target=settings.target,
        prior=settings.prior,
        tables=settings.tables,
        caution=settings.caution,
        progress=portion(progress, searching, 0.95),
    )
    settled = {(edge.source, edge.target) for edge in edges if edge.mark == "-->"}
    assert network.training is not None
    open_arcs = tuple(arc for arc in network.arcs if arc not in settled)
    network = replace(network, training=replace(network.training, open_arcs=open_arcs))
    notes = (
        *_column_notes(held, {name for arc in network.arcs for name in arc}),
        *_target_notes(network, settings, had_joints=had_joints),
        *_search_notes(structure, data),
        *fit_notes(network, chosen, portion(progress, 0.95, 1)),
    )
    return Learned(network, edges, notes, settings, chosen, structure)


def find_arcs(data: Dataset, settings: Settings, progress: Progress) -> Structure:
    """Find the arcs among all the columns, by the method that the settings ask for."""
    return (arcs_towards if settings.seeks_target else search)(data, settings, progress)


def _edges(structure: Structure, *, hidden_causes: bool) -> tuple[Edge, ...]:
    """Return each edge once. One with like ends runs the way of its arc in the network."""
    names, ends = structure.names, structure.graph.ends
    marks = {
        (TAIL, HEAD): "-->",
        (OPEN, HEAD): "o->",
        (HEAD, HEAD): "<->",
        (OPEN, OPEN): "o-o" if hidden_causes else "---",
    }
    edges = []
    for a, near in enumerate(ends):
        for b, at_b in near.items():
            forward = (a in structure.parents[b], b) > (b in structure.parents[a], a)
            if (ends[b][a], at_b) in marks and (ends[b][a] != at_b or forward):
                edges.append(Edge(names[a], names[b], marks[ends[b][a], at_b]))
    return tuple(edges)


def _drawn(structure: Structure, data: Dataset) -> Network:
    variables = [data.by_name[name] for name in structure.names]
    tables = (
        Table.vacuous(child, [variables[parent] for parent in sorted(parents)])
        for child, parents in zip(variables, structure.parents, strict=True)
    )
    return Network(data.variables, tuple(tables), name="Learned network")


def _column_notes(held: dict[str, list[int]], joined: set[str]) -> Iterator[str]:
    if blank := [name for name, sets in held.items() if not sets]:
        yield f"Left out, with no cell recorded: {listed(blank)}."
    if constant := [name for name, sets in held.items() if len(sets) == 1 and name not in joined]:
        yield f"The same in every record, so tied to nothing: {listed(constant)}."


def _target_notes(network: Network, settings: Settings, *, had_joints: bool) -> Iterator[str]:
    if (target := settings.target) is None:
        return
    if had_joints:
        yield "With a target, only the ordinary columns are used, and not the joint ones."
    if settings.seeks_target:
        families = [network.parents(child) for parent, child in network.arcs if parent == target]
        linked, parents = sum(len(each) > 1 for each in families), len(network.parents(target))
        yield (
            f"The arcs are chosen to predict {target}, and do not show causes. It has "
            f"{counted(parents, 'parent')} and is a parent of {counted(len(families), 'variable')}"
            + (f", {linked:,} of them with other parents too." if linked else ".")
        )


def _search_notes(structure: Structure, data: Dataset) -> Iterator[str]:
    names = structure.names
    for copy, original in structure.copies.items():
        yield f"{names[copy]} repeats {names[original]}: the data cannot tell the two apart."
    if added := [
        f"{names[parent]} → {names[child]}"
        for child, parents in enumerate(structure.parents)
        for parent in sorted(parents - structure.graph.ends[child].keys())
    ]:
        if structure.scored:
            yield f"Arcs that improve the score, though no test bears them out: {listed(added)}."
        else:
            yield f"Added, or the network would claim what the data reject: {listed(added)}."
    if structure.refused:
        edges = listed([f"{names[a]} – {names[b]}" for a, b in structure.refused])
        yield f"The data ask for arcs that the constraints or the limits on size refuse: {edges}."
    if data.total < _FEW_RECORDS:
        yield (
            f"So few records ({data.total:g}) show only the strongest links. "
            "The best tree and cautious tables suit small data."
        )
