"""A variable's range, from its marginal and the mass that lies wholly inside the findings.

For certain findings E, with every mass taken as a share of Pl(E):

    lower(A) = Bel(A and E) / (Bel(A and E) + Pl(not A and E))
    upper(A) = Pl(A and E) / (Pl(A and E) + Bel(not A and E))

Dempster's rule has already given each Pl. Only Bel needs more work.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.engine.beliefs.sets import SetLike, full_mask, mask_of, states_of
from workbench.engine.below import below
from workbench.engine.errors import look_up
from workbench.engine.formatting import format_interval
from workbench.engine.notebook import Displayable
from workbench.engine.results import UNSEEN_RECORDS, Marginal, Method, Result


@dataclass(frozen=True, slots=True)
class Inside:
    """For each set of a variable, the mass of the focal sets inside E that project to it.

    Counted masses have a `unit`, the mass of one record, and `spread`, the relative error of
    the Pl(E) that divides them. Draws with signs have `sizes`, their masses without the signs.
    """

    masses: Mapping[int, float]
    unit: float = 0.0
    spread: float = 0.0
    sizes: Mapping[int, float] | None = None

    def bel(self, wanted: int) -> float:
        """Return Bel(wanted and E) / Pl(E)."""
        return math.fsum(mass for mask, mass in self.masses.items() if not mask & ~wanted)

    def error(self, wanted: int) -> float:
        """Return its standard error, which allows for records that were not seen."""
        if not wanted:
            return 0.0
        size = sum(m for mask, m in (self.sizes or self.masses).items() if not mask & ~wanted)
        return max(math.sqrt(abs(size) * self.unit), UNSEEN_RECORDS * self.unit)


@dataclass(frozen=True, slots=True, repr=False)
class Range(Displayable):
    """The least and the greatest probability that the model allows each set, given the findings.

    `inside` is a number where that share of each of the marginal's masses is inside the findings.
    """

    marginal: Marginal
    inside: Inside | float

    @property
    def frame(self) -> tuple[str, ...]:
        """The variable's states."""
        return self.marginal.frame

    @property
    def method(self) -> Method:
        """Whether it is `exact`, `sampled` or from `data`."""
        drawn = isinstance(self.inside, Inside) and self.inside.unit
        return "sampled" if drawn and self.marginal.method == "exact" else self.marginal.method

    def lower(self, states: SetLike) -> float:
        """Return the least probability of some states. An unknown state raises `ModelError`."""
        return self._shown(self._share(*self._sides(self._mask(states))), self.lower_error(states))

    def upper(self, states: SetLike) -> float:
        """Return the greatest probability of some states."""
        wanted = self._mask(states)
        bel, pl = self._sides(self._others(wanted))
        share = pl / (pl + bel) if pl and pl + bel else 0.0
        return self._shown(share, self.upper_error(states))

    def lower_error(self, states: SetLike) -> float:
        """Return the standard error of `lower(states)`: 0 when exact."""
        return self._error(self._mask(states))

    def upper_error(self, states: SetLike) -> float:
        """Return the standard error of `upper(states)`: 0 when exact."""
        return self._error(self._others(self._mask(states)))

    @property
    def standard_error(self) -> float:
        """The largest standard error of either end for any state: 0 when exact."""
        ends = self.lower_error, self.upper_error
        return max(error([state]) for state in self.frame for error in ends)

    def __repr__(self) -> str:
        ends = (f"{s}: {format_interval(self.lower([s]), self.upper([s]))}" for s in self.frame)
        return f"<Range {', '.join(ends)}>"

    def _mask(self, states: SetLike) -> int:
        return mask_of(states, self.frame, where="set")

    def _others(self, wanted: int) -> int:
        return full_mask(len(self.frame)) & ~wanted

    def _shown(self, share: float, error: float) -> float:
        return share or (below(error) if self.method == "sampled" else 0.0)

    def _sides(self, wanted: int) -> tuple[float, float]:
        """Return Bel(wanted and E) and Pl(not wanted and E)."""
        marginal, inside = self.marginal, self.inside
        pl = math.fsum(mass for mask, mass in marginal.items() if mask & ~wanted)
        if isinstance(inside, Inside):
            return inside.bel(wanted), pl
        return inside * math.fsum(m for mask, m in marginal.items() if not mask & ~wanted), pl

    @staticmethod
    def _share(bel: float, pl: float) -> float:
        """Where the findings rule the other states out, no mass needs to be inside them."""
        return bel / (bel + pl) if pl and bel + pl else 1.0

    def _error(self, wanted: int) -> float:
        """Return how far the lower end moves when its two terms move by their errors.

        It is far from linear near 0, so the terms also move by three errors, for a third of that.
        """
        if self.method == "exact":
            return 0.0
        marginal, inside, (bel, pl) = self.marginal, self.inside, self._sides(wanted)
        rest = self._others(wanted)
        pl_error = marginal.pl_error(states_of(rest, self.frame))
        is_ruled_out = not marginal.pl(own := states_of(wanted, self.frame))
        if (not pl and not pl_error) or (is_ruled_out and not marginal.pl_error(own)):
            return 0.0
        if isinstance(inside, Inside):
            moves = [(inside.error(wanted), 0.0), (0.0, math.hypot(pl_error, pl * inside.spread))]
        else:
            moves = [(inside * pl_error, -pl_error)]
        share = self._share(bel, pl)

        def shift(up: float, across: float, errors: int) -> float:
            moved = self._share(max(bel + errors * up, 0.0), max(pl + errors * across, 0.0))
            return abs((moved - share) / errors)

        return math.hypot(*(max(shift(*move, k) for k in (-3, -1, 1, 3)) for move in moves))


class Ranges(Mapping[str, Range], Displayable):
    """Ranges by variable name. `result` has the same variables' marginals by Dempster's rule."""

    def __init__(self, result: Result, insides: Mapping[str, Inside | float]) -> None:
        self.result, self._insides = result, insides

    @property
    def method(self) -> Method:
        """`exact` if every range is, and otherwise `sampled` or `data`."""
        drawn = any(isinstance(each, Inside) and each.unit for each in self._insides.values())
        return "sampled" if drawn and self.result.method == "exact" else self.result.method

    def __getitem__(self, name: str) -> Range:
        return Range(self.result[name], look_up(name, self._insides, where="ranges"))

    def get(self, name: str, default: Any = None) -> Any:
        """Return a variable's range, or `default` if there is none."""
        return self[name] if name in self.result else default

    def __contains__(self, name: object) -> bool:
        return name in self.result

    def __iter__(self) -> Iterator[str]:
        return iter(self.result)

    def __len__(self) -> int:
        return len(self.result)

    def __repr__(self) -> str:
        return f"<Ranges for {len(self)} variables: {self.method}>"
