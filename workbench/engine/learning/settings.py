"""The choices that steer learning."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.fit_options import DEFAULT_PRIOR, FitOptions, Tables
from workbench.engine.network.network import Arc

Method: TypeAlias = Literal["auto", "score", "pc", "fci", "tree"]
TestName: TypeAlias = Literal["calibrated", "klopotek"]

DEFAULT_ALPHA = 0.01
DEFAULT_RESAMPLES = 100


@dataclass(frozen=True, slots=True)
class Settings:
    """The options of `learn`, which describes them."""

    method: Method = "auto"
    alpha: float = DEFAULT_ALPHA
    test: TestName = "calibrated"
    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    max_parents: int | None = None
    caution: float = 0.0
    prior: float = DEFAULT_PRIOR
    tables: Tables = "by_answer"
    target: str | None = None

    def __post_init__(self) -> None:
        look_up(self.method, dict.fromkeys(get_args(Method)), where="learning", kind="method")
        check_test_name(self.test)
        FitOptions(self.prior, self.caution, self.tables)
        check_alpha(self.alpha)
        if self.max_parents is not None and self.max_parents < 0:
            raise ModelError("limit on parents", f"it must be 0 or more, not {self.max_parents}")
        if self.target is not None and self.tables == "by_set":
            raise ModelError("learning", "a target needs tables by answer, not by set")

    @property
    def seeks_target(self) -> bool:
        """Whether the arcs are chosen for the target, and not by one of the named methods."""
        return self.target is not None and self.method == "auto"


def check_alpha(alpha: float) -> None:
    """Refuse a significance level that is not a probability."""
    if not 0 < alpha < 1:
        raise ModelError("significance level", f"it must lie between 0 and 1, not {alpha}")


def check_test_name(test: str) -> None:
    """Refuse a test that there is none of."""
    look_up(test, dict.fromkeys(get_args(TestName)), where="independence test", kind="test")
