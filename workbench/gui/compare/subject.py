"""What is being validated, and how. The methods that take `progress` run off-thread."""

from dataclasses import dataclass, field
from threading import Lock

from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.engine.validation.comparison import Comparison, compare
from workbench.engine.validation.sweep import Sweep, sweep
from workbench.reports.wording import held_out_note


@dataclass
class Subject:
    """A model and data. With a `share`, the model is fitted again without those records."""

    network: Network
    data: Dataset
    share: float
    relearn: bool
    _held_out: tuple[Network, Dataset] | None = field(default=None, init=False, compare=False)
    _fitting: Lock = field(default_factory=Lock, init=False, compare=False)

    @property
    def notes(self) -> list[str]:
        """What a reader must know of the model that is compared."""
        return [held_out_note(self.share, relearned=self.relearn)] if self.share else []

    def compare(
        self, findings: tuple[AnyFinding, ...], alpha: float, progress: Progress
    ) -> Comparison:
        """Return the model beside the data."""
        return compare(*self._pair(progress), findings, alpha=alpha, progress=progress)

    def sweep(self, alpha: float, progress: Progress) -> Sweep:
        """Return the comparisons under every single finding."""
        return sweep(*self._pair(progress), alpha=alpha, progress=progress)

    def _pair(self, progress: Progress) -> tuple[Network, Dataset]:
        if not self.share:
            return self.network, self.data
        from workbench.engine.validation.holdout import hold_out

        with self._fitting:
            self._held_out = self._held_out or hold_out(
                self.network, self.data, self.share, relearn=self.relearn, progress=progress
            )
            return self._held_out
