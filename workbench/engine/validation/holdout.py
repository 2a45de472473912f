"""Validation on held-out records, for a model that was learned from the data at hand."""

from dataclasses import asdict, replace

from workbench.engine.learning.parameters.fitting import fit, refit
from workbench.engine.learning.settings import Settings
from workbench.engine.network.findings import Findings
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import aligned
from workbench.engine.records.dataset import Dataset
from workbench.engine.validation.comparison import Comparison, compare
from workbench.engine.validation.sweep import Sweep, sweep
from workbench.engine.validation.verdicts import ALPHA, Verdict

HELD_OUT = 0.3


def hold_out(
    network: Network,
    data: Dataset,
    share: float = HELD_OUT,
    *,
    relearn: bool = False,
    seed: int | None = 0,
    progress: Progress = silent,
) -> tuple[Network, Dataset]:
    """Return the model fitted again without some records, and those records to compare it with.

    The options of the last fit are kept, but for its caution, which adds ignorance that no record
    has.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    share
        The share of the records to hold out.
    relearn
        Learn the arcs again too. By default they are kept.
    seed
        Chooses the records.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        If the share leaves a part with no record, or the model cannot be fitted to the records.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.sample(wb.random_network(4, 2, kind="precise", seed=1), 2000, seed=1)
    >>> refitted, held_out = wb.hold_out(wb.learn(data).network, data, 0.3)
    >>> len(held_out), wb.compare(refitted, held_out).on_training_data
    (600, False)
    """
    training, held = aligned(data, network.variables).split(share, seed)
    options = replace(network.fit_options, caution=0.0)
    if not relearn:
        return fit(network, training, **asdict(options), progress=progress), held
    # Only relearning waits for the search's imports.
    from workbench.engine.learning.learner import learn_with

    settings = Settings(prior=options.prior, tables=options.tables, target=options.target)
    learned = learn_with(training, settings, progress=progress).network
    return replace(learned, name=network.name, captions=network.captions), held


def compare_held_out(
    network: Network,
    data: Dataset,
    findings: Findings = None,
    *,
    share: float = HELD_OUT,
    relearn: bool = False,
    alpha: float = ALPHA,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Comparison:
    """Judge a learned model with no new data: `hold_out`, then `compare`.

    Where all the records together refute a link or a marginal, that is what is reported,
    so that holding records out never clears a model that they refute.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    findings, alpha, seed
        As in `compare`.
    share, relearn
        As in `hold_out`.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        If the share leaves a part with no record, or the model cannot be fitted to the records.

    Examples
    --------
    >>> import workbench as wb
    >>> data = wb.sample(wb.random_network(4, 2, kind="precise", seed=1), 2000, seed=1)
    >>> print(wb.compare_held_out(wb.learn(data).network, data).verdict)
    agrees
    """
    held = HeldOut(network, data, share, relearn, seed, portion(progress, 0, 0.5))
    return held.compare(findings, alpha, portion(progress, 0.5, 1))


class HeldOut:
    """A model fitted without some records, to be judged on those, and fitted to all of them.

    No fitting can hide what the arcs lack, and more records show more of it. So a verdict also
    reports the links and marginals that all the records refute.
    """

    def __init__(
        self,
        network: Network,
        data: Dataset,
        share: float,
        relearn: bool,
        seed: int | None,
        progress: Progress,
    ) -> None:
        first, second = portion(progress, 0, 0.5), portion(progress, 0.5, 1)
        self._part = hold_out(network, data, share, relearn=relearn, seed=seed, progress=first)
        self._whole, self._seed = (refit(self._part[0], data, second), data), seed

    def compare(self, findings: Findings, alpha: float, progress: Progress) -> Comparison:
        """Return the verdict under some findings."""
        first = portion(progress, 0, 0.5)
        held = compare(*self._part, findings, alpha=alpha, seed=self._seed, progress=first)
        return self._with_faults_of_all(held, portion(progress, 0.5, 1))

    def sweep(self, alpha: float, progress: Progress) -> Sweep:
        """Try every single finding on the held-out records."""
        swept = sweep(*self._part, alpha=alpha, seed=self._seed, progress=portion(progress, 0, 0.7))
        verdict = self._with_faults_of_all(swept.comparison, portion(progress, 0.7, 1))
        return replace(swept, comparison=verdict)

    def _with_faults_of_all(self, held: Comparison, progress: Progress) -> Comparison:
        findings, alpha = held.findings, held.alpha
        whole = compare(*self._whole, findings, alpha=alpha, seed=self._seed, progress=progress)
        refuted = {name: whole[name] for name in whole.disagreeing if name not in held.disagreeing}
        variables = sorted((held.variables | refuted).values(), key=lambda each: each.severity)
        links = whole.links if whole.links.verdict is Verdict.DISAGREES else held.links
        return replace(held, variables={each.name: each for each in variables}, links=links)
