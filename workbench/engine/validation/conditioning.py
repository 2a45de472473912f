"""One variable's marginal given one state of another, for very many such questions."""

from contextlib import suppress

from workbench.engine.errors import DataError, LimitError, TotalConflictError
from workbench.engine.inference.queries import infer
from workbench.engine.learning.counts.kernels import tabulate
from workbench.engine.learning.counts.strata import Strata
from workbench.engine.network.findings import Finding
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal


class Conditioning:
    """Answers as `infer` does, but propagates the joint columns once, and not for each question."""

    def __init__(self, data: Dataset) -> None:
        self._data, self._strata = data, None
        if data.joints:
            with suppress(LimitError):
                self._strata = Strata(data, list(data.by_name))

    def marginal(self, name: str, finding: Finding) -> Marginal:
        """Return the marginal of `name` under a certain finding of one state, even on no record."""
        frame = self._data.by_name[name].states
        with suppress(LimitError):
            if self._strata:
                totals = _totals(self._strata, name, finding)
                return Marginal.counted(frame, totals, totals, sum(totals.values()))
        with suppress(TotalConflictError, DataError):
            return infer(self._data, [finding], query=name)[name]
        return Marginal.counted(frame, {}, {}, 0.0)


def _totals(strata: Strata, name: str, finding: Finding) -> dict[int, float]:
    """Count each set of `name` among the records that the finding has labelled."""
    given, asked = strata.places[finding.variable], strata.places[name]
    state = strata.columns[given].variable.states.index(finding.states[0])
    row = slice(state, state + 1)
    sets, classes = strata.labelled_sets(asked, (given,))
    (counts,) = tabulate(
        strata.of((given,))[row], classes[row], strata.known(asked), strata.weights
    )
    return {mask: count for mask, count in zip(sets, counts.tolist(), strict=True) if count}
