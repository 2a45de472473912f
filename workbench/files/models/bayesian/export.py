"""What the four writers share: a Bayesian network under names that a format can hold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.network.geometry.folding import without_groups
from workbench.engine.network.geometry.layout import node_sizes, stored_positions
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.identifiers import STATE, VARIABLE, respellings
from workbench.engine.network.network import Caption, Network, Note
from workbench.engine.network.pignistic import probabilities
from workbench.engine.network.table import Table, check_table_size
from workbench.engine.network.variable import shape_of

IDENTIFIER = r"[A-Za-z][A-Za-z0-9_]*"
NODE_SIZE = (100, 40)
_NO_CAPTION = Caption()


@dataclass(frozen=True, slots=True)
class Spelling:
    """The names of variables and states that a format holds, as patterns, and its own words.

    A format may also need more than one state, and a position for every node.
    """

    variables: str
    states: str
    reserved: frozenset[str] = frozenset()
    least_states: int = 1
    needs_positions: bool = False


class Node(NamedTuple):
    """A variable with a row of `probabilities` for each case of its parents."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    probabilities: Floats
    caption: Caption


class Export:
    """A Bayesian network, ready to write. `changes` says which names became what."""

    def __init__(self, network: Network, spelling: Spelling, file_name: str) -> None:
        network = without_groups(network) if network.groups else network
        if spelling.needs_positions and len(stored_positions(network)) < len(network.variables):
            network = arranged(network, dict.fromkeys(node_sizes(network), NODE_SIZE))
        self.name, self.description = network.name or file_name, network.description
        self.identifier = _spelt([self.name], IDENTIFIER, spelling.reserved, "n")[0]
        self.notes: tuple[Note, ...] = network.notes
        self.changes: list[str] = []
        self.nodes: list[Node] = []
        self.states: dict[str, tuple[str, ...]] = {}
        spelt = _spelt(list(network.by_name), spelling.variables, spelling.reserved, VARIABLE)
        names = dict(zip(network.by_name, spelt, strict=True))
        frames = {variable.states for variable in network.variables}
        spelt_frames = {f: _spelt(f, spelling.states, spelling.reserved, STATE) for f in frames}
        for variable, name in zip(network.variables, spelt, strict=True):
            states = spelt_frames[variable.states]
            caption = network.captions.get(variable.name, _NO_CAPTION)
            if name != variable.name:
                self.changes.append(f"The variable {variable.name!r} became {name}.")
                caption = replace(caption, label=caption.label or variable.name)
            if states != variable.states:
                pairs = zip(variable.states, states, strict=True)
                changed = ", ".join(f"{old!r} became {new}" for old, new in pairs if old != new)
                self.changes.append(f"Among the states of {name}, {changed}.")
            table = network.table(variable.name)
            parents = tuple([names[parent.name] for parent in table.parents])
            if len(states) < spelling.least_states:
                states += (f"not_{states[0]}",)
                self.changes.append(f"{name} gained a second state, {states[1]}, of chance 0.")
            self.states[name] = states
            grid = _padded(table, spelling.least_states)
            self.nodes.append(Node(name, states, parents, grid, caption))
        self._order = [names[variable.name] for variable in network.parents_first]

    def parents_first(self) -> list[Node]:
        """Return the nodes with each after its parents: in their own order, if that will do."""
        seen: set[str] = set()
        for node in self.nodes:
            if not seen.issuperset(node.parents):
                by_name = {node.name: node for node in self.nodes}
                return [by_name[name] for name in self._order]
            seen.add(node.name)
        return self.nodes


def _padded(table: Table, least: int) -> Floats:
    """Return the probabilities where each variable has at least `least` states."""
    grid, shape = probabilities(table), shape_of(table.scope)
    if min(shape) >= least:
        return grid
    *cases, size = (max(states, least) for states in shape)
    check_table_size(table.variable.name, prod(cases), size)
    # An added state never occurs, so any row will do for it.
    padded = np.zeros((*cases, size))
    padded[..., : shape[-1]] = grid.reshape(shape)
    return padded.reshape(-1, size)


def _spelt(
    names: Sequence[str], pattern: str, reserved: frozenset[str], prefix: str
) -> tuple[str, ...]:
    """Keep the names that fit, and turn the others into distinct identifiers."""
    fits = re.compile(pattern).fullmatch
    kept = {name for name in names if fits(name)} - reserved
    if len(kept) == len(names):
        return tuple(names)
    choices = [(name, name) if name in kept else respellings(name, prefix) for name in names]
    # Names that differ only in case would be taken for one another in records.
    claims = Counter(name.casefold() for name in chain(reserved, (usual for usual, _ in choices)))
    return tuple(usual if claims[usual.casefold()] == 1 else own for usual, own in choices)
