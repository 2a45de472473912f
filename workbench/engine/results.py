"""What reasoning returns, whether from a model or from data."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property, reduce
from heapq import nlargest
from itertools import islice
from operator import itemgetter, or_
from types import MappingProxyType
from typing import Any, Literal, Self, TypeAlias

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import SetLike, full_mask, indices_of, mask_of, states_of
from workbench.engine.below import below
from workbench.engine.errors import look_up
from workbench.engine.formatting import format_conflict
from workbench.engine.notebook import Displayable

Method: TypeAlias = Literal["exact", "sampled", "data"]
Preview: TypeAlias = Callable[["Result"], None]

# With none seen in n records, a share is below 3/n with 95% confidence.
UNSEEN_RECORDS = 3


class Marginal(MassFunction):
    """The belief about one variable, or about several together. `method` says how it was got.

    One that was counted from records, real or drawn, has `records`, the expected number that
    the findings leave (of drawn ones, the number of plain records that would say as much); it is
    infinite for an exact one. `squared_shares` then gives for each focal set
    Σ w·v / (Σw)², where a record has weight w and gives v of it to that set. States outside
    the mask `possible` are proved impossible.
    """

    method: Method = "exact"
    records: float = math.inf
    squared_shares: Mapping[int, float] = MappingProxyType({})
    possible: int = -1

    @classmethod
    def counted(
        cls,
        frame: tuple[str, ...],
        totals: Mapping[int, float],
        squares: Mapping[int, float],
        records: float,
        possible: int = -1,
    ) -> Self:
        """Wrap each set's Σv and Σw·v. With no records the marginal is vacuous."""
        if total := math.fsum(totals.values()):
            made = cls.unchecked(frame, list(totals), [each / total for each in totals.values()])
            made.squared_shares = {mask: each / total / total for mask, each in squares.items()}
        else:
            made = cls.unchecked(frame, [full_mask(len(frame))], [1.0])
        made.records, made.possible = records, possible & full_mask(len(frame))
        if made.method == "exact":
            made.method = "data"
        return made

    @property
    def effective_records(self) -> float:
        """(Σw)² / Σw²: how many records of equal weight would say as much."""
        return 1 / self._all_squares if self.squared_shares else self.records

    @property
    def standard_error(self) -> float:
        """The largest standard error over the masses: 0 when exact."""
        if not self.squared_shares or self.possible.bit_count() == 1:
            return 0.0
        masses, whole, weights = self._mass_of, self._all_squares, self._set_weights
        heaviest = [*islice(weights.values(), 2), self._usual]
        if self.possible & ~reduce(or_, weights):
            heaviest = [self._usual] * 2
        errors = []
        for mask, own in self.squared_shares.items():
            outside = heaviest[weights[mask] == heaviest[0]]
            errors.append(_error(masses.get(mask, 0.0), own, whole - own, weights[mask], outside))
        return self._capped(max(errors))

    def bel_error(self, states: SetLike) -> float:
        """Return the standard error of `bel(states)`: 0 when exact.

        It is never less than the weight of three records, which is how much a value can be
        off when no record shows it (Hanley and Lippman-Hand, 1983). An unknown state raises
        `ModelError`.

        >>> Marginal.counted(("a", "b"), {1: 20, 3: 80}, {1: 20, 3: 80}, 100).bel_error("a")
        0.04
        """
        wanted = mask_of(states, self.frame, where="set")
        inside, outside = self.possible & wanted, self.possible & ~wanted
        if not self.squared_shares or not inside or not outside:
            return 0.0
        allowing, sets = self._state_weights, self._set_weights
        for_it = max(sets.get(1 << at, allowing[at]) for at in indices_of(inside))
        against = max(allowing[at] for at in indices_of(outside))
        excluded = states_of(outside, self.frame)
        allowed = states_of(full_mask(len(self.frame)) & ~outside, self.frame)
        squares = self._squares.bel(allowed), self._squares.pl(excluded)
        return self._capped(_error(MassFunction.bel(self, allowed), *squares, for_it, against))

    def pl_error(self, states: SetLike) -> float:
        """Return the standard error of `pl(states)`, as `bel_error` does for Bel.

        >>> round(Marginal.counted(("a", "b"), {1: 100}, {1: 100}, 100).pl_error("b"), 6)
        0.03
        """
        wanted = mask_of(states, self.frame, where="set")
        return self.bel_error(
            states_of(self.possible & ~wanted & full_mask(len(self.frame)), self.frame)
        )

    def state_errors(self) -> tuple[list[float], list[float]]:
        """Return every state's `bel_error` and `pl_error`, in one pass over the focal sets.

        >>> Marginal.counted(("a", "b"), {1: 50, 2: 50}, {1: 50, 2: 50}, 100).state_errors()[0]
        [0.05, 0.05]
        """
        frame = self.frame
        of_bel, of_pl = [0.0] * len(frame), [0.0] * len(frame)
        possible = indices_of(self.possible & full_mask(len(frame)))
        if not self.squared_shares or len(possible) < 2:
            return of_bel, of_pl
        bel, own_bel = (each.state_beliefs().tolist() for each in (self, self._squares))
        pl, own_pl = (each.contour().tolist() for each in (self, self._squares))
        whole, allowing = self._all_squares, self._state_weights
        alone = {at: self._set_weights.get(1 << at, allowing[at]) for at in possible}
        # The heaviest of the other states is the heaviest of all, or else the second.
        top_allowing = nlargest(2, (allowing[at] for at in possible))
        top_alone = nlargest(2, alone.values())
        for at in possible:
            against = top_allowing[allowing[at] == top_allowing[0]]
            of_bel[at] = _error(bel[at], own_bel[at], whole - own_bel[at], alone[at], against)
            against = top_alone[alone[at] == top_alone[0]]
            of_pl[at] = _error(pl[at], own_pl[at], whole - own_pl[at], allowing[at], against)
        cap = self._capped(math.inf)
        return [min(each, cap) for each in of_bel], [min(each, cap) for each in of_pl]

    def error_of(self, masks: Collection[int]) -> float:
        """Return the standard error of the sum of some sets' masses."""
        masks = [mask for mask in masks if not mask & ~self.possible]
        if not self.squared_shares or not masks or self.possible.bit_count() == 1:
            return 0.0
        inside, chosen, weights = max(map(self._weight_of, masks)), set(masks), self._set_weights
        outside = next((weights[mask] for mask in weights if mask not in chosen), self._usual)
        share = sum(self._mass_of.get(mask, 0.0) for mask in chosen)
        own = sum(self.squared_shares.get(mask, 0.0) for mask in chosen)
        return self._capped(_error(share, own, self._all_squares - own, inside, outside))

    def _capped(self, error: float) -> float:
        """No share between 0 and 1 varies by more than a half."""
        return error if error < 0.5 or self.is_pseudo else 0.5

    @cached_property
    def _usual(self) -> float:
        return 1 / self.effective_records

    @cached_property
    def _mass_of(self) -> dict[int, float]:
        return dict(self.items())

    @cached_property
    def _squares(self) -> MassFunction:
        squared = self.squared_shares
        return MassFunction.unchecked(self.frame, list(squared), list(squared.values()))

    @cached_property
    def _all_squares(self) -> float:
        return sum(self.squared_shares.values())

    @cached_property
    def _set_weights(self) -> dict[int, float]:
        """For each set that was seen, the share of the total that one more such record has.

        The heaviest come first.
        """
        weights = {
            mask: own / max(abs(self._mass_of.get(mask, 0.0)), math.sqrt(own)) if own else 0.0
            for mask, own in self.squared_shares.items()
        }
        return dict(sorted(weights.items(), key=itemgetter(1), reverse=True))

    @cached_property
    def _state_weights(self) -> list[float]:
        """The same for one more record that allows each state."""
        sizes, squares = [0.0] * len(self.frame), [0.0] * len(self.frame)
        for mask, own in self.squared_shares.items():
            for at in indices_of(mask) if own else ():
                sizes[at] += own / self._set_weights[mask]
                squares[at] += own
        pairs = zip(squares, sizes, strict=True)
        return [own / size if size else self._usual for own, size in pairs]

    def _weight_of(self, mask: int) -> float:
        lightest = min((self._state_weights[at] for at in indices_of(mask)), default=0.0)
        return self._set_weights.get(mask, lightest)


def _error(share: float, own: float, others: float, inside: float, outside: float) -> float:
    """Return a share's error, allowing on either side for unseen records of these weights."""
    for_it = (1 - share) * max(math.sqrt(own), UNSEEN_RECORDS * inside)
    against = share * max(math.sqrt(max(others, 0.0)), UNSEEN_RECORDS * outside)
    return math.hypot(for_it, against)


class SampledMarginal(Marginal):
    """A marginal from draws. A value that no draw showed is `Below` a bound, unless proved 0."""

    method: Method = "sampled"

    def mass(self, states: SetLike) -> float:
        wanted = mask_of(states, self.frame, where="set")
        return super().mass(states) or below(self.error_of([wanted] if wanted else []))

    def bel(self, states: SetLike) -> float:
        return super().bel(states) or below(self.bel_error(states))

    def pl(self, states: SetLike) -> float:
        return super().pl(states) or below(self.pl_error(states))


class Result(Mapping[str, Marginal], Displayable):
    """Marginals by variable name. Each is made by `read` when it is asked for.

    `log_plausibility` is the logarithm of the share of the mass that the findings leave, and
    `log_plausibility_error` its standard error if it was sampled. The `method` is `sampled` if
    any marginal's is.
    """

    __slots__ = ("_names", "_read", "log_plausibility", "log_plausibility_error", "method")

    def __init__(
        self,
        names: Collection[str],
        read: Callable[[str], Marginal],
        method: Method,
        log_plausibility: float,
        log_plausibility_error: float = 0.0,
    ) -> None:
        self._names, self._read = names, read
        self.method, self.log_plausibility = method, log_plausibility
        self.log_plausibility_error = log_plausibility_error

    @property
    def conflict(self) -> float:
        """The share of the mass that the findings rule out."""
        return 0.0 - math.expm1(self.log_plausibility)

    @property
    def standard_error(self) -> float:
        """The largest standard error of any mass: 0 when exact."""
        return max((marginal.standard_error for marginal in self.values()), default=0.0)

    @property
    def is_pseudo(self) -> bool:
        """Whether some marginal has a negative mass."""
        return any(marginal.is_pseudo for marginal in self.values())

    def __getitem__(self, name: str) -> Marginal:
        if not isinstance(name, str) or name not in self._names:
            look_up(name, dict.fromkeys(self._names), where="result")
        return self._read(name)

    def get(self, name: str, default: Any = None) -> Any:
        """Return a variable's marginal, or `default` if the result has none."""
        return self._read(name) if name in self._names else default

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        conflict = format_conflict(self.log_plausibility)
        return f"<Result for {len(self)} variables: {self.method}, conflict {conflict}>"
