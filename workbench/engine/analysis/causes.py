"""Possible causes, ranked by how far the findings make them believed."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.engine.analysis.question import active_findings
from workbench.engine.analysis.ranking import Ranked, ranked
from workbench.engine.errors import ModelError
from workbench.engine.inference.queries import infer
from workbench.engine.network.findings import Finding, Findings, parse_finding
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.results import Marginal


@dataclass(frozen=True, slots=True)
class Cause:
    """The belief that `variable` is in `states`, under the findings and before them."""

    variable: str
    states: tuple[str, ...]
    bel: float
    pl: float
    prior_bel: float
    prior_pl: float
    standard_error: float

    def __str__(self) -> str:
        return str(Finding(self.variable, self.states))


class Causes(Ranked[Cause]):
    """The causes, most believed first."""


def usual_causes(network: Network) -> list[str]:
    """Return the variables that have children but no parents, or all if there are no arcs."""
    parents = {parent for parent, _ in network.arcs}
    roots = [name for name in network.by_name if name in parents and not network.parents(name)]
    return roots or list(network.by_name)


def rank_causes(
    network: Network,
    causes: str | Iterable[str] | None = None,
    findings: Findings = None,
    *,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Causes:
    """Rank causes by Bel under the findings, then by Pl, beside their prior beliefs.

    Parameters
    ----------
    network
        The model.
    causes
        Each is written like a finding. A variable's name stands for each of its states but the
        usual one, which has the highest BetP before the findings. By default they are the variables
        that have children but no parents.
    findings
        As in `infer`.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    ModelError
        If a name is unknown.
    TotalConflictError
        If the findings are impossible.

    Examples
    --------
    >>> import workbench as wb
    >>> pump = wb.Variable("Pump", ("failed", "working"))
    >>> net = wb.Network((pump,), (wb.fillers.from_interval(pump, "failed", 0.25, 0.5),))
    >>> [(str(each), each.bel, each.pl) for each in wb.rank_causes(net, "Pump")]
    [('Pump=failed', 0.25, 0.5)]
    """
    active = active_findings(network, findings)
    texts = usual_causes(network) if causes is None else causes
    chosen = [_read(network, text) for text in ([texts] if isinstance(texts, str) else texts)]
    if not chosen:
        return Causes(network, active, (), (), False)
    names = [name for name, _ in chosen]
    before = now = infer(network, query=names, seed=seed, progress=portion(progress, 0, 0.5))
    if active:
        now = infer(network, active, query=names, seed=seed, progress=portion(progress, 0.5, 1))
    sets = [(name, each) for name, own in chosen for each in own or _unusual(before[name])]
    found = [_cause(name, each, before[name], now[name]) for name, each in dict.fromkeys(sets)]
    found.sort(key=lambda each: each.pl, reverse=True)
    errors = [each.standard_error for each in found]
    return Causes(network, active, *ranked(found, [c.bel for c in found], errors), any(errors))


def _read(network: Network, text: str) -> tuple[str, list[tuple[str, ...]]]:
    if text in network.by_name or "=" not in text:
        return network.variable(text).name, []
    said = parse_finding(text, network.by_name)
    if not isinstance(said, Finding) or said.reliability != 1:
        raise ModelError(f"cause {text}", "it must be a variable, or some of its states")
    return said.variable, [said.states]


def _unusual(prior: Marginal) -> list[tuple[str, ...]]:
    chances = prior.betp()
    most = max(chances.values())
    others = [state for state, chance in chances.items() if chance < most * (1 - 1e-9)]
    return [(state,) for state in (others if len(others) == len(chances) - 1 else chances)]


def _cause(name: str, states: tuple[str, ...], before: Marginal, now: Marginal) -> Cause:
    error = max(now.bel_error(states), now.pl_error(states))
    beliefs = now.bel(states), now.pl(states), before.bel(states), before.pl(states)
    return Cause(name, states, *beliefs, error)
