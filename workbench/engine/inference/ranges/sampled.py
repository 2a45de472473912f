"""The mass inside the findings, from draws.

Choose a state evenly from the set that each table draws, parents first. If a focal set lies inside
the findings, so does this witness. So the witness is drawn first, given the findings, from an
ordinary network, and then the focal set that it came from. Every draw has the same weight, and
the errors stay small however rare the findings are.

A relation or an uncertain finding can cut the witness out. Then the draws are plain ones.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from workbench.engine.arrays import Floats, Words
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.inference.queries import infer
from workbench.engine.inference.ranges.question import Insides, Question
from workbench.engine.inference.ranges.values import Inside
from workbench.engine.inference.samples import sample
from workbench.engine.network.compiled import CompiledNetwork, with_boxes
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.progress import portion
from workbench.engine.records.bits import column_bits
from workbench.engine.records.dataset import JointColumn
from workbench.engine.records.projection import projections, projector_for
from workbench.engine.records.random_cells import Choices
from workbench.engine.records.tally import count, tally
from workbench.engine.sampling.drawing import Draft, Drawer, block_size

_EFFORT = 4e8
_FEWEST_DRAWS, _MOST_DRAWS = 1 << 12, 1 << 17
_MOST_PLAIN_DRAWS = 1 << 22
# With fewer draws than this expected to meet the findings, the errors would be guesses.
_FEWEST_MEETING = 200


def sampled(question: Question) -> Insides:
    """Draw by witnesses where that can be done, and otherwise plainly."""
    compiled = question.bearing()
    drawer = Drawer(compiled.tables, compiled.relations, compiled.precise)
    if 8 * drawer.cells > question.planner.memory:
        raise LimitError("network", "its tables are too large to draw records from")
    counts, rng = _Counts(question), np.random.default_rng([question.seed, 2])
    cells = drawer.draw(Draft(64), rng).cells
    work = projector_for(cells, counts.targets).work
    effort = (drawer.effort + work / 2 + 100 * len(compiled.variables)) / 64
    block = block_size(drawer.cells, effort)
    if question.only_weighs:
        with suppress(LimitError):
            draws = 64 * int(np.clip(_EFFORT / effort, _FEWEST_DRAWS, _MOST_DRAWS) // 64)
            return _by_witnesses(question, compiled, draws, block, rng)
    meeting = math.exp(question.result.log_plausibility)
    draws = int(np.clip(_EFFORT / effort, _FEWEST_DRAWS, _MOST_PLAIN_DRAWS))
    draws = int(min(draws, _MOST_DRAWS / max(meeting, 1e-9)))
    labeller = Drawer((), [with_boxes(f.relation) for f in question.others], set())
    net = drawn = 0
    while drawn < draws and draws * meeting >= _FEWEST_MEETING:
        question.progress(drawn / draws, "Sampling ranges")
        draft, drawn = drawer.draw(Draft(block), rng), drawn + block
        alive = projections(draft.cells, [()])[0][0] if drawer.rejects else draft.present
        net += count(alive) - 2 * count(alive & draft.negative)
        counts.add(labeller.draw(draft, rng))
    if net * meeting < _FEWEST_MEETING:
        raise LimitError(
            "network",
            "the findings are too unlikely for plain draws, which are all that can serve a large "
            "network with relations, signed masses or uncertain findings",
        )
    return counts.insides(1 / (net * meeting), math.sqrt(max(drawn - net, 0)) / net)


def _by_witnesses(
    question: Question, compiled: CompiledNetwork, draws: int, block: int, rng: np.random.Generator
) -> Insides:
    findings, within = [*question.certain, *question.others], question.within
    above = compiled.ancestry(v.name for each in findings for v in each.relation.scope)
    own = {table.variable for table in compiled.tables}
    tables = [Table.vacuous(v) for v in compiled.variables if v.name in above and v not in own]
    tables += [table for table in compiled.tables if table.variable.name in above]
    shares = {each.variable: _shares(each, within.get(each.variable.name, -1)) for each in tables}
    guides = [_guide(t, shares[t.variable], within.get(t.variable.name, -1)) for t in tables]
    guide, counts = Network(tuple(shares), tuple(guides)), _Counts(question)
    progress, given = portion(question.progress, 0.0, 0.3), question.findings
    try:
        log_guide = infer(
            guide, given, query=(), method="exact", progress=progress
        ).log_plausibility
    except TotalConflictError:
        return dict.fromkeys(question.names, Inside({}))
    drawn = sample(guide, draws, seed=question.seed, findings=given, progress=progress)
    witnesses = {each.variable: column_bits(drawn.column(each.variable.name)) for each in tables}
    steps = [_WitnessDraw(t, compiled.is_precise(t.parents), shares[t.variable]) for t in tables]
    below = Drawer([t for t in compiled.tables if t.variable not in shares], (), compiled.precise)
    for start in range(0, draws, block):
        question.progress(0.3 + 0.7 * start / draws, "Sampling ranges")
        draft = Draft(min(block, draws - start))
        path = {v: bits[:, start // 64 : (start + block) // 64] for v, bits in witnesses.items()}
        for step in steps:
            step.apply(draft, path, rng)
        counts.add(below.draw(draft, rng))
    # Never 0, which would say that the masses are exact.
    log_unit = max(log_guide - question.result.log_plausibility, -600.0)
    return counts.insides(math.exp(log_unit) / draws)


def _shares(table: Table, within: int) -> Floats:
    """Return the chance of each row, state and set: that the set is drawn and the state chosen.

    A set that reaches outside `within` gets none.
    """
    members = membership(table.sets, table.variable.size).T
    is_inside = np.array([not mask & ~within for mask in table.sets])
    return np.asarray(table.masses[:, np.newaxis] * (members * is_inside / members.sum(axis=0)))


def _guide(table: Table, shares: Floats, within: int) -> Table:
    """Return the witness's table. The sets that got no share go to a state that is ruled out."""
    variable, chances = table.variable, shares.sum(axis=2)
    if outside := variable.whole & ~within:
        strays = [bool(mask & outside) for mask in table.sets]
        chances[:, outside.bit_length() - 1] = table.masses @ strays
    return Table.by_state(variable, table.parents, variable.singletons, chances)


class _WitnessDraw:
    """Draws a table's rows. The witness's row gets the set that its state was chosen from."""

    def __init__(self, table: Table, precise_parents: bool, shares: Floats) -> None:
        members = membership(table.sets, table.variable.size)
        self._table = table
        self._origins = Choices.of(shares.reshape(-1, len(table.sets)), members)
        self._other_rows = None if precise_parents else Choices.of(table.masses, members)

    def apply(self, draft: Draft, path: Mapping[Variable, Words], rng: np.random.Generator) -> None:
        table, words = self._table, len(draft.present)
        drawn = self._origins.draw(draft.present, [path[v] for v in table.scope], rng, by_row=False)
        if self._other_rows:
            on_path = draft.present[np.newaxis, np.newaxis]
            for parent in table.parents:
                on_path = (on_path & path[parent]).reshape(-1, 1, words)
            reached = [*map(draft.states, table.parents)]
            rows = self._other_rows.draw(draft.present, reached, rng, by_row=True)
            rows = rows.reshape(len(on_path), -1, words) & ~on_path | drawn & on_path
            draft.joints.append(JointColumn(table.scope, rows.reshape(-1, words)))
            drawn = np.bitwise_or.reduce(rows)
        draft.restrict(table.variable, drawn)


class _Counts:
    """For each wanted variable, the sets of the draws that lie inside the certain findings."""

    def __init__(self, question: Question) -> None:
        self._question, by_name = question, question.planner.network.by_name
        self._certain = [each.relation for each in question.certain]
        wanted = [(by_name[name],) for name in question.names]
        self.targets = [(), *(each.scope for each in self._certain), *wanted]
        self._net = [defaultdict[int, float](float) for _ in wanted]
        self._sizes = [defaultdict[int, float](float) for _ in wanted]

    def add(self, draft: Draft) -> None:
        (inside,), *projected = projections(draft.cells, self.targets)
        for finding, bits in zip(self._certain, projected, strict=False):
            outside = ~finding.focal[0][0].members(finding.scope).ravel()
            inside = inside & ~np.bitwise_or.reduce(bits[outside])
        wanted = zip(projected[len(self._certain) :], self._net, self._sizes, strict=True)
        signed = (1, inside & ~draft.negative), (-1, inside & draft.negative)
        signs = [(sign, records) for sign, records in signed if records.any()]
        for bits, net, sizes in wanted:
            for sign, records in signs:
                for mask, number in tally(bits, records).items():
                    net[mask] += sign * number
                    sizes[mask] += number

    def insides(self, unit: float, spread: float = 0.0) -> Insides:
        """Return the masses, of which each draw has `unit`, give or take `spread` of it."""
        spread = math.hypot(spread, self._question.result.log_plausibility_error)
        return {
            name: Inside(_scaled(net, unit), unit, spread, _scaled(sizes, unit))
            for name, net, sizes in zip(self._question.names, self._net, self._sizes, strict=True)
        }


def _scaled(counts: Mapping[int, float], unit: float) -> dict[int, float]:
    return {mask: number * unit for mask, number in counts.items()}
