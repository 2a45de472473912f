"""Placing the nodes of any graph so that none overlap. A position is the centre of a node."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import TypeAlias, TypeVar

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.network.network import Point
from workbench.engine.progress import Progress, silent

Size: TypeAlias = tuple[float, float]
Key = TypeVar("Key", bound=Hashable)

_LANE: Size = (24.0, 0.0)
_SWEEPS = 24
# More nodes than this never fit a screen in layers, and finding the layers takes quadratic time.
_MOST_LAYERED = 150
# Layers are easier to follow, so they win if they can be shown at this share of a grid's zoom.
_WORTH_OF_LAYERS = 0.75
# A zoom above this counts for no more.
_AMPLE = 1.15
# The empty cells let leaves sit by their parents, and arcs pass.
_FILLED = 0.88


def placed(
    sizes: Mapping[Key, Size],
    arcs: Iterable[tuple[Key, Key]],
    room: Size,
    gap: Size,
    progress: Progress = silent,
) -> dict[Key, Point]:
    """Place nodes in layers, with arcs pointing down, if that nearly fits in `room`.

    Otherwise pack them into the room's shape, with arcs short and, where they can, pointing down.
    """
    if not sizes:
        return {}
    arcs = list(dict.fromkeys(arcs))
    if len(sizes) > _MOST_LAYERED:
        return _packed(sizes, arcs, room, gap, progress)

    def zoom(positions: Mapping[Key, Point]) -> float:
        _, _, width, height = bounds(positions, sizes)
        return min(room[0] / width, room[1] / height, _AMPLE)

    layered = _layered(sizes, arcs, room, gap)
    if zoom(layered) >= _WORTH_OF_LAYERS * _AMPLE:
        return layered
    packed = _packed(sizes, arcs, room, gap, progress)
    return layered if zoom(layered) >= _WORTH_OF_LAYERS * zoom(packed) else packed


def _packed(
    sizes: Mapping[Key, Size],
    arcs: Sequence[tuple[Key, Key]],
    room: Size,
    gap: Size,
    progress: Progress,
) -> dict[Key, Point]:
    from workbench.engine.network.geometry.packing import seats

    number = {node: at for at, node in enumerate(sizes)}
    pairs = np.array([(number[a], number[b]) for a, b in arcs], np.int64).reshape(-1, 2)
    cells = np.array(list(sizes.values())) + gap
    rows, columns = _grid(cells, room)
    width, height = np.median(cells, axis=0)
    places = seats(len(sizes), pairs, rows, columns, width / height, progress)
    centres = []
    for lines, lengths in zip(places.T[::-1], cells.T, strict=True):
        widest = np.zeros(lines.max() + 1)
        np.maximum.at(widest, lines, lengths)
        centres.append((widest.cumsum() - widest / 2)[lines].round().tolist())
    return dict(zip(sizes, zip(*centres, strict=True), strict=True))


def _grid(cells: Floats, room: Size) -> tuple[int, int]:
    """Return the rows and columns that can be shown largest. The largest cell in each counts."""
    columns = np.arange(1, len(cells) + 1)
    rows = np.ceil(len(cells) / _FILLED / columns).astype(int)
    widths = columns * np.quantile(cells[:, 0], rows / (rows + 1))
    heights = rows * np.quantile(cells[:, 1], columns / (columns + 1))
    best = np.maximum(widths / room[0], heights / room[1]).argmin()
    return int(rows[best]), int(columns[best])


def _layered(
    sizes: Mapping[Key, Size], arcs: Sequence[tuple[Key, Key]], room: Size, gap: Size
) -> dict[Key, Point]:
    from fast_sugiyama import from_edges

    nodes = list(dict.fromkeys(node for arc in arcs for node in arc))
    number = {node: at for at, node in enumerate(nodes)}
    edges = [(number[tail], number[head]) for tail, head in arcs]
    drawn: list[Mapping[Key, Point]] = []
    for slots, _, _, links in from_edges(
        edges, vertex_spacing=100, ranking_type="minimize", transpose=True
    ):
        # Numbers past the nodes' are dummy vertices, which keep a lane for each long arc.
        shapes = {at: sizes[nodes[at]] if at < len(nodes) else _LANE for at, _ in slots}
        spaced = _spaced(dict(slots), links, shapes, gap)
        drawn.append({nodes[at]: point for at, point in spaced.items() if at < len(nodes)})
    drawn += [{node: (0.0, 0.0)} for node in sizes if node not in number]
    return _shelved(drawn, sizes, room, gap)


def _spaced(
    slots: Mapping[int, Point],
    links: Sequence[tuple[int, int]],
    sizes: Mapping[int, Size],
    gap: Size,
) -> dict[int, Point]:
    """Keep the order in each layer, and draw each node as near its neighbours as there is room."""
    by_level: defaultdict[float, list[int]] = defaultdict(list)
    for node in sorted(slots, key=slots.__getitem__):
        by_level[slots[node][1]].append(node)
    layers = [by_level[level] for level in sorted(by_level, reverse=True)]
    neighbours: defaultdict[int, list[int]] = defaultdict(list)
    for tail, head in links:
        neighbours[tail].append(head)
        neighbours[head].append(tail)
    x = dict.fromkeys(slots, 0.0)
    for sweep in range(_SWEEPS):
        for layer in layers[:: -1 if sweep % 2 else 1]:
            wanted = [sum(x[each] for each in neighbours[n]) / len(neighbours[n]) for n in layer]
            widths = [sizes[node][0] + gap[0] for node in layer]
            x.update(zip(layer, _in_a_row(wanted, widths), strict=True))
    heights = [max(sizes[node][1] for node in layer) for layer in layers]
    # A tall drawing has width to spare on a screen, which lets more arcs pass between nodes.
    width = max(x.values()) - min(x.values()) + max(size[0] for size in sizes.values())
    spread = min(max((sum(heights) + gap[1] * (len(layers) - 1)) / width * 1.4, 1.0), 1.7)
    placed: dict[int, Point] = {}
    top = 0.0
    for layer, height in zip(layers, heights, strict=True):
        placed.update({node: (x[node] * spread, top + height / 2) for node in layer})
        top += height + gap[1]
    return placed


def _in_a_row(wanted: Sequence[float], widths: Sequence[float]) -> list[float]:
    """Return the centres nearest to `wanted` that keep the order, by pooling adjacent violators."""
    offsets = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    pools: list[tuple[float, int]] = []
    for centre, offset in zip(wanted, offsets, strict=True):
        total, members = centre - offset, 1
        while pools and pools[-1][0] / pools[-1][1] > total / members:
            last = pools.pop()
            total, members = total + last[0], members + last[1]
        pools.append((total, members))
    shifts = (total / members for total, members in pools for _ in range(members))
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _shelved(
    parts: Sequence[Mapping[Key, Point]], sizes: Mapping[Key, Size], room: Size, gap: Size
) -> dict[Key, Point]:
    """Set separate parts side by side in rows, the largest first."""
    boxed = [(part, bounds(part, sizes)) for part in sorted(parts, key=len, reverse=True)]
    area = sum((width + gap[0]) * (height + gap[1]) for _, (_, _, width, height) in boxed)
    page = max([math.sqrt(area * room[0] / room[1]), *(box[2] for _, box in boxed)])
    placed: dict[Key, Point] = {}
    x = y = shelf = 0.0
    for part, (left, top, width, height) in boxed:
        if x and x + width > page:
            x, y, shelf = 0.0, y + shelf + gap[1], 0.0
        for node, (at_x, at_y) in part.items():
            placed[node] = (float(round(at_x - left + x)), float(round(at_y - top + y)))
        x, shelf = x + width + gap[0], max(shelf, height)
    return placed


def bounds(
    positions: Mapping[Key, Point], sizes: Mapping[Key, Size]
) -> tuple[float, float, float, float]:
    """Return the left, top, width and height of the box around some nodes."""
    boxes = [(*position, *sizes[node]) for node, position in positions.items()]
    left, top = min(x - w / 2 for x, _, w, _ in boxes), min(y - h / 2 for _, y, _, h in boxes)
    right, bottom = max(x + w / 2 for x, _, w, _ in boxes), max(y + h / 2 for _, y, _, h in boxes)
    return left, top, right - left, bottom - top
