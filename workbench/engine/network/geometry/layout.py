"""Where to draw a network's variables, relations and folded groups, and at what size."""

import textwrap
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from statistics import median
from typing import Literal, TypeAlias

from workbench.engine.network.geometry.placing import Size, placed
from workbench.engine.network.network import Caption, Group, Network, Point
from workbench.engine.progress import Progress, silent

# A variable, a relation and a group may share a name.
Node: TypeAlias = tuple[Literal["variable", "relation", "group"], str]

CARD_WIDTH = 200.0
TITLE_HEIGHT, LINE_HEIGHT = 28.0, 15.0
ROW_HEIGHT = 25.0
CARD_PADDING = 4.0
MOST_ROWS = 8
COMPACT_SIZE: Size = (132.0, 38.0)
RELATION_SIZE: Size = (140.0, 32.0)
GROUP_SIZE: Size = (172.0, 62.0)
GAP: Size = (56.0, 56.0)
_COMPACT_GAP: Size = (30.0, 30.0)
# What the canvas of a laptop shows at a zoom at which cards can be read.
ROOM: Size = (1400.0, 1000.0)
_LINE_LETTERS, _COMPACT_LINE_LETTERS, _MOST_LINES = 26, 20, 5


@lru_cache(maxsize=1 << 14)
def card_size(states: int, title: str = "", *, compact: bool = False) -> Size:
    """Return the size of a variable's card. A long title takes several lines."""
    letters = _COMPACT_LINE_LETTERS if compact else _LINE_LETTERS
    lines = len(textwrap.wrap(title[: letters * _MOST_LINES], letters)) if title[letters:] else 1
    more = LINE_HEIGHT * (min(max(lines, 1), _MOST_LINES) - 1)
    if compact:
        return COMPACT_SIZE[0], max(COMPACT_SIZE[1], TITLE_HEIGHT + more - CARD_PADDING)
    return CARD_WIDTH, TITLE_HEIGHT + more + ROW_HEIGHT * min(states, MOST_ROWS) + 2 * CARD_PADDING


def variable_size(network: Network, name: str) -> Size:
    """Return the size at which the window draws a variable."""
    caption = network.caption(name)
    return card_size(network.by_name[name].size, caption.label or name, compact=caption.compact)


def shown_as(network: Network) -> dict[str, Node]:
    """Return the node that stands for each variable: itself, or its outermost folded group."""
    nodes: dict[str, Node] = {name: ("variable", name) for name in network.by_name}
    if folded := {name for name, group in network.groups.items() if group.folded}:
        for name in network.members(folded):
            around = network.groups_around(network.caption(name).group)
            nodes[name] = "group", [each for each in around if each in folded][-1]
    return nodes


def node_sizes(network: Network) -> dict[Node, Size]:
    """Return the size of each node that the window draws."""
    sizes = {
        node: GROUP_SIZE if node[0] == "group" else variable_size(network, name)
        for name, node in shown_as(network).items()
    }
    sizes.update({("relation", relation.name): RELATION_SIZE for relation in network.relations})
    return sizes


def node_links(network: Network) -> list[tuple[Node, Node]]:
    """Return the arcs between the nodes that are drawn. A relation sits between its variables."""
    nodes = shown_as(network)
    links = [(nodes[parent], nodes[child]) for parent, child in network.arcs]
    rank = {variable.name: at for at, variable in enumerate(network.parents_first)}
    for relation in network.relations:
        # Following the variables' order keeps the graph acyclic.
        *above, last = sorted((variable.name for variable in relation.scope), key=rank.__getitem__)
        links += [(nodes[name], ("relation", relation.name)) for name in above]
        links.append((("relation", relation.name), nodes[last]))
    # Arcs may run both ways between a group and another node, and one is enough to place them.
    once = {frozenset(link): link for link in links if link[0] != link[1]}
    return list(once.values())


def stored_positions(network: Network) -> dict[Node, Point]:
    """Return the position of each node that is drawn and has one."""
    kept: dict[str, Mapping[str, Caption | Group]] = {
        "variable": network.captions,
        "relation": network.relation_captions,
        "group": network.groups,
    }
    nodes = list(shown_as(network).values())
    nodes += [("relation", relation.name) for relation in network.relations]
    found = ((node, kept[node[0]].get(node[1])) for node in nodes)
    return {node: caption.position for node, caption in found if caption and caption.position}


def with_positions(network: Network, positions: Mapping[Node, Point]) -> Network:
    """Return the network with these nodes moved."""
    captions = {"variable": dict(network.captions), "relation": dict(network.relation_captions)}
    groups = dict(network.groups)
    for (kind, name), position in positions.items():
        if kind == "group":
            groups[name] = replace(groups[name], position=position)
        else:
            captions[kind][name] = replace(captions[kind].get(name) or Caption(), position=position)
    return network.annotated(
        captions=captions["variable"],
        relation_captions=captions["relation"],
        groups=groups,
    )


def automatic_layout(
    network: Network,
    sizes: Mapping[Node, Size] | None = None,
    progress: Progress = silent,
    room: Size = ROOM,
) -> Network:
    """Return the network laid out to fill the shape of `room`, with parents above children.

    `sizes` replaces the window's sizes for the nodes that it lists.
    """
    sizes = node_sizes(network) | dict(sizes or {})
    return with_positions(network, positions_among(network, sizes, progress, room))


def positions_among(
    network: Network, sizes: Mapping[Node, Size], progress: Progress = silent, room: Size = ROOM
) -> dict[Node, Point]:
    """Lay out just the nodes in `sizes`."""
    links = [(a, b) for a, b in node_links(network) if a in sizes and b in sizes]
    is_compact = sizes and median(width for width, _ in sizes.values()) == COMPACT_SIZE[0]
    return placed(sizes, links, room, _COMPACT_GAP if is_compact else GAP, progress)


def neighbourhood(network: Network, nodes: Collection[Node]) -> set[Node]:
    """Return some nodes with their Markov blanket: parents, children and children's parents.

    A relation brings all its variables.
    """
    links = node_links(network)
    shared = {b for a, b in links if a in nodes} | {
        a for a, b in links if b in nodes and a[0] == "relation"
    }
    near = {*nodes, *shared}
    return (
        near
        | {a for a, b in links if b in near}
        | {b for a, b in links if a in near and a[0] == "relation"}
    )
