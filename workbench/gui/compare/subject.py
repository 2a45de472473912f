"""What is being validated, and how. The methods that take `progress` run off-thread."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from threading import Lock
from typing import TYPE_CHECKING

from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.engine.validation.comparison import Comparison, VariableComparison, compare
from workbench.engine.validation.sweep import Sweep, sweep
from workbench.gui.document import meaning
from workbench.reports.wording import held_out_note

if TYPE_CHECKING:
    from workbench.engine.validation.holdout import HeldOut


@dataclass(eq=False)
class Subject:
    """A model and data. With a `share`, the model is fitted again without those records."""

    network: Network
    data: Dataset
    share: float
    relearn: bool
    _held_out: "HeldOut | None" = field(default=None, init=False)
    _fitting: Lock = field(default_factory=Lock, init=False)

    def is_like(self, other: "Subject") -> bool:
        """Whether both give the same results. Moving or captioning a node changes none."""
        same_records = self.data is other.data and self.share == other.share
        same_model = meaning(self.network) == meaning(other.network)
        return same_records and same_model and self.relearn == other.relearn

    def notes(self) -> list[str]:
        """Return what a reader must know of the model that is compared."""
        return [held_out_note(self.share, relearned=self.relearn)] if self.share else []

    def compare(
        self, findings: tuple[AnyFinding, ...], alpha: float, progress: Progress
    ) -> Comparison:
        """Return the model beside the data."""
        if self.share:
            comparison = self._fitted(progress).compare(findings, alpha, progress)
        else:
            comparison = compare(self.network, self.data, findings, alpha=alpha, progress=progress)
        _measure(comparison, comparison.variables.values())
        return comparison

    def sweep(self, alpha: float, progress: Progress) -> Sweep:
        """Return the comparisons under every single finding."""
        if self.share:
            swept = self._fitted(progress).sweep(alpha, progress)
        else:
            swept = sweep(self.network, self.data, alpha=alpha, progress=progress)
        _measure(swept.comparison, (trial.worst for trial in swept.trials))
        return swept

    def _fitted(self, progress: Progress) -> "HeldOut":
        from workbench.engine.validation.holdout import HeldOut

        with self._fitting:
            self._held_out = self._held_out or HeldOut(
                self.network, self.data, self.share, self.relearn, 0, progress
            )
            return self._held_out


def _measure(comparison: Comparison, variables: Iterable[VariableComparison]) -> None:
    """Work out the score and distances, which are kept, before the window's thread asks."""
    _ = comparison.score
    for each in variables:
        _ = each.distance, each.fault
