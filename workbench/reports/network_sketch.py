"""A network as a small SVG picture, which suits light and dark pages and needs no matplotlib."""

from html import escape
from math import inf

from workbench.engine.formatting import shortened
from workbench.engine.network.edits import restyle
from workbench.engine.network.geometry.folding import without_groups
from workbench.engine.network.geometry.layout import Node, stored_positions
from workbench.engine.network.geometry.placing import Size, bounds
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.network import Network, Point
from workbench.reports.palette import MODEL

# The window's cards hold bars. Without them the same drawing fits in less room.
_SCALE = (0.7, 0.5)
_SIZES = {"variable": (128.0, 26.0), "relation": (98.0, 18.0)}
_LETTERS = 18


def network_sketch(network: Network) -> str:
    """Return an `<svg>` element."""
    stored = stored_positions(
        arranged(without_groups(restyle(network, network.by_name, compact=False)))
    )
    at = {node: (x * _SCALE[0], y * _SCALE[1]) for node, (x, y) in stored.items()}
    shapes = [
        _line(at["relation", relation.name], at["variable", variable.name], "relation")
        for relation in network.relations
        for variable in relation.scope
    ]
    shapes += [_line(at["variable", a], at["variable", b], "variable") for a, b in network.arcs]
    shapes += [_box(node, point) for node, point in at.items()]
    left, top, width, height = bounds(at, {node: _SIZES[node[0]] for node in at})
    return (
        f'<svg viewBox="{left - 2:.0f} {top - 2:.0f} {width + 4:.0f} {height + 4:.0f}" role="img" '
        f'width="{width + 4:.0f}" style="max-width:100%;margin:8px 0" text-anchor="middle">'
        f'<marker id="workbench-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" '
        f'markerHeight="8" orient="auto"><path d="M0 1L8 4L0 7z" fill="#888"/></marker>'
        f"{''.join(shapes)}</svg>"
    )


def _line(start: Point, end: Point, start_kind: str) -> str:
    x1, y1 = _on_border(start, _SIZES[start_kind], end)
    x2, y2 = _on_border(end, _SIZES["variable"], start)
    style = 'marker-end="url(#workbench-arrow)"' if start_kind == "variable" else 'opacity=".6"'
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="#888" {style}/>'


def _on_border(centre: Point, size: Size, toward: Point) -> Point:
    steps = toward[0] - centre[0], toward[1] - centre[1]
    share = min(1, *(side / 2 / abs(s) if s else inf for side, s in zip(size, steps, strict=True)))
    return centre[0] + share * steps[0], centre[1] + share * steps[1]


def _box(node: Node, centre: Point) -> str:
    (kind, name), (width, height) = node, _SIZES[node[0]]
    colour, radius, font = (MODEL, 4, 12) if kind == "variable" else ("#888888", 9, 10)
    shown = shortened(name, _LETTERS)
    return (
        f'<g transform="translate({centre[0]:.0f} {centre[1]:.0f})"><title>{escape(name)}</title>'
        f'<rect x="{-width / 2}" y="{-height / 2}" width="{width}" height="{height}" '
        f'rx="{radius}" fill="{colour}22" stroke="{colour}"/>'
        f'<text dy=".35em" font-size="{font}" fill="currentColor">{escape(shown)}</text></g>'
    )
