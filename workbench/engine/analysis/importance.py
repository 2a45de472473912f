"""Which part matters: the importance measures of a fault tree's inputs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from workbench.engine.analysis.question import Question
from workbench.engine.analysis.ranking import error_of, ranked
from workbench.engine.analysis.responses import Response, responses
from workbench.engine.errors import ModelError, look_up
from workbench.engine.formatting import counted
from workbench.engine.network.edits.answering import with_tables
from workbench.engine.network.findings import AnyFinding, Finding, Findings
from workbench.engine.network.gate import usual_active_state
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, silent

Ends: TypeAlias = tuple[float, float]
_CANCELLED = 1e-13
# A state with no mass of its own gets this much, since responses exist only for focal sets.
_TRACE = 1e-100


@dataclass(frozen=True, slots=True)
class Part:
    """An input, which fails in `state`. Each measure is (at Bel, at Pl): values, not bounds.

    A value is NaN where the findings, or a top event that cannot happen, leave it undefined.
    `standard_error` is that of the top event's three values and of Birnbaum's measure.
    """

    name: str
    state: str
    top: Ends
    if_failed: Ends
    if_working: Ends
    standard_error: float

    @property
    def birnbaum(self) -> Ends:
        """P(top if it fails) − P(top if it works)."""
        return self.if_failed[0] - self.if_working[0], self.if_failed[1] - self.if_working[1]

    @property
    def fussell_vesely(self) -> Ends:
        """The share of the top event's chance that goes if it never fails."""
        at_bel, at_pl = _ratios(self.if_working, self.top)
        return 1 - at_bel, 1 - at_pl

    @property
    def achievement_worth(self) -> Ends:
        """How many times likelier the top event is once it has failed."""
        return _ratios(self.if_failed, self.top)

    @property
    def reduction_worth(self) -> Ends:
        """How many times rarer the top event is if it never fails."""
        return _ratios(self.top, self.if_working)


@dataclass(frozen=True, eq=False)
class Importance(Mapping[str, Part], Displayable):
    """The inputs that bear on `statement` by name, the largest Fussell–Vesely at Pl first."""

    network: Network
    findings: tuple[AnyFinding, ...]
    statement: str
    parts: Mapping[str, Part]
    ranks: tuple[int, ...]
    sampled: bool

    def __getitem__(self, name: str) -> Part:
        return look_up(name, self.parts, where=f"importance for {self.statement}", kind="input")

    def __contains__(self, name: object) -> bool:
        return name in self.parts

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __repr__(self) -> str:
        return f"<Importance of {counted(len(self), 'input')} for {self.statement}>"


def importance(
    network: Network,
    statement: str | Finding,
    findings: Findings = None,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Importance:
    """Return the importance of each input for the top event `statement`, such as `Top=failed`.

    An input is a variable with two states and no parents. It fails in the state called something
    like `failed` or `yes`.

    Parameters
    ----------
    network
        The model.
    statement
        The top event, written like a finding.
    findings
        As in `infer`.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Importance
        Under each input's name: `fussell_vesely`, `birnbaum`, `achievement_worth` and
        `reduction_worth`, each as (at Bel, at Pl).

    Raises
    ------
    ModelError
        If no input bears on the statement.
    WorkbenchError
        Otherwise as `sensitivity` does.

    References
    ----------
    van der Borst and Schoonakker, "An overview of PSA importance measures", 2001.

    Examples
    --------
    >>> import workbench as wb
    >>> a, b, top = (wb.Variable(name, ("failed", "working")) for name in ("A", "B", "Top"))
    >>> parts = [wb.fillers.from_interval(each, "failed", 0.25, 0.5) for each in (a, b)]
    >>> net = wb.Network((a, b, top), (*parts, wb.fillers.or_gate(top, [a, b])))
    >>> wb.importance(net, "Top=failed")["A"].birnbaum
    (0.75, 0.5)
    """
    question = Question.about(network, statement, findings, seed)
    part = question.network
    inputs = [v.name for v in part.variables if v.size == 2 and not part.parents(v.name)]
    if not inputs:
        what = "no input bears on it; an input is a variable with two states and no parents"
        raise ModelError(str(question.asked), what)
    tables = [_with_both_states(part.table(name)) for name in inputs]
    question = replace(question, network=with_tables(part, [*part.tables, *tables]))
    tables = [question.opened.table(name) for name in inputs]
    found = responses(question, tables, progress)
    parts = [_part(*pair) for pair in zip(tables, found, strict=True)]
    shares = np.nan_to_num([each.fussell_vesely[1] for each in parts], nan=-np.inf).tolist()
    errors = [each.standard_error / (each.top[1] or 1) for each in parts]
    entries, ranks = ranked(parts, shares, errors)
    by_name, sampled = {each.name: each for each in entries}, any(errors)
    return Importance(network, question.findings, str(question.asked), by_name, ranks, sampled)


def _with_both_states(table: Table) -> Table:
    sets = tuple(sorted({0b01, 0b10, *table.drawn_sets}))
    if len(sets) == len(table.drawn_sets):
        return table
    return Table.by_state(table.variable, (), sets, table.columns(sets).clip(_TRACE))


def _part(table: Table, response: Response) -> Part:
    state, (totals, changes, unseen) = usual_active_state(table.variable), response
    failed = table.variable.mask([state])
    columns = [table.drawn_sets.index(mask) for mask in (failed, failed ^ 0b11)]
    moved = totals[:, np.newaxis] + changes[:, 0, columns]
    moved[abs(moved) < _CANCELLED * totals[:, np.newaxis] + _TRACE**0.9] = 0
    with np.errstate(invalid="ignore", divide="ignore"):
        ends = moved[..., :2] / moved[..., 2:]
    figures = np.hstack([totals[:, :2], ends[:, 0], ends[:, 1], ends[:, 0] - ends[:, 1]])
    top, if_failed, if_working, _ = map(tuple, figures[0].reshape(4, 2).tolist())
    top = tuple(each if each > _TRACE**0.9 else 0.0 for each in top)
    error = float(error_of(figures, unseen).max())
    return Part(table.variable.name, state, top, if_failed, if_working, error)


def _ratios(tops: Ends, bottoms: Ends) -> Ends:
    at_bel, at_pl = (a / b if b else math.inf * a for a, b in zip(tops, bottoms, strict=True))
    return at_bel, at_pl
