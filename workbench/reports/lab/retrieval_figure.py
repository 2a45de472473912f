"""A document's arguments on the graph of links, and the new ranking beside the old."""

import math
from collections import defaultdict
from itertools import islice, pairwise

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workbench.engine.applications.citations import Arguments, Link
from workbench.engine.applications.retrieval import Ranking
from workbench.reports.lab.drawing import faint, ink, short
from workbench.reports.palette import BAD, DATA, GOOD, MODEL

_WHOLE_GRAPH = 12
_DRAWN_ARGUMENTS = 8
_RANKED = 12

Places = dict[str, tuple[float, float]]


def draw_retrieval(ranking: Ranking, name: str, arguments: Arguments, figure: Figure) -> None:
    """Draw the arguments for the document `name`, and how the best documents moved."""
    graph, moves = figure.subplots(1, 2, width_ratios=(3, 2))
    _draw_graph(graph, ranking, name, [each.path for each in arguments.strongest])
    _draw_moves(moves, ranking, name)


def _draw_graph(axes: Axes, ranking: Ranking, name: str, paths: list[tuple[str, ...]]) -> None:
    citations, title = ranking.citations, f"Arguments for {short(name)}"
    if len(ranking) <= _WHOLE_GRAPH:
        ends = zip(citations.tails.tolist(), citations.heads.tolist(), strict=True)
        links = [(citations.names[tail], citations.names[head]) for tail, head in ends]
        places = _on_a_circle(citations.names, links)
    else:
        title = f"Strongest arguments for {short(name)}" if paths[_DRAWN_ARGUMENTS:] else title
        paths, links = paths[:_DRAWN_ARGUMENTS], []
        places = _in_columns(name, paths)
    used = {link for path in paths for link in pairwise(path)}
    assumed = {path[0] for path in paths}
    boxes = {}
    for each, place in places.items():
        color = MODEL if each == name else DATA if each in assumed else faint()
        box = {"boxstyle": "round,pad=0.35", "fc": (color, 0.18), "ec": color}
        boxes[each] = axes.text(*place, short(each), ha="center", va="center", bbox=box)
    for tail, head in sorted({*links, *used}):
        is_used = (tail, head) in used
        arrow = {
            "arrowstyle": "-|>",
            "color": DATA if is_used else faint(),
            "linewidth": 1.8 if is_used else 0.8,
            "connectionstyle": "arc3,rad=0.12",
            "patchA": boxes[tail].get_bbox_patch(),
            "patchB": boxes[head].get_bbox_patch(),
        }
        drawn = axes.annotate("", places[head], places[tail], arrowprops=arrow, zorder=4)
        drawn.set_in_layout(False)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.2, 1.2), title=title)
    axes.set_axis_off()


def _on_a_circle(names: list[str], links: list[Link]) -> Places:
    """Place linked documents side by side, as far as a walk along the links allows."""
    graph = nx.Graph(links)
    graph.add_nodes_from(names)
    ends_first = sorted(names, key=graph.degree)
    order = dict.fromkeys(n for start in ends_first for n in nx.dfs_preorder_nodes(graph, start))
    angles = (math.tau * (at + 0.5) / len(order) for at in range(len(order)))
    return {
        name: (-math.sin(angle), math.cos(angle)) for name, angle in zip(order, angles, strict=True)
    }


def _in_columns(name: str, paths: list[tuple[str, ...]]) -> Places:
    """Place each document by its longest way to `name`, which is on the right."""
    depths = {name: 0}
    for path in sorted(path[::-1] for path in paths):
        for depth, each in enumerate(path):
            depths[each] = max(depth, depths.get(each, 0))
    columns, deepest = defaultdict(list), max(depths.values())
    for each, depth in depths.items():
        columns[depth].append(each)
    return {
        each: (1 - 2 * depth / deepest if deepest else 0, 1.2 - 2.4 * (at + 0.5) / len(column))
        for depth, column in columns.items()
        for at, each in enumerate(column)
    }


def _draw_moves(axes: Axes, ranking: Ranking, name: str) -> None:
    best = list(islice(ranking.values(), _RANKED))
    # Old ranks are spaced evenly, since a document may have come from very far.
    before = sorted(best, key=lambda each: each.old_rank)
    for left, each in enumerate(before):
        right, rise = each.new_rank - 1, each.old_rank - each.new_rank
        color = GOOD if rise > 0 else BAD if rise < 0 else faint()
        weight = "bold" if each.name == name else "normal"
        axes.plot((0, 1), (left, right), "o-", color=color, markersize=3.5, linewidth=1.2)
        axes.text(-0.1, left, f"{each.old_rank:,}", ha="right", va="center", color=faint())
        label = f"{each.new_rank}  {short(each.name)}"
        axes.text(1.1, right, label, va="center", color=ink(), weight=weight)
    axes.set(xlim=(-0.5, 1.9), ylim=(len(best) - 0.5, -0.7), title="Old rank → new rank")
    axes.set_axis_off()
