"""The network as a figure, with each variable's verdict."""

import math
from collections.abc import Mapping

from workbench.engine.network import layout
from workbench.engine.network.layout import Node, Size
from workbench.engine.network.network import Network, Point
from workbench.engine.network.spacing import arranged
from workbench.engine.progress import Progress
from workbench.engine.validation.verdicts import Verdict
from workbench.reports import style
from workbench.reports.blocks import VERDICT_COLOURS
from workbench.reports.sheet import TEXT_WIDTH, Drawing, Sheet, Type

# Nodes are laid out at the window's scale, and shrunk to fit the page.
_NAME = Type(28.0)
_WIDEST_NAME, _PADDING, _NODE_HEIGHT = 360.0, 16.0, 52.0
_LARGEST_SCALE, _LEGIBLE_SCALE = 0.31, 0.21
_USUAL_HEIGHT, _PAGE_HEIGHT, _MARGIN, _LEGEND_HEIGHT = 420.0, 650.0, 4.0, 22.0
_SIGNS = {Verdict.AGREES: "✓", Verdict.DISAGREES: "✗", Verdict.TOO_FEW: "?"}
_TINTS = {Verdict.AGREES: "#e7f4ef", Verdict.DISAGREES: "#fbe3d2", Verdict.TOO_FEW: style.WASH}


def network_drawing(
    network: Network, verdicts: Mapping[str, Verdict], progress: Progress
) -> Drawing:
    """Draw the network as its author laid it out, or afresh where that is more legible."""
    judged: dict[Node, Verdict] = {("variable", name): each for name, each in verdicts.items()}
    names = {node: _NAME.elided(node[1], _WIDEST_NAME) for node in layout.node_sizes(network)}
    names.update({node: f"{_SIGNS[each]} {names[node]}" for node, each in judged.items()})
    sizes = {node: (_NAME.width(name) + 2 * _PADDING, _NODE_HEIGHT) for node, name in names.items()}
    positions = _positions(network, sizes, progress)
    scale = _scale(positions, sizes)
    if not layout.stored_positions(network):
        # Spare height goes between the layers, where the arrows need it.
        spare = _USUAL_HEIGHT / (scale * layout.bounds(positions, sizes)[3])
        positions = {n: (x, y * min(max(spare, 1), 1.5)) for n, (x, y) in positions.items()}
    left, top, width, height = layout.bounds(positions, sizes)

    def draw(sheet: Sheet, x: float, y: float) -> None:
        x, y = x + (TEXT_WIDTH - width * scale) / 2, y + _MARGIN
        at = {n: (x + (a - left) * scale, y + (b - top) * scale) for n, (a, b) in positions.items()}
        half = {node: (w * scale / 2, h * scale / 2) for node, (w, h) in sizes.items()}
        for relation in network.relations:
            for variable in relation.scope:
                ends = at["relation", relation.name], at["variable", variable.name]
                sheet.line(ends, style.MUTED, 1.4 * scale)
        for parent, child in network.arcs:
            head: Node = ("variable", child)
            _arrow(sheet, at["variable", parent], at[head], half[head], scale)
        for node, name in names.items():
            _shape(sheet, at[node], half[node], judged.get(node), pointed=node[0] == "relation")
            sheet.text(*at[node], name, Type(_NAME.size * scale), "centre")
        _legend(sheet, x + width * scale / 2, y + height * scale + 14, network, verdicts)

    return Drawing("The network", height * scale + 2 * _MARGIN + _LEGEND_HEIGHT, draw)


def _positions(network: Network, sizes: dict[Node, Size], progress: Progress) -> dict[Node, Point]:
    own = layout.stored_positions(arranged(network, sizes))
    if _scale(own, sizes) >= _LEGIBLE_SCALE:
        return own
    down = layout.stored_positions(layout.automatic_layout(network, sizes, progress))
    # Names are wide and low, so a broad network fits better with its layers running across.
    turned = {node: (height, width) for node, (width, height) in sizes.items()}
    across = layout.stored_positions(layout.automatic_layout(network, turned, progress))
    choices = own, down, {node: (y, x) for node, (x, y) in across.items()}
    return max(choices, key=lambda positions: _scale(positions, sizes))


def _scale(positions: dict[Node, Point], sizes: dict[Node, Size]) -> float:
    _, _, width, height = layout.bounds(positions, sizes)
    # A tall network takes a whole page only if it has to.
    down = max(_USUAL_HEIGHT / height, min(_LEGIBLE_SCALE, _PAGE_HEIGHT / height))
    return min(_LARGEST_SCALE, (TEXT_WIDTH - 2 * _MARGIN) / width, down)


def _arrow(sheet: Sheet, tail: Point, head: Point, half: Size, scale: float) -> None:
    length = math.dist(tail, head)
    dx, dy = (head[0] - tail[0]) / length, (head[1] - tail[1]) / length
    inside = 1 / max(abs(dx) / half[0], abs(dy) / half[1])
    x, y = head[0] - dx * inside, head[1] - dy * inside
    dx, dy = dx * 16 * scale, dy * 16 * scale
    sheet.line([tail, (x - dx, y - dy)], style.MUTED, 2.2 * scale)
    barbs = [(x - dx + side * dy, y - dy - side * dx) for side in (0.38, -0.38)]
    sheet.polygon([(x, y), *barbs], style.MUTED)


def _shape(sheet: Sheet, at: Point, half: Size, verdict: Verdict | None, *, pointed: bool) -> None:
    (x, y), (w, h) = at, half
    flat = w - h / 2 if pointed else w
    right = [(x + flat, y - h), (x + w, y), (x + flat, y + h)]
    corners = [*right, *((2 * x - a, 2 * y - b) for a, b in right)]
    fill, edge = (_TINTS[verdict], VERDICT_COLOURS[verdict]) if verdict else ("white", style.MUTED)
    sheet.polygon(corners, fill, edge)


def _legend(
    sheet: Sheet, centre: float, y: float, network: Network, verdicts: Mapping[str, Verdict]
) -> None:
    entries = [f"{_SIGNS[each]} {each}" for each in Verdict if each in verdicts.values()]
    entries += ["⬡ relation"] if network.relations else []
    sheet.text(centre, y, "\N{EM SPACE}".join(entries), Type(7.5, colour=style.MUTED), "centre")
