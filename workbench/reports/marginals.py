"""The rows of a mass function: one for each state, or one for each set."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress

from workbench.engine import limits
from workbench.engine.beliefs.bounds import out_of_range
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import WHOLE_FRAME, set_order, show_set, states_of
from workbench.engine.below import Below, below
from workbench.engine.errors import LimitError
from workbench.engine.progress import Progress, silent
from workbench.engine.results import Marginal, SampledMarginal
from workbench.reports.table import BAR, SHARE, Bar, Cell, Column, ResultTable, Row, Unknown

VARIABLE = Column("Variable", key="variable")
SET, STATE = Column("Set", key="set"), Column("State", key="state")
M, Q, B = Column("m", SHARE), Column("Q", SHARE, "q"), Column("b", SHARE)
BEL, PL = Column("Bel", SHARE, "bel"), Column("Pl", SHARE, "pl")
BETP, BELIEF_BAR = Column("BetP", SHARE, "betp"), Column("Bel to Pl", BAR)
STANDARD_ERROR = Column("Standard error", SHARE, "standard_error")
BEL_ERROR, PL_ERROR = Column("± Bel", SHARE, "bel_error"), Column("± Pl", SHARE, "pl_error")

# Each row sums over all the focal sets, so the time grows with their square.
_MOST_ROWS = 100_000
_OF_BAR: dict[Column, Callable[[Bar], Cell]] = {
    BEL: lambda bar: bar.bel,
    PL: lambda bar: bar.pl,
    BETP: lambda bar: bar.betp,
    BELIEF_BAR: lambda bar: bar,
}


def set_cell(mask: int, frame: Sequence[str]) -> str:
    """Return a set for a table, in which the set of all the states reads as “unknown”.

    Where a state has that name, the set keeps its sign.
    """
    text = show_set(mask, frame)
    is_plain = text == WHOLE_FRAME and {text, "unknown"}.isdisjoint(map(str.casefold, frame))
    return Unknown(text) if is_plain else text


def bars_of(masses: MassFunction, *, is_data: bool = False) -> list[Bar]:
    """Return a bar for each state, in the frame's order."""
    bel, pl = masses.state_beliefs().tolist(), masses.contour().tolist()
    betp = list(masses.betp().values())
    if isinstance(masses, SampledMarginal):
        # A sampled 0 that is not proved impossible is shown as "below" its error.
        for at, errors in enumerate(zip(*masses.state_errors(), strict=True)):
            bel[at], pl[at] = bel[at] or below(errors[0]), pl[at] or below(errors[1])
            betp[at] = betp[at] or pl[at]
    return [Bar(*each, is_data) for each in zip(bel, pl, betp, strict=True)]


def state_table(masses: MassFunction, measures: Sequence[Column] = (BEL, PL, BETP)) -> ResultTable:
    """Return a row for each state."""
    errors = _state_errors(masses) if {BEL_ERROR, PL_ERROR} & set(measures) else {}
    rows = [
        [state, *(errors[c][at] if c in errors else _OF_BAR[c](bar) for c in measures)]
        for at, (state, bar) in enumerate(zip(masses.frame, bars_of(masses), strict=True))
    ]
    return ResultTable([STATE, *measures], rows)


def _state_errors(masses: MassFunction) -> dict[Column, list[float]]:
    errors = (
        masses.state_errors() if isinstance(masses, Marginal) else [[0.0] * len(masses.frame)] * 2
    )
    return dict(zip((BEL_ERROR, PL_ERROR), errors, strict=True))


def _errors_of(masses: MassFunction) -> dict[Column, Callable[[Sequence[str]], float]]:
    if isinstance(masses, Marginal) and masses.squared_shares:
        return {BEL_ERROR: masses.bel_error, PL_ERROR: masses.pl_error}
    return dict.fromkeys((BEL_ERROR, PL_ERROR), lambda _: 0.0)


def set_table(
    masses: MassFunction,
    masks: Sequence[int],
    measures: Sequence[Column] = (M, BEL, PL, Q),
    progress: Progress = silent,
) -> ResultTable:
    """Return a row for each of some sets."""
    limits.check_limit(len(masks), _MOST_ROWS, "focal sets", where="table of Bel and Pl")
    mass_of, errors = dict(masses.items()), _errors_of(masses)
    betp = masses.betp() if BETP in measures and not masses.is_void else {}
    known: dict[Column, Callable[[int, Sequence[str]], Cell]] = {
        M: lambda mask, states: mass_of.get(mask) or masses.mass(states),
        BEL_ERROR: lambda _, states: errors[BEL_ERROR](states),
        PL_ERROR: lambda _, states: errors[PL_ERROR](states),
        BEL: lambda _, states: masses.bel(states),
        PL: lambda _, states: masses.pl(states),
        Q: lambda _, states: masses.q(states),
        B: lambda _, states: masses.b(states),
        BETP: lambda _, states: sum(betp.get(state, 0.0) for state in states) or masses.pl(states),
        BELIEF_BAR: lambda _, states: Bar(masses.bel(states), masses.pl(states)),
        STANDARD_ERROR: lambda mask, _: (
            masses.error_of([mask]) if isinstance(masses, Marginal) else 0.0
        ),
    }
    readers, rows = [known[each] for each in measures], list[Row]()
    for mask in masks:
        progress(len(rows) / len(masks), "")
        states = states_of(mask, masses.frame)
        rows.append([set_cell(mask, masses.frame), *(read(mask, states) for read in readers)])
    return ResultTable([SET, *measures], rows)


def focal_sets(masses: MassFunction, more: Iterable[int] = ()) -> list[int]:
    """Return the focal sets, and any `more`, in order."""
    return sorted({*more, *(mask for mask, _ in masses.items())}, key=set_order)


def states_and_focal_sets(masses: MassFunction) -> list[int]:
    """Return every state, then every other focal set."""
    return focal_sets(masses, (1 << at for at in range(len(masses.frame))))


def marginal_json(masses: MassFunction) -> dict[str, object]:
    """Return the JSON of a marginal, or only the masses where all of them are conflict."""
    frame, listed = masses.frame, None
    # A joint marginal can have millions of focal sets.
    with suppress(LimitError):
        mass_of = dict(masses.items())
        listed = [{"set": states_of(m, frame), "mass": mass_of[m]} for m in focal_sets(masses)]
    if masses.is_void:
        return {"masses": listed}
    bars = dict(zip(frame, bars_of(masses), strict=True))
    counted = masses if isinstance(masses, Marginal) else None
    return {
        "masses": listed,
        **{c.key: {s: _OF_BAR[c](bar) for s, bar in bars.items()} for c in (BEL, PL, BETP)},
        "standard_error": counted.standard_error if counted else 0.0,
        **(_certainty_json(counted, bars) if counted else {}),
        "pseudo_belief": masses.is_pseudo,
        **({"out_of_range": fault} if counted and (fault := out_of_range(masses)) else {}),
        "records": counted.records if counted and counted.records < float("inf") else None,
    }


def _certainty_json(marginal: Marginal, bars: Mapping[str, Bar]) -> dict[str, object]:
    """Return how a marginal was got, each value's error, and the bounds of its unproved zeros."""
    errors = {
        c.key: dict(zip(bars, own, strict=True)) for c, own in _state_errors(marginal).items()
    }
    bounds = {
        column.key: {
            state: value.bound
            for state, bar in bars.items()
            if isinstance(value := _OF_BAR[column](bar), Below)
        }
        for column in (BEL, PL)
    }
    return {
        "method": marginal.method,
        **errors,
        **({"below": bounds} if any(bounds.values()) else {}),
    }
