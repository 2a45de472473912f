"""What the three lines of a verdict have in common."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Network
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import fingerprint


class Mended(NamedTuple):
    """The records to test, whose `gaps` were drawn from the model if they are `completed`.

    `biased` are the columns whose gaps depend on other columns and could not be completed.
    """

    data: Dataset
    gaps: float = 0.0
    completed: bool = False
    biased: tuple[str, ...] = ()


class Shares(NamedTuple):
    """How the lines share the significance level."""

    marginals: float
    links: float
    score: float


@dataclass(frozen=True, eq=False)
class Setting:
    """A model, records that are aligned with it, the same with their gaps mended, and findings."""

    network: Network
    data: Dataset
    mended: Mended
    findings: tuple[AnyFinding, ...]
    alpha: float
    seed: int | None

    @cached_property
    def on_training_data(self) -> bool:
        """Whether the model was fitted to these very records."""
        training = self.network.training
        return training is not None and training.fingerprint == fingerprint(self.data)

    @property
    def fit_ratio(self) -> float:
        """The number of records over that of the others to which the model was fitted, or 0."""
        training = self.network.training
        if training is None or self.on_training_data:
            return 0.0
        return self.mended.data.total / training.records

    @property
    def shares(self) -> Shares:
        """The level's shares. One variable has only its marginal."""
        return Shares(0.4, 0.4, 0.2) if len(self.data.columns) > 1 else Shares(1.0, 0.0, 0.0)

    @cached_property
    def own_seed(self) -> int:
        """A seed for draws. `seed` itself may have drawn the records, and would repeat them."""
        return int(np.random.default_rng(self.seed).integers(1 << 62))
