"""Edits to saved findings, and the way that live findings follow any edit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.findings import AnyFinding
from workbench.engine.network.network import Network, Scenario

# No saved scenario can have a blank name.
_LIVE = ""


def set_scenario(network: Network, scenario: Scenario) -> Network:
    """Save a scenario, in the place of any that has its name.

    Parameters
    ----------
    network
        The model.
    scenario
        Its name and findings.

    Raises
    ------
    ModelError
        If a finding does not fit the network.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> wet = wb.Scenario("Wet", [wb.Finding("Rain", "yes")])
    >>> wb.edits.set_scenario(net, wet).scenarios[0].name
    'Wet'
    """
    _check_name(scenario.name)
    for finding in scenario.findings:
        finding.relation(network.by_name)
    for name in scenario.step.highlight if scenario.step else ():
        network.variable(name)
    scenarios = {each.name: each for each in network.scenarios} | {scenario.name: scenario}
    return network.annotated(scenarios=tuple(scenarios.values()))


def remove_scenario(network: Network, name: str) -> Network:
    """Forget a scenario."""
    gone = _scenario(network, name)
    return network.annotated(scenarios=tuple(s for s in network.scenarios if s is not gone))


def rename_scenario(network: Network, old: str, new: str) -> Network:
    """Give a scenario another name."""
    _check_name(new)
    target = _scenario(network, old)
    scenarios = (replace(s, name=new) if s is target else s for s in network.scenarios)
    return network.annotated(scenarios=tuple(scenarios))


def swap_scenarios(network: Network, first: str, second: str) -> Network:
    """Let two scenarios change places, as steps of the lesson too."""
    one, other = _scenario(network, first), _scenario(network, second)
    swapped = {first: other, second: one}
    return network.annotated(scenarios=tuple(swapped.get(s.name, s) for s in network.scenarios))


def apply(
    edit: Callable[[Network], Network], network: Network, findings: Sequence[AnyFinding]
) -> tuple[Network, tuple[AnyFinding, ...]]:
    """Make any edit, and carry unsaved findings through it as it carries the saved ones.

    Parameters
    ----------
    edit
        A function from a network to a network.
    network
        The model.
    findings
        `Finding`, `RuleFinding` and `MassFinding` objects.

    Returns
    -------
    tuple
        The new network, and the findings as they now read.

    Raises
    ------
    WorkbenchError
        As the edit does.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> def rename(network):
    ...     return wb.edits.rename_variable(network, "Rain", "Storm")
    >>> net, findings = wb.edits.apply(rename, net, [wb.Finding("Rain", "yes")])
    >>> str(findings[0])
    'Storm=yes'
    """
    if not findings:
        return edit(network), ()
    carrier = network.annotated(scenarios=(*network.scenarios, Scenario(_LIVE, tuple(findings))))
    edited = edit(carrier)
    if edited is carrier:
        return network, tuple(findings)
    live = tuple(each for s in edited.scenarios if s.name == _LIVE for each in s.findings)
    saved = tuple(s for s in edited.scenarios if s.name != _LIVE)
    return edited.annotated(scenarios=saved), live


def followed(
    network: Network,
    follow: Callable[[AnyFinding], AnyFinding | None],
    renamed: Mapping[str, str | None] | None = None,
) -> tuple[Scenario, ...]:
    """Return the scenarios with each finding passed through `follow`, which may drop it.

    `renamed` gives variables their new names, or None where they are removed.
    """
    return tuple(
        replace(
            with_cards_renamed(each, renamed or {}),
            findings=tuple(filter(None, map(follow, each.findings))),
        )
        for each in network.scenarios
    )


def with_cards_renamed(scenario: Scenario, renamed: Mapping[str, str | None]) -> Scenario:
    """Return a scenario whose step highlights the same cards, less those renamed to None."""
    if (step := scenario.step) is None:
        return scenario
    names = (renamed.get(name, name) for name in step.highlight)
    return replace(scenario, step=replace(step, highlight=tuple(filter(None, names))))


def _scenario(network: Network, name: str) -> Scenario:
    by_name = {each.name: each for each in network.scenarios}
    return look_up(name, by_name, where="scenarios", kind="scenario")


def _check_name(name: str) -> None:
    if not name.strip():
        raise ModelError("scenario", "it needs a name")
