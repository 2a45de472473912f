"""What reasoning returns, whether from a model or from data."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Literal, Self, TypeAlias

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.errors import look_up

Method: TypeAlias = Literal["exact", "sampled", "data"]


class Marginal(MassFunction):
    """The belief about one variable, or about several together.

    One that was counted from records, real or drawn, has `records`, the number that it
    rests on after the findings, and `effective_records`, which is (Σw)² / Σw² over their
    weights. Both are infinite when it is exact.
    """

    records: float = math.inf
    effective_records: float = math.inf

    @classmethod
    def counted(
        cls,
        frame: tuple[str, ...],
        masks: Sequence[int],
        values: Sequence[float],
        *,
        records: float,
        effective_records: float,
    ) -> Self:
        """Wrap the shares of some records."""
        made = cls.unchecked(frame, masks, values)
        made.records, made.effective_records = records, effective_records
        return made

    @property
    def standard_error(self) -> float:
        """The largest standard error over the masses: 0 when exact."""
        return max(self.error_of(mass) for _, mass in self.items())

    def error_of(self, share: float) -> float:
        """Return the standard error of a mass, belief or plausibility of this size."""
        return math.sqrt(abs(share * (1 - share)) / self.effective_records)


class Result(Mapping[str, Marginal]):
    """Marginals by variable name. Each is made by `read` when it is asked for.

    `log_plausibility` is the logarithm of the share of the mass that the findings leave.
    """

    __slots__ = ("_names", "_read", "log_plausibility", "method")

    def __init__(
        self,
        names: Collection[str],
        read: Callable[[str], Marginal],
        method: Method,
        log_plausibility: float,
    ) -> None:
        self._names, self._read = names, read
        self.method, self.log_plausibility = method, log_plausibility

    @property
    def conflict(self) -> float:
        """The share of the mass that the findings rule out."""
        return 0.0 - math.expm1(self.log_plausibility)

    @property
    def is_pseudo(self) -> bool:
        """Whether some marginal has a negative mass."""
        return any(marginal.is_pseudo for marginal in self.values())

    def __getitem__(self, name: str) -> Marginal:
        if name not in self._names:
            look_up(name, dict.fromkeys(self._names), where="result")
        return self._read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
