"""Edits to groups of variables. Like captions, groups have no bearing on any result."""

from collections.abc import Collection
from dataclasses import replace

from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.edits.captions import restyle
from workbench.engine.network.edits.names import rekeyed
from workbench.engine.network.network import Group, Network


def add_group(
    network: Network, name: str, variables: Collection[str], groups: Collection[str] = ()
) -> Network:
    """Gather variables and whole groups. The new group lies in any that held them all."""
    _check_name(network, name)
    homes = {network.caption(each).group for each in variables}
    homes |= {_group(network, each).within for each in groups}
    inner = {each: replace(network.groups[each], within=name) for each in groups}
    added = Group(within=homes.pop() if len(homes) == 1 else "")
    gathered = network.annotated(groups={**network.groups, **inner, name: added})
    return restyle(gathered, variables, group=name)


def set_group(network: Network, name: str, group: Group) -> Network:
    """Replace how a group is shown."""
    _group(network, name)
    return network.annotated(groups={**network.groups, name: group})


def rename_group(network: Network, old: str, new: str) -> Network:
    """Give a group another name."""
    _group(network, old)
    _check_name(network, new)
    return _rehoused(network, rekeyed(network.groups, old, new), old, new)


def remove_group(network: Network, name: str) -> Network:
    """Dissolve a group, and keep what was in it."""
    others = {key: each for key, each in network.groups.items() if key != name}
    return _rehoused(network, others, name, _group(network, name).within)


def _rehoused(network: Network, groups: dict[str, Group], old: str, new: str) -> Network:
    return network.annotated(
        groups={k: replace(g, within=new) if g.within == old else g for k, g in groups.items()},
        captions={
            k: replace(c, group=new) if c.group == old else c for k, c in network.captions.items()
        },
    )


def _group(network: Network, name: str) -> Group:
    return look_up(name, network.groups, where="groups", kind="group")


def _check_name(network: Network, name: str) -> None:
    if not name.strip():
        raise ModelError("group", "it needs a name")
    if name in network.groups:
        raise ModelError(name, "another group has this name")
