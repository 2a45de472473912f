"""The calculator's results as tables."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from workbench.engine.beliefs.canonical import canonical_weights
from workbench.engine.beliefs.combination import RULES
from workbench.engine.beliefs.decisions import Decision, Utilities, decide
from workbench.engine.beliefs.distance import jousselme_distances
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.measures import MEASURES, plausibility_probability
from workbench.engine.beliefs.rivals import Rivals
from workbench.engine.beliefs.sets import mask_of, set_order, states_of
from workbench.engine.errors import WorkbenchError
from workbench.engine.formatting import counted
from workbench.engine.progress import Progress, silent
from workbench.reports.marginals import BEL, PL, B, M, Q, set_cell, set_table, state_table
from workbench.reports.table import (
    SHARE,
    TEXT,
    Cell,
    Column,
    Kind,
    ResultTable,
    columns_of,
)

SHOWN_SETS = 48
SHOWN_SOURCES = 12

VIEWS = {
    "mass": "Mass, m",
    "bel": "Belief, Bel",
    "pl": "Plausibility, Pl",
    "q": "Commonality, Q",
    "b": "Implicability, b",
    "betp": "Pignistic probability",
    "plp": "Plausibility probability",
    "weights": "Canonical weights",
    "measures": "Nonspecificity and entropy",
    "distance": "Jousselme distance from each source",
    "decision": "Best acts",
}
_CRITERIA = {
    "pignistic": "Pignistic",
    "lower": "Lower",
    "upper": "Upper",
    "interval_dominance": "Undominated",
}
_SET_FUNCTIONS = ("mass", "bel", "pl", "q", "b")
# On ∅ these are 0, 0 and 1, whatever the masses.
_FIXED_ON_EMPTY = ("bel", "pl", "q")


class _View(NamedTuple):
    headers: list[str]
    cells: Callable[[MassFunction], Iterable[Cell]]
    kind: Kind = SHARE


def leading_sets(masses: Iterable[MassFunction]) -> list[int]:
    """Return the focal sets in order: of very many, those with the largest masses."""
    largest: dict[int, float] = {}
    for each in masses:
        for mask, mass in heapq.nlargest(SHOWN_SETS, each.items(), key=lambda pair: pair[1]):
            largest[mask] = max(mass, largest.get(mask, mass))
    return sorted(heapq.nlargest(SHOWN_SETS, largest, key=largest.__getitem__), key=set_order)


def other_sets(count: int) -> str:
    """Return the title of the row or column that stands for the sets left out."""
    return f"… {counted(count, 'other set')}"


def mass_outside(masses: MassFunction, shown: Collection[int]) -> float:
    """Return the mass on the sets that are not shown."""
    return math.fsum(mass for mask, mass in masses.items() if mask not in shown)


def sets_table(result: MassFunction) -> ResultTable:
    """Return m, Bel, Pl, Q and b of the leading focal sets, and the mass on the others."""
    shown, blank = leading_sets([result]), [None] * 4
    table = set_table(result, shown, (M, BEL, PL, Q, B))
    pairs = zip(shown, table.rows, strict=True)
    rows = [row if mask else [*row[:2], *blank] for mask, row in pairs]
    if others := sum(1 for _ in result.items()) - len(shown):
        rows.append([other_sets(others), mass_outside(result, set(shown)), *blank])
    return ResultTable(table.columns, rows)


def states_table(result: MassFunction) -> ResultTable:
    """Return each state's belief, plausibility and two probabilities."""
    table, chances = state_table(result), plausibility_probability(result).values()
    rows = [[*row, chance] for row, chance in zip(table.rows, chances, strict=True)]
    return ResultTable([*table.columns, Column("Pl probability", SHARE)], rows)


def decision_table(decision: Decision) -> ResultTable:
    """Return each act's expected utilities, and the criteria that keep it."""
    rows: list[list[Cell]] = []
    for act in decision.lower:
        kept = (title for name, title in _CRITERIA.items() if act in decision.best[name])
        expectations = decision.lower[act], decision.pignistic[act], decision.upper[act]
        rows.append([act, *expectations, ", ".join(kept).lower()])
    numbers = columns_of(SHARE, ["Lower", "Pignistic", "Upper"])
    return ResultTable([Column("Act"), *numbers, Column("Kept by")], rows)


def lines_of(rivals: Rivals) -> list[tuple[str, MassFunction | WorkbenchError]]:
    """Return each rule's title with its outcome, then the first few sources."""
    outcomes: dict[str, MassFunction | WorkbenchError] = {**rivals.results, **rivals.refusals}
    lines = [(RULES[rule].title, outcomes[rule]) for rule in RULES if rule in outcomes]
    return [*lines, *list(rivals.sources.items())[:SHOWN_SOURCES]]


def rivals_table(
    rivals: Rivals, view: str, utilities: Utilities, progress: Progress = silent
) -> ResultTable:
    """Return one of `VIEWS`, with a row for each of `lines_of`."""
    headers, cells, kind = _view(rivals, view, utilities, progress)
    lines, rows = lines_of(rivals), list[list[Cell]]()
    for done, (title, outcome) in enumerate(lines):
        progress(done / len(lines), "Tabulating")
        blank = [None] * len(headers)
        if isinstance(outcome, WorkbenchError):
            rows.append([title, *blank, str(outcome)])
            continue
        try:
            rows.append([title, *cells(outcome), ""])
        except WorkbenchError as error:
            rows.append([title, *blank, error.what])
    return ResultTable([Column("From"), *columns_of(kind, headers), Column("Note")], rows)


def _view(rivals: Rivals, view: str, utilities: Utilities, progress: Progress) -> _View:
    sources = dict(list(rivals.sources.items())[:SHOWN_SOURCES])
    masses = [*rivals.results.values(), *sources.values()]
    frame = masses[0].frame
    if view in _SET_FUNCTIONS:
        return _sets_view(masses, view)
    if view == "weights":
        return _weights_view(masses)
    views = {
        "betp": _View(list(frame), lambda each: each.betp().values()),
        "plp": _View(list(frame), lambda each: plausibility_probability(each).values()),
        "measures": _View(list(MEASURES), lambda each: [m(each) for m in MEASURES.values()]),
        "distance": _View(
            list(sources), lambda each: jousselme_distances(each, sources.values(), progress)
        ),
        "decision": _View(
            list(_CRITERIA.values()),
            lambda each: map(", ".join, decide(each, utilities).best.values()),
            TEXT,
        ),
    }
    return views[view]


def _sets_view(masses: list[MassFunction], function: str) -> _View:
    frame, leading = masses[0].frame, leading_sets(masses)
    others = len({mask for each in masses for mask, _ in each.items()}) - len(leading)
    shown = [mask for mask in leading if mask or function not in _FIXED_ON_EMPTY]

    def cells(each: MassFunction) -> Iterator[Cell]:
        yield from (getattr(each, function)(states_of(mask, frame)) for mask in shown)
        if others:
            yield mass_outside(each, set(shown)) if function == "mass" else "…"

    return _View(_set_titles(shown, frame, others), cells)


def _weights_view(masses: list[MassFunction]) -> _View:
    frame, known = masses[0].frame, dict[int, Mapping[frozenset[str], float]]()
    for each in masses:
        with suppress(WorkbenchError):
            known[id(each)] = canonical_weights(each)
    sets = {states for weights in known.values() for states in weights}
    masks = sorted((mask_of(states, frame, where="set") for states in sets), key=set_order)
    shown, others = masks[:SHOWN_SETS], len(masks[SHOWN_SETS:])

    def cells(each: MassFunction) -> Iterator[Cell]:
        # Asking again raises the reason that there are none.
        weights = known[id(each)] if id(each) in known else canonical_weights(each)
        yield from (weights.get(frozenset(states_of(mask, frame)), 1.0) for mask in shown)
        if others:
            yield "…"

    return _View(_set_titles(shown, frame, others), cells)


def _set_titles(shown: list[int], frame: tuple[str, ...], others: int) -> list[str]:
    return [set_cell(mask, frame) for mask in shown] + ([other_sets(others)] if others else [])


class Intersections(NamedTuple):
    """Two sources' focal sets with their masses. A cell has a meeting and its product."""

    rows: list[tuple[str, float]]
    columns: list[tuple[str, float]]
    cells: list[list[tuple[str, float, bool]]]


def intersections(first: MassFunction, second: MassFunction) -> Intersections:
    """Return the grid of the leading focal sets. A cell's last item says that it is empty."""
    frame = first.frame
    rows, columns = (
        [(mask, each.mass(states_of(mask, frame))) for mask in leading_sets([each])]
        for each in (first, second)
    )

    def text(mask: int) -> str:
        return TEXT.text(set_cell(mask, frame))

    cells = [[(text(a & b), x * y, not a & b) for b, y in columns] for a, x in rows]
    rows_shown, columns_shown = ([(text(m), v) for m, v in s] for s in (rows, columns))
    return Intersections(rows_shown, columns_shown, cells)
