"""The three questions of a diagnosis, asked together."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.engine.analysis.best import BestExplanations, best_explanations
from workbench.engine.analysis.causes import Causes, rank_causes, usual_causes
from workbench.engine.analysis.observations import Observations, next_observations
from workbench.engine.errors import LimitError, ModelError
from workbench.engine.network.findings import Findings
from workbench.engine.network.network import Network
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, portion, silent


@dataclass(frozen=True, slots=True)
class Diagnosis(Displayable):
    """If the best `explanations` are out of reach, `refusal` says why."""

    causes: Causes
    observations: Observations
    explanations: BestExplanations | None
    refusal: str = ""


def diagnose(
    network: Network,
    target: str | None = None,
    findings: Findings = None,
    *,
    causes: Iterable[str] | None = None,
    candidates: Iterable[str] | None = None,
    count: int = 5,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Diagnosis:
    """Return `rank_causes`, `next_observations` and `best_explanations` together.

    Parameters
    ----------
    network
        The model.
    target
        The variable that the observations are about; by default that of the most believed cause. A
        target with children joins the usual causes.
    findings
        As in `infer`.
    causes
        As in `rank_causes`.
    candidates
        As in `next_observations`.
    count
        As in `best_explanations`.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        As those three functions do.

    Examples
    --------
    >>> import workbench as wb
    >>> fault, lamp = (wb.Variable(name, ("yes", "no")) for name in ("Fault", "Lamp"))
    >>> prior = wb.fillers.from_interval(fault, "yes", 0.1, 0.2)
    >>> found = wb.diagnose(wb.Network((fault, lamp), (prior, wb.fillers.or_gate(lamp, [fault]))))
    >>> str(found.causes[0]), found.observations[0].variable
    ('Fault=yes', 'Lamp')
    """
    first, second, third = (portion(progress, *ends) for ends in ((0, 0.2), (0.2, 0.9), (0.9, 1)))
    if causes is None and target and any(parent == target for parent, _ in network.arcs):
        causes = [*usual_causes(network), target]
    ranked = rank_causes(network, causes, findings, seed=seed, progress=first)
    if not target and not ranked:
        raise ModelError("diagnosis", "it needs a target, or some causes")
    target, active = target or ranked[0].variable, ranked.findings
    seen = next_observations(
        network, target, active, candidates=candidates, seed=seed, progress=second
    )
    try:
        best = best_explanations(network, active, count, seed=seed, progress=third)
    except LimitError as refusal:
        return Diagnosis(ranked, seen, None, f"There are no best explanations. {refusal}")
    return Diagnosis(ranked, seen, best)
