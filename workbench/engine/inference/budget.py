"""What an exact attempt may spend before it gives way."""

from dataclasses import dataclass

from workbench.engine.errors import LimitError
from workbench.engine.progress import Progress, silent


@dataclass(slots=True)
class Budget:
    """Effort, counted in about nanoseconds but the same on every machine, and bytes."""

    effort: float
    memory: int
    progress: Progress = silent
    fraction: float = 0.0

    def foresee(self, effort: float) -> None:
        """Refuse work that is known beforehand to cost too much."""
        if effort > self.effort:
            raise LimitError("network", "its focal sets multiply too fast to be listed")

    def spend(self, effort: float) -> None:
        """Pay for work that was done, and give the caller a chance to cancel."""
        self.foresee(effort)
        self.effort -= effort
        self.progress(self.fraction, "Propagating")

    def reserve(self, size: float) -> None:
        """Refuse an array of `size` bytes that would not fit."""
        if size > self.memory:
            raise LimitError("network", "its focal sets do not fit in the memory budget")
