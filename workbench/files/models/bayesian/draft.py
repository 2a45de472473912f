"""What the five readers share: collecting nodes and checking their probabilities."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, product
from operator import eq

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError, WorkbenchError, look_up
from workbench.engine.network.network import Caption, Network, Note, Point, Scenario
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import Scope, Variable, configuration_count, shape_of
from workbench.files.models.budget import CellBudget

# Rows such as 0.33, 0.33, 0.33 are rescaled. The excess allows for rounding in their sum.
ROW_TOLERANCE = 0.01 + 1e-9


def on_line(line: int, error: WorkbenchError) -> WorkbenchError:
    """Return the same error, placed on a line of the file."""
    return type(error)(f"line {line}, {error.where}", error.what)


def unsupported(name: str, kind: str) -> ModelError:
    """Return the refusal of a node that a belief network has no place for."""
    return ModelError(f"node {name}", f"{kind} nodes are not supported, only discrete chance nodes")


def numbers(words: Sequence[str], *, where: str) -> Floats:
    """Return some words as numbers."""
    try:
        return np.fromiter(map(float, words), np.float64, len(words))
    except ValueError as error:
        raise ModelError(where, f"{str(error).partition(': ')[2][:40]} is not a number") from None


def words_in(text: str) -> list[str]:
    """Return the words of a list, however it is nested or separated."""
    return text.replace("(", " ").replace(")", " ").replace(",", " ").split()


def point_in(text: str) -> Point | None:
    """Return the point `(x, y)`, or the centre of `left top right bottom`, if there is one."""
    try:
        values = [float(word) for word in words_in(text)]
    except ValueError:
        return None
    if len(values) == 4:
        values = [(values[0] + values[2]) / 2, (values[1] + values[3]) / 2]
    return (values[0], values[1]) if len(values) == 2 and math.isfinite(sum(values)) else None


def unescaped(text: str) -> str:
    """Resolve the backslash escapes of a string."""
    if "\\" not in text:
        return text
    meanings = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
    return re.sub(r"\\(.)", lambda escape: meanings.get(escape[1], escape[0]), text)


@dataclass(slots=True)
class Family:
    """A child and its parents, whose table is within the limits."""

    child: Variable
    parents: Scope
    rows: int

    @property
    def where(self) -> str:
        return f"table of {self.child.name}"

    def grid(self, words: Sequence[str], *, child_slowest: bool = False) -> Floats:
        """Return a whole table's numbers with a row for each case, the last parent fastest."""
        values, size = numbers(words, where=self.where), self.child.size
        if len(values) != self.rows * size:
            what = f"it needs {self.rows * size:,} probabilities, and has {len(values):,}"
            raise ModelError(self.where, what)
        return values.reshape(size, -1).T if child_slowest else values.reshape(-1, size)

    def deterministic(self, outcomes: Sequence[str]) -> Floats:
        """Return the table in which each row is certain of the named state."""
        if len(outcomes) != self.rows:
            what = f"it needs {self.rows:,} resulting states, and has {len(outcomes):,}"
            raise ModelError(self.where, what)
        grid = np.zeros((self.rows, self.child.size))
        grid[np.arange(self.rows), self.indices(self.child, outcomes)] = 1
        return grid

    def indices(self, variable: Variable, states: Iterable[str]) -> list[int]:
        """Return the positions of some states."""
        index_of = {state: index for index, state in enumerate(variable.states)}
        try:
            return [index_of[state] for state in states]
        except KeyError as unknown:
            where = f"{self.where}, {variable.name}"
            return [look_up(unknown.args[0], index_of, where=where, kind="state")]

    def describe_row(self, row: int) -> str:
        """Name a row for a message."""
        given = []
        for parent in reversed(self.parents):
            row, index = divmod(row, parent.size)
            given.append(f"{parent.name}={parent.states[index]}")
        return f"{self.where}, row {', '.join(reversed(given))}" if given else self.where

    def from_entries(
        self, labels: Sequence[str], words: Sequence[str], rest: Floats | None
    ) -> Floats:
        """Return a table from rows that name their parents' states, in any order.

        `labels` and `words` run through all the rows. Rows not named are taken from `rest`.
        """
        values = numbers(words, where=self.where).reshape(-1, self.child.size)
        in_order = chain.from_iterable(product(*[parent.states for parent in self.parents]))
        if len(values) == self.rows and all(map(eq, labels, in_order)):
            return values
        rows = np.zeros(len(values), np.intp)
        for axis, size in enumerate(shape_of(self.parents)):
            states = labels[axis :: len(self.parents)]
            rows = rows * size + np.array(self.indices(self.parents[axis], states), np.intp)
        listed = np.bincount(rows, minlength=self.rows)
        if listed.max() > 1:
            raise ModelError(self.describe_row(int(listed.argmax())), "it is given twice")
        grid = np.empty((self.rows, self.child.size))
        if rest is not None:
            grid[:] = rest
        elif len(rows) < self.rows:
            raise ModelError(self.describe_row(int(listed.argmin())), "it is missing")
        grid[rows] = values
        return grid


class Draft:
    """A network while it is being read: first its variables, then their tables."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.notes: list[Note] = []
        self.scenarios: list[Scenario] = []
        self._captions: dict[str, Caption] = {}
        self._tables: dict[str, Table] = {}
        self._budget = CellBudget()

    def add_variable(self, name: str, states: Sequence[str], caption: Caption) -> None:
        """Declare a node. A label that only repeats its name is dropped."""
        if name in self.variables:
            raise ModelError(name, "another variable has this name")
        limits.check_limit(len(self.variables) + 1, limits.VARIABLES, "variables", where="network")
        self.variables[name] = Variable(name, tuple(states))
        if caption.label == name:
            caption = Caption(caption.position, "", caption.description)
        if caption.position or caption.label or caption.description:
            self._captions[name] = caption

    def family(self, child: str, parents: Iterable[str]) -> Family:
        """Look up a table's variables, and refuse it if it would be too large."""
        where = f"table of {child}"
        if child in self._tables:
            raise ModelError(child, "this variable has two tables")
        variable = look_up(child, self.variables, where=where)
        scope = tuple([look_up(name, self.variables, where=where) for name in parents])
        rows = configuration_count(scope)
        check_table_size(child, rows, variable.size)
        self._budget.charge(rows * variable.size)
        return Family(variable, scope, rows)

    def add_table(self, family: Family, grid: Floats, unknown: Sequence[int] = ()) -> None:
        """Give a node its probabilities. The rows in `unknown` are vacuous."""
        child = family.child
        sets = child.singletons
        if unknown and child.size > 1:
            grid, sets = np.column_stack([grid, np.zeros(family.rows)]), (*sets, child.whole)
        if unknown:
            grid[list(unknown)] = np.arange(len(sets)) == len(sets) - 1
        self._tables[child.name] = Table.by_state(
            child, family.parents, sets, rescaled(grid, family)
        )

    def network(self, name: str, description: str = "") -> Network:
        """Return the finished network. A missing table means a file that was cut short."""
        if not self.variables:
            raise ModelError("network", "it has no variables; is the file of another format?")
        for variable in self.variables:
            if variable not in self._tables:
                raise ModelError(f"node {variable}", "the file has no table for it")
        return Network(
            tuple(self.variables.values()),
            tuple(self._tables[variable] for variable in self.variables),
            name=name,
            description=description,
            captions=self._captions,
            notes=tuple(self.notes),
            scenarios=tuple(self.scenarios),
        )


def rescaled(grid: Floats, family: Family) -> Floats:
    """Return rows that sum to 1, or refuse those that are further off than rounding explains."""
    if not grid.min() >= 0:
        row, column = np.argwhere(~(grid >= 0))[0]
        raise ModelError(family.describe_row(row), f"{grid[row, column]:g} is not a probability")
    totals = np.einsum("ij->i", grid)[:, np.newaxis]
    gaps = abs(totals - 1)
    worst = gaps.max()
    if worst > ROW_TOLERANCE:
        row = int((gaps > ROW_TOLERANCE).argmax())
        what = f"the probabilities sum to {totals[row, 0]:.6g}, not 1"
        raise ModelError(family.describe_row(row), what)
    return grid if worst < 1e-12 else np.where(gaps < 1e-12, grid, grid / totals)
