"""Predicting one variable in every record."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.engine.arrays import Bools, Floats, Ints
from workbench.engine.beliefs.bounds import LEEWAY, REMEDY
from workbench.engine.beliefs.sets import masks_from, states_of
from workbench.engine.errors import look_up
from workbench.engine.formatting import counted, format_share
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.notebook import Displayable
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import Cases
from workbench.engine.progress import Progress, silent
from workbench.engine.records.dataset import Dataset

_IMPOSSIBLE = "The model calls this record impossible."
_TIE = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Displayable):
    """The belief about a `target` in each row of some records.

    `bel`, `pl` and `betp` are arrays of rows × `states`. A row that could not be answered has NaN
    in those, None in `best` and an empty set in `sets`, and its `remark` says why.
    """

    target: Variable
    cases: Cases
    beliefs: Beliefs

    def __len__(self) -> int:
        return len(self.betp)

    def __repr__(self) -> str:
        return f"<Prediction of {self.target.name} in {counted(len(self), 'row')}>"

    @property
    def states(self) -> tuple[str, ...]:
        """The target's states."""
        return self.target.states

    @property
    def bel(self) -> Floats:
        """The belief in each state."""
        return self.beliefs.bel

    @property
    def pl(self) -> Floats:
        """The plausibility of each state."""
        return self.beliefs.pl

    @property
    def betp(self) -> Floats:
        """The pignistic probability of each state."""
        return self.beliefs.betp

    @property
    def standard_errors(self) -> Floats:
        """Each row's largest standard error of a mass: 0 where it is exact."""
        return self.beliefs.errors

    @cached_property
    def answered(self) -> Bools:
        """Whether each row has an answer."""
        return ~np.isnan(self.betp[:, 0])

    @cached_property
    def choices(self) -> Ints:
        """The place among `states` of each row's best state, or −1."""
        tied = self.betp >= self.betp.max(axis=1, keepdims=True) - _TIE
        return np.where(self.answered, tied.argmax(axis=1), -1)

    @cached_property
    def best(self) -> list[str | None]:
        """The state with the highest BetP. Of several, it is the first."""
        return list(np.array([*self.states, None], object)[self.choices].tolist())

    @cached_property
    def kept(self) -> Bools:
        """Rows × states: whether the state's Pl reaches the highest Bel, or it is the best."""
        reaching = self.pl >= self.bel.max(axis=1, keepdims=True) - _TIE
        return np.asarray(reaching | (np.arange(self.target.size) == self.choices[:, np.newaxis]))

    @cached_property
    def sets(self) -> list[frozenset[str]]:
        """The states that interval dominance keeps."""
        masks = masks_from(self.kept)
        named = {mask: frozenset(states_of(mask, self.states)) for mask in set(masks)}
        return [named[mask] for mask in masks]

    @cached_property
    def out_of_range(self) -> Bools:
        """Whether signed masses put a row's Bel or Pl well outside 0 to 1."""
        ends = np.maximum(abs(self.bel - 0.5), abs(self.pl - 0.5))
        return np.asarray((ends > 0.5 + LEEWAY).any(axis=1))

    @property
    def has_remark(self) -> Bools:
        """Whether each row has a `remark`."""
        strange = (s.rows for name, s in self.cases.strange.items() if name != self.target.name)
        return np.asarray(np.any([~self.answered, self.out_of_range, *strange], axis=0))

    def remark(self, row: int) -> str:
        """Say why a row has no answer, or what weakens it. Most rows have no remark."""
        remarks = self.cases.remarks(row, but=self.target.name)
        if not self.answered[row]:
            remarks.append(self.beliefs.refusals.get(row, _IMPOSSIBLE))
        elif self.out_of_range[row]:
            remarks.append("Bel or Pl is outside 0 to 1.")
        return " ".join(remarks)

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know to weigh the predictions."""
        notes, refusals = self.cases.notes(but=self.target.name), self.beliefs.refusals
        if impossible := int((~self.answered).sum()) - len(refusals):
            notes.append(f"No answer for {counted(impossible, 'row')} that the model rules out.")
        if refusals:
            reason = next(iter(refusals.values()))
            notes.append(f"No answer for {counted(len(refusals), 'row')}. {reason}")
        if len(self) > 1 and np.ptp(self.betp, axis=0).max() < _TIE:
            notes.append("Every row gets the same answer.")
        if improper := int(self.out_of_range.sum()):
            notes.append(f"Bel or Pl is outside 0 to 1 in {counted(improper, 'row')}. {REMEDY}")
        return [*notes, *sampling_notes(self.standard_errors)]


def sampling_notes(errors: Floats) -> list[str]:
    """Say how many rows were sampled, if any was, and the largest of their standard errors."""
    if not (sampled := int(np.count_nonzero(errors))):
        return []
    worst = format_share(float(errors.max()), 3)
    return [f"Sampled in {counted(sampled, 'row')}; standard errors reach {worst}."]


def predict(
    network: Network,
    data: Dataset,
    target: str,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Prediction:
    """Return the belief about `target` in each record, given the record's other cells.

    Each answer is what `infer` gives with those cells as findings. A gap says nothing, a state
    that the model lacks is left out, and the target's own column is ignored. A record that the
    model calls impossible is marked, and stops nothing.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path. Columns match variables by name.
    target
        The name of the variable to predict.
    seed
        Chooses the draws, where the network must be sampled.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Prediction
        `bel`, `pl` and `betp` are arrays of rows × `states`. `best` and `sets` have each row's
        decision.

    Raises
    ------
    ModelError
        If the model has no variable `target`.
    DataError
        If no column is named after a variable of the model.

    References
    ----------
    Denœux, "Decision-making with belief functions: a review", 2019, for interval dominance.

    Examples
    --------
    >>> import workbench as wb
    >>> network = wb.random_network(4, seed=1)
    >>> predicted = wb.predict(network, wb.sample(network, 10, seed=1), "V2")
    >>> predicted.betp.shape == (10, len(predicted.states))
    True
    """
    # The kernels are slow to import, and the window's thread needs this module.
    from workbench.engine.prediction.answering import Predictor

    variable = look_up(target, network.by_name, where="target")
    cases = Cases.of(network, data)
    return Prediction(
        variable, cases, Predictor(network, seed or 0).beliefs(cases.data, variable, progress)
    )
