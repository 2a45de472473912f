"""What became of each record under the findings. This runs off the window's thread."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.network.findings import AnyFinding, evidence_from
from workbench.engine.network.variable import Scope
from workbench.engine.progress import Progress
from workbench.engine.records.alignment import aligned
from workbench.engine.records.dataset import Column, Dataset
from workbench.engine.records.spelling import match_names

if TYPE_CHECKING:
    from workbench.engine.records.labelling import Labelled

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Outcomes:
    """For each record of `source`, the share that is kept and the share that is relabelled.

    An `unrecorded` one has a gap that a finding needs. `source` is in the model's terms, and
    `matched` has its column for each stored column that the model has a variable for.
    """

    source: Dataset
    matched: dict[str, Column]
    labelled: "Labelled"
    kept: Floats
    relabelled: Floats
    unrecorded: Bools
    dropped_rows: Ints
    relabelled_rows: Ints
    # The indices that sort the labelled rows by the record that each came from.
    order: Ints

    def struck(self, record: int, column: Column) -> int:
        """Return the states that no part of a record keeps, of its cell in a column of `source`."""
        if self.unrecorded[record]:
            return 0
        left = self.labelled.data.column(column.variable.name)
        gone = column.sets[column.codes[record]]
        first, last = np.searchsorted(self.labelled.origin, [record, record + 1], sorter=self.order)
        for code in left.codes[self.order[first:last]]:
            gone &= ~left.sets[code]
        return int(gone)

    def describe(self, record: int) -> tuple[str, str]:
        """Return a record's fate in a few words, and the theme's colour for it."""
        kept, relabelled = self.kept[record], self.relabelled[record]
        if self.unrecorded[record]:
            return "not recorded", "muted"
        fates = {"dropped": 1 - kept, "relabelled": relabelled}
        words = [_in_share(verb, share) for verb, share in fates.items() if share > _ROUNDING]
        if not words:
            return "kept", "muted"
        return ", ".join(words), "warning" if relabelled else "error"


def outcomes_of(
    data: Dataset,
    model: Scope,
    findings: tuple[AnyFinding, ...],
    seed: int | None,
    progress: Progress,
) -> Outcomes:
    """Label the records: by coin tosses if there is a `seed`, or else by expected values."""
    from workbench.engine.records.counting import recorded
    from workbench.engine.records.labelling import label

    source = aligned(data, model) if model else data
    labelled = label(source, findings, tosses=seed is not None, seed=seed, progress=progress)
    origin = labelled.origin
    shares = labelled.data.weights / source.weights[origin]
    kept = np.bincount(origin, shares, len(source)).astype(np.float64)
    relabelled = np.bincount(origin, shares * labelled.changed, len(source)).astype(np.float64)
    evidence = evidence_from(findings, source.by_name)
    complete = recorded(source, (variable for each in evidence for variable in each.scope))
    unrecorded = np.zeros(len(source), np.bool_) if complete is None else ~complete
    dropped_rows = np.flatnonzero((kept < 1 - _ROUNDING) & ~unrecorded)
    changed_rows = np.flatnonzero(labelled.changed)
    order = np.argsort(origin, kind="stable")
    pairs = match_names(data.by_name, source.by_name)
    matched = {ours: source.column(theirs) for ours, theirs in pairs.items()}
    return Outcomes(
        source, matched, labelled, kept, relabelled, unrecorded, dropped_rows, changed_rows, order
    )


def _in_share(verb: str, share: float) -> str:
    return verb if share > 1 - _ROUNDING else f"{100 * share:.3g}% {verb}"
