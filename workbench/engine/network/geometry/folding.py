"""Changing the size of what is drawn: compact cards, and groups that fold into one card."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.network import edits
from workbench.engine.network.geometry.layout import (
    GROUP_SIZE,
    ROOM,
    Node,
    automatic_layout,
    node_sizes,
    positions_among,
    stored_positions,
    with_positions,
)
from workbench.engine.network.geometry.placing import Size, bounds
from workbench.engine.network.geometry.spacing import Floor, arranged, parted
from workbench.engine.network.network import Network, Point
from workbench.engine.progress import Progress, silent

# A drawing with this share of its nodes where the automatic layout put them is not its author's.
_STILL_AUTOMATIC = 0.9
_MARGIN: Size = (20.0, 20.0)


def with_compact(network: Network, names: Collection[str], compact: bool) -> Network:
    """Show some variables as their names alone, or with their bars. Others make room."""
    return with_room(network, edits.restyle(network, names, compact=compact))


def with_all_compact(
    network: Network, compact: bool, room: Size = ROOM, progress: Progress = silent
) -> Network:
    """Change every card. An automatic layout is made again, and any other keeps its shape."""
    changed, drawn = (
        edits.restyle(network, network.by_name, compact=compact),
        stored_positions(network),
    )
    for shape in dict.fromkeys([ROOM, room]):
        automatic = positions_among(network, node_sizes(network), progress, shape)
        if len(automatic.items() & drawn.items()) >= _STILL_AUTOMATIC * len(drawn):
            return automatic_layout(changed, None, progress, room)
    return arranged(changed)


def with_room(before: Network, after: Network) -> Network:
    """Return `after`, with the nodes moved aside from any that has grown over them."""
    old, sizes, at = node_sizes(before), node_sizes(after), stored_positions(after)
    if len(old) != len(sizes) or len(at) != len(sizes):
        return after
    # A renamed node keeps its place in the order.
    was, now = list(old.values()), list(sizes.values())
    grown = [number for number, size in enumerate(now) if size > was[number]]
    if not grown:
        return after
    # A row for each axis, with the notes after the nodes.
    points = np.array(
        [*map(at.get, sizes), *(note.position for note in after.notes)], float
    ).T.copy()
    centres, reach = points[:, : len(sizes)], np.transpose(now).copy() / 2
    for number in grown:
        centre = centres[:, [number]]
        if (abs(centres - centre) < reach + reach[:, [number]]).all(axis=0).sum() > 1:
            points[:] = _pushed(points.T, centre[:, 0], was[number], now[number]).T
            centres[:, [number]] = centre
    return _with_points(after, list(sizes), points.T)


def with_folded(network: Network, name: str) -> Network:
    """Fold a group into a card in the middle of its members. The drawing closes up round it."""
    sizes, at = node_sizes(network), stored_positions(network)
    folded = edits.set_group(network, name, replace(network.groups[name], folded=True))
    shown = node_sizes(folded)
    card: Node = "group", name
    members = {node: at[node] for node in at if node not in shown}
    if not members:
        return folded
    centre, size = _box(members, sizes)
    closed = _opened(folded, centre, size, GROUP_SIZE, [card])
    others = {n: point for n, point in stored_positions(closed).items() if n != card}
    # Close up only where unfolding will open up again.
    if _collide(others | members, sizes, members) and not _collide(others, sizes, others):
        folded = closed
    floor = Floor(_MARGIN)
    for node, point in stored_positions(folded).items():
        if node != card:
            floor.take(point, shown[node])
    return with_positions(folded, {card: floor.place(centre, GROUP_SIZE)})


def with_unfolded(network: Network, name: str) -> Network:
    """Show a group's members round the place of its card. Others make room."""
    before = stored_positions(network)
    opened = edits.set_group(network, name, replace(network.groups[name], folded=False))
    sizes, at = node_sizes(opened), stored_positions(opened)
    inside = {node: size for node, size in sizes.items() if node not in before}
    if not inside or (card := before.get(("group", name))) is None:
        return opened
    if not inside.keys() <= at.keys():
        at |= positions_among(opened, inside)
    elif not _collide(at, sizes, inside) and _covers(_box({n: at[n] for n in inside}, sizes), card):
        return opened
    members = parted({node: at[node] for node in inside}, sizes)
    (x, y), size = _box(members, sizes)
    members = {node: (a + card[0] - x, b + card[1] - y) for node, (a, b) in members.items()}
    return _opened(with_positions(opened, members), card, GROUP_SIZE, size, members)


def without_groups(network: Network) -> Network:
    """Return the network with every variable in view, as a report shows it."""
    while folded := [name for kind, name in node_sizes(network) if kind == "group"]:
        network = with_unfolded(network, folded[0])
    return network


def _box(positions: Mapping[Node, Point], sizes: Mapping[Node, Size]) -> tuple[Point, Size]:
    left, top, width, height = bounds(positions, sizes)
    return (round(left + width / 2, 0), round(top + height / 2, 0)), (width, height)


def _covers(box: tuple[Point, Size], point: Point) -> bool:
    """Say whether a folded card is still about where its members are."""
    return bool((abs(np.subtract(point, box[0])) < np.add(box[1], GROUP_SIZE) / 2).all())


def _collide(at: Mapping[Node, Point], sizes: Mapping[Node, Size], nodes: Collection[Node]) -> bool:
    """Say whether any of `nodes` lies on another node."""
    floor = Floor((0.0, 0.0))
    for node in sorted(at, key=lambda each: each in nodes):
        if node in nodes and not floor.is_free(at[node], sizes[node]):
            return True
        floor.take(at[node], sizes[node])
    return False


def _opened(
    network: Network, centre: Point, old: Size, new: Size, but: Collection[Node]
) -> Network:
    """Move the drawing as if a box about `centre` had changed its size, and pushed or pulled it."""
    others = {node: at for node, at in stored_positions(network).items() if node not in but}
    points = np.reshape([*others.values(), *(note.position for note in network.notes)], (-1, 2))
    return _with_points(network, list(others), _pushed(points, np.array(centre), old, new))


def _pushed(points: Floats, centre: Floats, old: Size, new: Size) -> Floats:
    share = ((points - centre) / np.divide(old, 2)).clip(-1, 1)
    pushed: Floats = points + share * np.subtract(new, old) / 2
    return pushed.round()


def _with_points(network: Network, nodes: list[Node], points: Floats) -> Network:
    """Put some nodes, and after them all the notes, at `points`."""
    places, at = [(x, y) for x, y in points.tolist()], stored_positions(network)
    moved = {node: place for node, place in zip(nodes, places, strict=False) if place != at[node]}
    notes = zip(network.notes, places[len(nodes) :], strict=True)
    network = network.annotated(notes=[replace(note, position=place) for note, place in notes])
    return with_positions(network, moved)
