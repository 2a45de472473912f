"""What the five readers share: collecting nodes, and placing each mistake on its line."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError, WorkbenchError, look_up
from workbench.engine.network.network import Caption, Group, Network, Note, Scenario
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import Scope, Variable, configuration_count
from workbench.engine.progress import Progress
from workbench.files.models.bayesian.family import DUST, ROW_TOLERANCE, Family, row_totals
from workbench.files.models.budget import CellBudget

# A block or an element of the file.
Part = TypeVar("Part")
_NO_CAPTION = Caption()


def unsupported(name: str, kind: str) -> ModelError:
    """Return the refusal of a node that a belief network has no place for."""
    return ModelError(f"node {name}", f"{kind} nodes are not supported, only discrete chance nodes")


class _Pending(NamedTuple, Generic[Part]):
    family: Family
    sets: tuple[int, ...]
    grid: Floats
    part: Part | None


class Draft(Generic[Part]):
    """A network while it is being read: first its variables, then their tables.

    Inside `with`, an error raised while going through `each` gains the line of that part.
    """

    def __init__(self, line_of: Callable[[Part], int], progress: Progress) -> None:
        self.variables: dict[str, Variable] = {}
        self.notes: list[Note] = []
        self.groups: dict[str, Group] = {}
        self.scenarios: list[Scenario] = []
        self._captions: dict[str, Caption] = {}
        self._pending: dict[str, _Pending[Part]] = {}
        self._gates: dict[str, Table] = {}
        self._budget = CellBudget()
        self._line_of, self._progress = line_of, progress
        self._part: Part | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, WorkbenchError) and self._part is not None:
            where = f"line {self._line_of(self._part)}, {error.where}"
            raise type(error)(where, error.what) from None

    def each(self, parts: Iterable[Part]) -> Iterator[Part]:
        """Go through some parts of the file."""
        for self._part in parts:
            yield self._part
        self._part = None

    def add_variable(
        self,
        name: str,
        states: Sequence[str],
        caption: Caption,
        remarks: Iterable[tuple[str, str]] = (),
    ) -> None:
        """Declare a node. `remarks` pair states with their titles and comments.

        They join its description. A label or a remark that only repeats a name is dropped.
        """
        if name in self.variables:
            raise ModelError(name, "another variable has this name")
        limits.check_limit(len(self.variables) + 1, limits.VARIABLES, "variables", where="network")
        self.variables[name] = Variable(name, tuple(states))
        if lines := [f"{state}: {text}" for state, text in remarks if text not in ("", state)]:
            caption = replace(caption, description="\n".join([caption.description, *lines]).strip())
        if caption.label == name:
            caption = replace(caption, label="")
        if caption != _NO_CAPTION:
            self._captions[name] = caption

    def scope(self, child: str, parents: Iterable[str]) -> tuple[Variable, Scope]:
        """Look up a table's variable and its parents."""
        where = f"table of {child}"
        if child in self._pending or child in self._gates:
            raise ModelError(child, "this variable has two tables")
        self._progress(len(self._pending) / max(len(self.variables), 1), "reading the tables")
        names = [child, *parents]
        variable, *scope = [look_up(name, self.variables, where=where) for name in names]
        if len(set(names)) < len(names):
            raise ModelError(where, "a variable is listed twice among it and its parents")
        return variable, tuple(scope)

    def family(self, child: str, parents: Iterable[str]) -> Family:
        """Look up a table's variables, and refuse it if it would be too large."""
        variable, scope = self.scope(child, parents)
        rows, size = configuration_count(scope), variable.size
        check_table_size(child, rows, size)
        self._budget.charge(rows * size)
        return Family(variable, scope, rows)

    def add_table(self, family: Family, grid: Floats, unknown: Sequence[int] = ()) -> None:
        """Give a node its probabilities. The rows in `unknown` are vacuous."""
        child = family.child
        sets = child.singletons
        if unknown:
            if child.size > 1:
                check_table_size(child.name, family.rows, child.size + 1)
                grid, sets = np.column_stack([grid, np.zeros(family.rows)]), (*sets, child.whole)
            grid[np.asarray(unknown)] = np.arange(len(sets)) == len(sets) - 1
        self._pending[child.name] = _Pending(family, sets, grid, self._part)

    def add_gate(self, gate: Table) -> None:
        """Give a node a gate, which has no rows to check."""
        self._gates[gate.variable.name] = gate

    def add_vacuous_table(self, family: Family) -> None:
        """Give a node a table that says nothing."""
        grid = np.broadcast_to(1.0, (family.rows, 1))
        self._pending[family.child.name] = _Pending(family, (family.child.whole,), grid, self._part)

    def network(self, name: str, description: str = "") -> Network:
        """Return the finished network. A missing table means a file that was cut short."""
        if not self.variables:
            raise ModelError("network", "it has no variables; is the file of another format?")
        by_width: defaultdict[int, list[_Pending[Part]]] = defaultdict(list)
        for pending in self._pending.values():
            by_width[len(pending.sets)].append(pending)
        tables = {t.variable.name: t for group in by_width.values() for t in self._tables(group)}
        tables |= self._gates
        for variable in self.variables:
            if variable not in tables:
                raise ModelError(f"node {variable}", "the file has no table for it")
        return Network(
            tuple(self.variables.values()),
            tuple([tables[variable] for variable in self.variables]),
            name=name,
            description=description,
            captions=self._captions,
            groups=self.groups,
            notes=tuple(self.notes),
            scenarios=tuple(self.scenarios),
        )

    def _tables(self, group: list[_Pending[Part]]) -> Iterator[Table]:
        """Check and rescale tables of one width together, which is much quicker than in turn."""
        masses = np.ascontiguousarray(np.concatenate([pending.grid for pending in group]))
        if (least := masses.min()) < 0:
            masses[(masses < 0) & (masses >= DUST)] = 0
        totals = row_totals(masses)
        gaps = abs(totals - 1)
        if not (least >= DUST and gaps.max() <= ROW_TOLERANCE):
            for family, _, grid, self._part in group:
                family.check(grid)
            self._part = None
        rounded = gaps > 1e-12
        masses[rounded] /= totals[rounded, np.newaxis]
        start = 0
        for family, sets, _, _ in group:
            own = masses[start : start + family.rows]
            yield Table.unchecked(family.child, family.parents, sets, own)
            start += family.rows
