"""Edits to saved findings, and the way that live findings follow any edit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Network, Scenario

# No saved scenario can have a blank name.
_LIVE = ""


def set_scenario(network: Network, scenario: Scenario) -> Network:
    """Save a scenario, in the place of any that has its name."""
    _check_name(scenario.name)
    for finding in scenario.findings:
        finding.relation(network.by_name)
    scenarios = {each.name: each for each in network.scenarios} | {scenario.name: scenario}
    return replace(network, scenarios=tuple(scenarios.values()))


def remove_scenario(network: Network, name: str) -> Network:
    """Forget a scenario."""
    gone = _scenario(network, name)
    return replace(network, scenarios=tuple(s for s in network.scenarios if s is not gone))


def rename_scenario(network: Network, old: str, new: str) -> Network:
    """Give a scenario another name."""
    _check_name(new)
    target = _scenario(network, old)
    scenarios = (replace(s, name=new) if s is target else s for s in network.scenarios)
    return replace(network, scenarios=tuple(scenarios))


def apply(
    edit: Callable[[Network], Network], network: Network, findings: Sequence[AnyFinding]
) -> tuple[Network, tuple[AnyFinding, ...]]:
    """Make any edit, and carry unsaved findings through it as it carries the saved ones."""
    if not findings:
        return edit(network), ()
    carrier = replace(network, scenarios=(*network.scenarios, Scenario(_LIVE, tuple(findings))))
    edited = edit(carrier)
    if edited is carrier:
        return network, tuple(findings)
    live = tuple(each for s in edited.scenarios if s.name == _LIVE for each in s.findings)
    saved = tuple(s for s in edited.scenarios if s.name != _LIVE)
    return replace(edited, scenarios=saved), live


def followed(
    network: Network, follow: Callable[[AnyFinding], AnyFinding | None]
) -> tuple[Scenario, ...]:
    """Return the scenarios with each finding passed through `follow`, which may drop it."""
    return tuple(
        replace(each, findings=tuple(filter(None, map(follow, each.findings))))
        for each in network.scenarios
    )


def _scenario(network: Network, name: str) -> Scenario:
    by_name = {each.name: each for each in network.scenarios}
    return look_up(name, by_name, where="scenarios", kind="scenario")


def _check_name(name: str) -> None:
    if not name.strip():
        raise ModelError("scenario", "it needs a name")
