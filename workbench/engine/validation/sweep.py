"""The sweep: every single finding in turn, to find where model and data part most.

It reads the pair tables of the verdict's links line a state at a time, and so has the same verdict.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError, TotalConflictError
from workbench.engine.inference.queries import infer
from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Network
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal
from workbench.engine.validation.agreement import agreement
from workbench.engine.validation.comparison import Comparison, VariableComparison, compare
from workbench.engine.validation.outcomes import PairTables
from workbench.engine.validation.verdicts import ALPHA, Verdict, verdict_of

_TINY = 1e-12
# A finding that leaves fewer of a sampled model's draws is put to the model itself.
_DRAWS, _FEWEST_DRAWS = 100_000, 5_000


@dataclass(frozen=True, slots=True)
class Trial:
    """One finding, or none, with the variable that fares worst and all that disagree."""

    finding: Finding | None
    worst: VariableComparison
    disagreeing: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sweep(Displayable):
    """Every trial, worst first, and the `comparison` with no findings that they spell out.

    `skipped` are the findings that no record allows or that the model rules out. Records
    that the model rules out count against it in the trial with no finding.
    """

    trials: tuple[Trial, ...]
    skipped: tuple[Finding, ...]
    comparison: Comparison

    @property
    def verdict(self) -> Verdict:
        """The verdict on the model with no findings."""
        return self.comparison.verdict

    @property
    def agrees(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self.comparison.agrees


def sweep(
    network: Network,
    data: Dataset,
    *,
    alpha: float = ALPHA,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Sweep:
    """Observe each state of each variable in turn, and find the variable that then fares worst.

    A variable disagrees under a finding if it differs there at the level `alpha`, and the verdict
    of `compare` refutes its marginal or its link to the observed variable.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    alpha, seed
        As in `compare`.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Sweep
        The `verdict`, and the `trials` with the worst first.

    Raises
    ------
    LimitError
        If the model's links cannot be tested.
    WorkbenchError
        Otherwise as `compare` does.

    Examples
    --------
    >>> import workbench as wb
    >>> model = wb.random_network(4, 2, kind="precise", seed=1)
    >>> len(wb.sweep(model, wb.sample(model, 500, seed=1)).trials)
    9
    """
    whole = compare(network, data, alpha=alpha, seed=seed, progress=portion(progress, 0, 0.5))
    if whole.links.refusal:
        raise LimitError("sweep", whole.links.refusal)
    trials = [Trial(None, v, tuple(whole.disagreeing)) for v in [*whole.variables.values()][:1]]
    skipped, states = [], sum(network.variable(name).size for name in whole.variables)
    if tables := whole.links.tables:
        trying = _Trials(whole, portion(progress, 0.5, 0.6))
        for done, (finding, ranked) in enumerate(_suspects(whole, tables)):
            progress(0.6 + 0.4 * done / states, f"Trying {finding}")
            if trial := trying.under(finding, ranked):
                trials.append(trial)
            else:
                skipped.append(finding)
    # Ranked by distance, findings with a handful of records would crowd out the real misfits.
    trials.sort(key=lambda trial: (not trial.disagreeing, trial.worst.severity[1:]))
    return Sweep(tuple(trials), tuple(skipped), whole)


def _suspects(whole: Comparison, tables: PairTables) -> Iterator[tuple[Finding, dict[str, float]]]:
    """Yield each finding with the variables that disagree under it, or else with the worst.

    Each comes with its corrected p-value in the verdict.
    """
    starts, names = tables.answers.starts, tables.names
    marginals = np.array([whole[name].adjusted_p_value for name in names])
    for x, variable in enumerate(map(whole.network.variable, names)):
        masks, block = list(tables.answers.places[x]), slice(starts[x], starts[x + 1])
        allows = (tables.answers.rows_of(x, masks) @ membership(masks, variable.size)).T > 0
        own = _p_values(tables, allows @ tables.seen[block], allows @ tables.model[block])
        own[:, x] = np.inf
        adjusted = np.minimum(marginals, tables.adjusted_p_values[x])
        for state, p_values in zip(variable.states, own, strict=True):
            order = np.lexsort((p_values, adjusted >= whole.alpha, np.isinf(p_values)))
            kept = np.maximum(adjusted, p_values)[order] < whole.alpha
            kept[0] = True
            yield Finding(variable.name, (state,)), {names[y]: adjusted[y] for y in order[kept]}


def _p_values(tables: PairTables, seen: Floats, model: Floats) -> Floats:
    """Return the G test of each variable's counts in each line."""
    from scipy.special import chdtrc, xlogy

    sizes = np.diff(tables.answers.starts)
    owner = np.repeat(np.arange(len(sizes)), sizes)

    def totals(cells: Floats) -> Floats:
        return np.array([np.bincount(owner, line, len(sizes)) for line in cells])

    expected = model * (totals(seen) / np.maximum(totals(model), 1e-200))[:, owner]
    deviance = 2 * totals(np.asarray(xlogy(seen, seen / np.maximum(expected, _TINY)), float))
    p_values: Floats = chdtrc(np.maximum(sizes - 1, 1), np.maximum(deviance, 0))
    return p_values


class _Trials:
    """Model and data under one finding after another. A sampled model is sampled only once."""

    def __init__(self, whole: Comparison, progress: Progress) -> None:
        from workbench.engine.validation.conditioning import Conditioning

        self._whole, self._data, self._drawn = whole, Conditioning(whole.setting.mended.data), None
        if whole.model.method == "sampled":
            seed = whole.setting.own_seed + 2
            from workbench.engine.inference.samples import sample

            self._drawn = Conditioning(sample(whole.network, _DRAWS, seed=seed, progress=progress))

    def under(self, finding: Finding, suspects: dict[str, float]) -> Trial | None:
        whole, (name, *others) = self._whole, suspects
        data = self._data.marginal(name, finding)
        if not data.records or (model := self._model(name, finding)) is None:
            return None
        p_value, enough = agreement(model, data, whole.setting.fit_ratio)
        adjusted = max(p_value, float(suspects[name]))
        verdict = verdict_of(adjusted, whole.alpha, enough=enough, training=whole.on_training_data)
        worst = VariableComparison(name, model, data, p_value, adjusted, verdict, whole.alpha)
        return Trial(finding, worst, (name, *others) if verdict is Verdict.DISAGREES else ())

    def _model(self, name: str, finding: Finding) -> Marginal | None:
        if self._drawn and (drawn := self._drawn.marginal(name, finding)).records >= _FEWEST_DRAWS:
            return drawn
        setting = self._whole.setting
        with suppress(TotalConflictError):
            return infer(setting.network, [finding], query=name, seed=setting.seed)[name]
        return None
