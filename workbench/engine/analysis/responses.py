"""What a belief would be if one row were certain of one of its sets, for every row and set.

Bel and Pl are ratios of three totals: the mass that proves the statement, the mass that allows
it, and all that the findings leave. Each is linear in a row's masses, so these responses give
every slope and each whole curve.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from workbench.engine import limits
from workbench.engine.analysis.common_draws import (
    Batch,
    CommonDraws,
    check_seen,
    either,
    totals,
)
from workbench.engine.analysis.outcome import Outcome, check_possible, outcome_with_total
from workbench.engine.analysis.question import Question
from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.sets import masks_from
from workbench.engine.errors import LimitError
from workbench.engine.exact.commonality.boxes import commonalities, is_box
from workbench.engine.exact.commonality.propagation import BoxNetwork, CommonalityMethod
from workbench.engine.exact.fault_tree.by_draw import totals_by_draw
from workbench.engine.exact.fault_tree.circuit import is_fault_tree
from workbench.engine.exact.fault_tree.solver import FaultTree
from workbench.engine.inference.plan import LONG
from workbench.engine.network.answers import are_states, case_weights
from workbench.engine.network.compiled import CompiledNetwork, is_signed
from workbench.engine.network.evidence import Pooled, focal_of, pool
from workbench.engine.network.lattice import AxisLattice
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Relation
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress, portion

Source: TypeAlias = Table | Relation

# While masses × variables is at most this, solving again for each mass is tried before sampling.
_FEW_REPEATS = 4_000
# With signed masses a row made certain may give a total of 0, so rows move only by this share.
_SIGNED_STEP = 2.0**-10


class Response(NamedTuple):
    """`totals[k]` has Bel, Pl and 1, and `changes[k, row, column]` how the three totals move.

    A table's columns are its `drawn_sets`. k counts the estimate, then any replicates of it.
    """

    totals: Floats
    changes: Floats
    unseen: float = 0.0


_Method: TypeAlias = Callable[[Question, Sequence[Source], Progress], Iterator[Response]]


def masses_of(source: Source) -> Floats:
    """Return a source's masses, with the rows and columns of its response."""
    if isinstance(source, Relation):
        return np.array([[mass for _, mass in source.focal]])
    drawn = source.drawn_sets
    return source.masses if drawn == source.sets else source.columns(drawn)


def responses(question: Question, sources: Sequence[Source], progress: Progress) -> list[Response]:
    """Return the response of each of some tables and relations of the opened network."""
    found: dict[int, Response] = {}
    roots = [each for each in sources if isinstance(each, Table) and not each.parents]
    if roots and (inputs := input_totals(question, progress)):
        base, by_name = inputs
        for root in (each for each in roots if each.variable.name in by_name):
            changes = by_name[root.variable.name][list(root.drawn_sets)] - base
            found[id(root)] = Response(base[np.newaxis], changes[np.newaxis, np.newaxis])
    if left := [each for each in sources if id(each) not in found]:
        found |= zip(map(id, left), _by_any_method(question, left, progress), strict=True)
    return [found[id(each)] for each in sources]


def input_totals(question: Question, progress: Progress) -> tuple[Floats, dict[str, Floats]] | None:
    """Return a fault tree's totals and, by mask, those with each root certain of a set."""
    network, (scope, holds) = question.opened, question.statement
    named = [scope, *(each.scope for each in question.evidence)]
    if not is_fault_tree(network) or any(len(each) > 1 for each in named):
        return None
    tree = FaultTree(network, limits.MEMORY_BYTES)
    if any(variable.name not in tree.names for (variable,) in named):
        return None
    (states,) = masks_from(holds[np.newaxis])
    try:
        return totals_by_draw(tree, _pooled(question), scope[0].name, states, progress)
    except LimitError:
        return None


def _by_any_method(
    question: Question, sources: Sequence[Source], progress: Progress
) -> list[Response]:
    repeats = sum(masses_of(each).size for each in sources) * len(question.opened.variables)
    methods: list[_Method] = [_repeated, _drawn] if repeats <= _FEW_REPEATS else [_drawn, _repeated]
    reasons = {}
    for method in (_propagated, *methods):
        try:
            return list(method(question, sources, progress))
        except LimitError as refusal:
            reasons[method] = refusal.what
    check_possible(question, progress)
    raise LimitError("network", f"it is too large for exact slopes, and {reasons[_drawn]}")


def _pooled(question: Question) -> Pooled:
    return pool((each.scope[0].name, focal_of(each)) for each in question.evidence)


def _propagated(
    question: Question, sources: Sequence[Source], progress: Progress
) -> Iterator[Response]:
    """In a network of boxes, the message into a valuation is the total's slope in its cells."""
    network, ((target, *more), holds) = question.opened, question.statement
    compiled = CompiledNetwork.of(network)
    is_joint = more or any(len(each.scope) > 1 for each in question.evidence)
    if is_joint or not all(is_box(each, compiled) for each in compiled.valuations):
        raise LimitError("network", "it has sets that are not boxes")
    boxes = BoxNetwork(compiled, slopes=True)
    if boxes.memory > limits.MEMORY_BYTES or boxes.work > LONG:
        raise LimitError("network", "its tables are too large")
    method, findings = CommonalityMethod(boxes), _pooled(question)
    (states,) = masks_from(holds[np.newaxis])
    log_total = method.log_total(findings, progress)
    if log_total == -math.inf:
        check_possible(question, progress)
    met = tuple((mask & states, m) for mask, m in findings.by_name.get(target.name, [(-1, 1.0)]))
    allowing = findings._replace(by_name={**findings.by_name, target.name: met})
    whole = method.slopes(findings, None, log_total, progress)
    pl = bel = method.slopes(allowing, None, log_total, progress)
    if target.name not in compiled.precise:
        bel = method.slopes(findings, {target.name: states}, log_total, progress)
    base = np.array([bel[0], pl[0], 1.0])
    places = _places(network, compiled.tables)
    for source in sources:
        at = places[_key(source)]
        own = compiled.valuations[at] if isinstance(source, Table) else source
        lattices = [boxes.lattices[each] for each in compiled.domain(own.scope)]
        slopes = _in_masses(own, lattices, np.array([each[1][at] for each in (bel, pl, whole)]))
        changes = _changes(source, own, network, slopes[np.newaxis])
        yield Response(base[np.newaxis], changes)


def _in_masses(own: Source, lattices: Sequence[AxisLattice], slopes: Floats) -> Floats:
    """Turn each total's slopes in a valuation's commonalities into those in its masses."""
    if isinstance(own, Relation):
        alone = (replace(own, focal=((focal, 1.0),)) for focal, _ in own.focal)
        return np.array([[slopes @ commonalities(each, lattices).ravel() for each in alone]])
    child = lattices[-1]
    if child.holds_masses and not child.precise:
        holders = np.array([[mask == each for each in child.sets] for mask in own.sets])
    else:
        holders = child.within(own.sets)
    by_case: Floats = np.moveaxis(slopes.reshape(3, -1, len(child.sets)) @ holders.T, 0, -1)
    if own.kind == "by_state":
        return by_case
    pairs = zip(lattices[:-1], own.cases, strict=True)
    rows = _rows(own, [lattice.smallest_holding(cases) for lattice, cases in pairs])
    return _gathered(by_case, rows, own.row_count)


def _drawn(question: Question, sources: Sequence[Source], progress: Progress) -> Iterator[Response]:
    network, (scope, holds) = question.opened, question.statement
    draws = CommonDraws(network, question.evidence, scope, np.array([holds, ~holds]))
    places = _places(network, draws.tables)
    wanted = [places[_key(each)] for each in sources]

    def tally(batch: Batch) -> Floats:
        counts = [totals(batch.targets[0])]
        for at in wanted:
            rest = batch.rests[at]
            through = either(rest & batch.drawn[at], 1)
            others = np.zeros_like(through)
            others[1:] = np.bitwise_or.accumulate(through[:-1])
            others[:-1] |= np.bitwise_or.accumulate(through[:0:-1])[::-1]
            sets = [totals(others | either(rest[:, each], 1)) for each in draws.leaves[at].members]
            counts.append(np.stack(sets, axis=1).reshape(-1, 3))
        return np.concatenate(counts)

    counts = draws.count(tally, question.seed, progress)
    check_seen(counts[0, 0])
    counts /= counts[:, :1, 2:]
    start = 1
    for source, at in zip(sources, wanted, strict=True):
        own, masses = draws.valuations[at], draws.leaves[at].masses
        part = counts[:, start : start + masses.size].reshape(-1, *masses.shape, 3)
        start += masses.size
        yield Response(counts[:, 0], _changes(source, own, network, part), draws.unseen)


def _repeated(
    question: Question, sources: Sequence[Source], progress: Progress
) -> Iterator[Response]:
    network = question.opened
    before = outcome_with_total(question, network, progress)
    if before.is_total_conflict:
        check_possible(question, progress)

    def totals_of(outcome: Outcome) -> Floats:
        share = math.exp(outcome.log_plausibility - before.log_plausibility)
        return np.multiply(share, [outcome.bel or 0.0, outcome.pl or 0.0, 1.0])

    signed = any(map(is_signed, network.tables)) or any(map(is_signed, network.relations))
    base, step = totals_of(before), _SIGNED_STEP if signed else 1.0
    for done, source in enumerate(sources):
        part = portion(progress, done / len(sources), (done + 1) / len(sources))
        masses = masses_of(source)
        changes = np.zeros((1, *masses.shape, 3))
        for row, column in np.argwhere(masses != 1):
            part(row / len(masses), "Trying each mass")
            moved = masses.copy()
            moved[row] *= 1 - step
            moved[row, column] += step
            after = outcome_with_total(question, _with_masses(network, source, moved), part)
            changes[0, row, column] = (totals_of(after) - base) / step
        yield Response(base[np.newaxis], changes)


def _with_masses(network: Network, source: Source, masses: Floats) -> Network:
    if isinstance(source, Table):
        table = replace(source, sets=source.drawn_sets, masses=masses)
        return replace(network, tables=tuple(table if t is source else t for t in network.tables))
    pairs = zip(source.focal, masses[0].tolist(), strict=True)
    relation = replace(source, focal=tuple((focal, mass) for (focal, _), mass in pairs if mass))
    relations = tuple(relation if each is source else each for each in network.relations)
    return replace(network, relations=relations)


def _key(source: Source) -> tuple[bool, str]:
    return (True, source.variable.name) if isinstance(source, Table) else (False, source.name)


def _places(network: Network, tables: Sequence[Table]) -> dict[tuple[bool, str], int]:
    """Find where each source's masses are among compiled tables, and then the relations."""
    places = {_key(each): at for at, each in enumerate(tables)}
    asked = {p.name for table in network.tables if table.kind == "by_answer" for p in table.parents}
    for table in (each for each in tables if each.variable.name in asked):
        # Compiling moves an imprecise variable's masses to a new parent, which holds its answers.
        if not are_states(network.table(table.variable.name).drawn_sets):
            places[_key(table)] = places[True, table.parents[0].name]
    return places | {_key(each): at for at, each in enumerate(network.relations, len(tables))}


def _changes(source: Source, own: Source, network: Network, slopes: Floats) -> Floats:
    """Return a source's changes, from the slopes in the masses of its compiled form `own`."""
    if isinstance(source, Table) and isinstance(own, Table):
        drawn = source.drawn_sets
        if own.variable == source.variable and own.sets != drawn:
            slopes = slopes[:, :, [own.sets.index(mask) for mask in drawn]]
        if own.parents != source.parents or own.cases != source.cases:
            picks = []
            for axis, (parent, twin) in enumerate(zip(source.parents, own.parents, strict=True)):
                cases = own.cases[axis] if twin == parent else network.table(parent.name).drawn_sets
                picks.append(case_weights(source, axis, cases).argmax(axis=1))
            by_row = _gathered(slopes.swapaxes(0, 1), _rows(source, picks), source.row_count)
            slopes = by_row.swapaxes(0, 1)
    means: Floats = (slopes * masses_of(source)[..., np.newaxis]).sum(axis=2, keepdims=True)
    return slopes - means


def _rows(table: Table, picks: Sequence[Ints]) -> Ints:
    """Return the table's row for each combination of some cases of each parent."""
    rows = np.arange(table.row_count).reshape([len(each) for each in table.cases])
    return np.ravel(rows[np.ix_(*picks)])


def _gathered(slopes: Floats, rows: Ints, count: int) -> Floats:
    gathered = np.zeros((count, *slopes.shape[1:]))
    np.add.at(gathered, rows, slopes)
    return gathered
