"""Several sets of findings, and what each makes of the same variables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from workbench.engine.analysis.question import active_findings
from workbench.engine.errors import LimitError, ModelError, TotalConflictError
from workbench.engine.inference.queries import infer
from workbench.engine.network.findings import AnyFinding, Findings
from workbench.engine.network.network import Network
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.results import Result

NO_FINDINGS, CURRENT = "No findings", "Current findings"


@dataclass(frozen=True, slots=True)
class ScenarioResult:
    """The marginals under one scenario. If there are none, `refusal` says why."""

    name: str
    findings: tuple[AnyFinding, ...]
    result: Result | None
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Scenarios(Displayable):
    """The marginals of `targets` under each of `scenarios`, of which one has the `findings`."""

    network: Network
    findings: tuple[AnyFinding, ...]
    targets: tuple[str, ...]
    scenarios: tuple[ScenarioResult, ...]

    @property
    def sampled(self) -> bool:
        """Whether any result is."""
        return any(each.result and each.result.method == "sampled" for each in self.scenarios)


def compare_scenarios(
    network: Network,
    targets: str | Iterable[str] | None = None,
    findings: Findings = None,
    *,
    scenarios: Mapping[str, Findings] | None = None,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Scenarios:
    """Put the marginals of some variables side by side, under several lists of findings.

    The first are under no findings. A scenario that is impossible gets a refusal, and stops
    nothing.

    Parameters
    ----------
    network
        The model.
    targets
        The variables to show; by default all.
    findings
        These come last, if they differ from every scenario.
    scenarios
        `{name: findings}`; by default those saved in the network.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    ModelError
        If a variable or state is unknown.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network((wb.Variable("Rain", ("yes", "no")),))
    >>> both = wb.compare_scenarios(net, "Rain", scenarios={"Forecast": "Rain=yes@0.7"})
    >>> [(each.name, each.result["Rain"].bel("yes")) for each in both.scenarios]
    [('No findings', 0.0), ('Forecast', 0.7)]
    """
    if not network.variables:
        raise ModelError("scenarios", "the network has no variables")
    chosen = [targets] if isinstance(targets, str) else targets or network.by_name
    names = tuple(dict.fromkeys(network.variable(name).name for name in chosen))
    saved = {each.name: each.findings for each in network.scenarios}
    named = (saved if scenarios is None else scenarios).items()
    cases = [
        (NO_FINDINGS, active_findings(network, None)),
        *((n, active_findings(network, f)) for n, f in named),
    ]
    if (current := active_findings(network, findings)) not in [each for _, each in cases]:
        cases.append((CURRENT, current))
    found = []
    for at, (name, active) in enumerate(cases):
        step = portion(progress, at / len(cases), (at + 1) / len(cases))
        try:
            result = infer(network, active, query=names, seed=seed, progress=step)
            found.append(ScenarioResult(name, active, result))
        except (TotalConflictError, LimitError) as refusal:
            found.append(ScenarioResult(name, active, None, str(refusal)))
    return Scenarios(network, current, names, tuple(found))
