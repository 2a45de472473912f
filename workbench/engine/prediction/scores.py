"""Scoring a model on records: as a whole, and as a predictor of one target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.errors import DataError, ModelError, look_up
from workbench.engine.formatting import counted
from workbench.engine.inference.queries import infer
from workbench.engine.network.network import Network
from workbench.engine.notebook import Displayable
from workbench.engine.prediction.beliefs import Beliefs
from workbench.engine.prediction.cases import Cases
from workbench.engine.prediction.performance import LEAST_PROBABILITY, Performance, Truth
from workbench.engine.prediction.predictions import Prediction, sampling_notes
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import fingerprint, take

if TYPE_CHECKING:
    from workbench.engine.prediction.log_score import Measure


class Part(NamedTuple):
    """A model, and the rows on which it is scored."""

    network: Network
    rows: Ints


class Logs(NamedTuple):
    """Each row's log score under the model and without its arcs, and the mean of Pl − Bel.

    `errors` are the standard errors of those under the model, where they were sampled.
    """

    model: Floats
    errors: Floats
    no_arcs: Floats
    ignorance: float


@dataclass(eq=False, repr=False)
class Score(Displayable):
    """How well a model foresees records. In a cross-validation, each of `parts` is a fold.

    `log_score` judges whole records. With a target, `prediction` has each row's belief, and
    `performance` has every measure, with ROC and calibration curves and a `baseline`.
    `arcs_saw_all` says that the folds keep the arcs of a model that was made from all the records.
    """

    cases: Cases
    parts: Sequence[Part]
    prediction: Prediction | None = None
    arcs_saw_all: bool = False
    seed: int = 0
    _logs: Logs | None = field(default=None, init=False)

    def __repr__(self) -> str:
        if self.prediction is None:
            return f"<Score: log score {self.log_score:.4g}>"
        return f"<Score: accuracy {self.accuracy:.4g}, log loss {self.log_loss:.4g}>"

    @cached_property
    def performance(self) -> Performance:
        """The predictions beside the truth. Without a target, this raises `ModelError`."""
        if self.prediction is None:
            raise ModelError("score", "this measure needs a target")
        return Performance.of(self.prediction)

    @property
    def accuracy(self) -> float:
        """The share of records whose best state is true."""
        return self.performance.accuracy

    @property
    def log_loss(self) -> float:
        """The mean of minus the natural logarithm of the truth's BetP."""
        return self.performance.log_loss

    @property
    def brier(self) -> float:
        """The mean squared error of BetP."""
        return self.performance.brier

    @property
    def coverage(self) -> float:
        """The share of records whose set of kept states holds the truth."""
        return self.performance.coverage

    @property
    def set_size(self) -> float:
        """The mean number of states kept."""
        return self.performance.set_size

    @property
    def confusion(self) -> Floats:
        """The records of each true state × each best state. Rows for true sets follow."""
        return self.performance.counts[:, :-1]

    @property
    def baseline(self) -> Performance:
        """The same measures, for always guessing the commonest state."""
        return self.performance.baseline

    @property
    def weights(self) -> Floats:
        """The records that each row stands for."""
        return self.cases.data.weights

    @property
    def measure(self) -> "Measure":
        """What of a record the log score is the logarithm of: its mass, or its plausibility."""
        from workbench.engine.prediction.log_score import measure_of

        return measure_of(self.parts[0].network)

    @property
    def log_score(self) -> float:
        """The mean log `measure` of the records, leaving out those that are `impossible`."""
        return self._mean_where_possible(self.logs().model)

    @property
    def log_score_without_arcs(self) -> float:
        """The same for the model's marginals alone."""
        return self._mean_where_possible(self.logs().no_arcs)

    @property
    def impossible(self) -> float:
        """The number of records whose `measure` is 0."""
        return float(self.weights[~np.isfinite(self.logs().model)].sum())

    def logs(self, progress: Progress = silent) -> Logs:
        """Return each row's log scores, which are found when first asked for."""
        from workbench.engine.prediction import log_score as logs

        if self._logs is None:
            model, errors, no_arcs = np.empty((3, len(self.cases.data)))
            widths = []
            for at, (network, rows) in enumerate(self.parts):
                step = portion(progress, at / len(self.parts), (at + 1) / len(self.parts))
                own = Cases.of(network, take(self.cases.data, rows)).data
                marginals = infer(
                    network, query=list(own.by_name), seed=self.seed, progress=portion(step, 0, 0.1)
                )
                found = logs.log_scores(
                    network, own, seed=self.seed, progress=portion(step, 0.1, 1)
                )
                model[rows], errors[rows] = found
                no_arcs[rows] = logs.unlinked_log_scores(marginals, own, logs.reading_of(network))
                widths.append(logs.mean_ignorance(marginals.values()))
            for each in self.cases.strange.values():
                model[each.rows] = -math.inf
            self._logs = Logs(model, errors, no_arcs, float(np.mean(widths)))
        return self._logs

    @cached_property
    def is_flattered(self) -> bool:
        """Whether the model was fitted to these very records."""
        training = self.parts[0].network.training
        return bool(training and training.fingerprint == fingerprint(self.cases.data))

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know to weigh the score."""
        notes = []
        if self.is_flattered:
            notes.append("The model was fitted to these very records, which flatters it.")
        if self.arcs_saw_all:
            notes.append("If its arcs were learned from these records, that flatters it.")
        if self.prediction is None:
            return [*notes, *self.cases.notes(), *sampling_notes(self.logs().errors)]
        performance, name = self.performance, self.prediction.target.name
        truth = performance.truth
        if unscored := round(self.cases.data.total - truth.weights.sum(), 6):
            notes.append(f"Not scored, as {name} is unknown: {counted(unscored, 'record')}.")
        if ruled_out := truth.weights[performance.chances_of_truth < LEAST_PROBABILITY].sum():
            notes.append(
                f"The truth had no chance in {counted(ruled_out, 'record')}; "
                "the log loss counts 36 for each."
            )
        return [*notes, *self.prediction.notes]

    def _mean_where_possible(self, values: Floats) -> float:
        possible = np.isfinite(self.logs().model)
        weights = self.weights[possible]
        return float(np.average(values[possible], weights=weights)) if weights.any() else -math.inf


def score(
    network: Network,
    data: Dataset,
    target: str | None = None,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Score:
    """Score a model on records: their mean log probability, and how well it predicts `target`.

    The measures equal scikit-learn's. A true cell may be a set, and a best state in it is right.
    Records whose target is a gap or `*` are not scored on it. One with no answer counts as wrong.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path. Use records that the model was not fitted to.
    target
        The name of the variable to predict. Without one, only whole records are scored.
    seed
        Chooses the draws, where the network must be sampled.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Score
        It has `log_score` and, with a target, `accuracy`, `log_loss`, `brier`, `coverage`,
        `set_size`, `confusion` and `baseline`.

    Raises
    ------
    ModelError
        If the model has no variable `target`.
    DataError
        If there are no records, or none says what the target was.

    References
    ----------
    Gneiting and Raftery, "Strictly proper scoring rules, prediction, and estimation", 2007.

    Examples
    --------
    >>> import workbench as wb
    >>> network = wb.random_network(4, kind="precise", seed=1)
    >>> scored = wb.score(network, wb.sample(network, 1000, seed=1), target="V2")
    >>> scored.log_loss < scored.baseline.log_loss
    True
    """
    cases = Cases.of(network, data)
    return scored(cases, [Part(network, np.arange(len(data)))], target, seed or 0, progress)


def scored(
    cases: Cases, parts: Sequence[Part], target: str | None, seed: int, progress: Progress
) -> Score:
    """Score each part's model on its rows. The models have the variables of `cases`."""
    from workbench.engine.prediction.answering import Predictor

    if not cases.data.total:
        raise DataError("data", "there are no records to score")
    if target is None:
        made = Score(cases, parts, seed=seed)
        made.logs(progress)
        return made
    variable = look_up(target, parts[0].network.by_name, where="target")
    Truth.of(cases, variable)
    beliefs = Beliefs.blank(len(cases.data), variable.size)
    for at, (network, rows) in enumerate(parts):
        step = portion(progress, at / len(parts), (at + 1) / len(parts))
        own = cases.data if len(rows) == len(cases.data) else take(cases.data, rows)
        found = Predictor(network, seed).beliefs(Cases.of(network, own).data, variable, step)
        beliefs.put(rows, found)
    return Score(cases, parts, Prediction(variable, cases, beliefs), seed=seed)
