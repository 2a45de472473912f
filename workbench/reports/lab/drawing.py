"""What the lab's figures share. Each is a function that draws on an empty figure."""

from collections.abc import Callable, Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure

from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.formatting import shortened
from workbench.files.disk import PathLike
from workbench.reports.figures import chart_figure
from workbench.reports.palette import MODEL
from workbench.reports.style import save_figure

MOST_STATES = 16
_LONGEST_NAME = 18


def write_figure(draw: Callable[[Figure], object], path: PathLike) -> None:
    """Draw a figure for paper, and save it as PNG, SVG or PDF."""
    save_figure(chart_figure(draw), path)


def ink() -> str:
    """Return the colour of text, which the window's theme may have changed."""
    return str(matplotlib.rcParams["text.color"])


def faint() -> str:
    """Return the colour of what matters less."""
    return str(matplotlib.rcParams["axes.labelcolor"])


def wash(color: str) -> LinearSegmentedColormap:
    """Return a scale from nearly clear to `color`, which suits any background."""
    return LinearSegmentedColormap.from_list("wash", [to_rgba(color, 0.04), to_rgba(color, 1.0)])


def short(name: str) -> str:
    """Return a name that fits beside an axis."""
    return shortened(name, _LONGEST_NAME)


def leading_states(masses: Sequence[MassFunction]) -> list[int]:
    """Return the positions of the most plausible states, in the frame's order."""
    plausibilities = [each.contour() for each in masses]
    order = sorted(range(len(masses[0].frame)), key=lambda at: -sum(p[at] for p in plausibilities))
    return sorted(order[:MOST_STATES])


def draw_bars(axes: Axes, masses: MassFunction, states: Sequence[int]) -> None:
    """Draw a bar for each state: solid to Bel, lighter to Pl, with a tick at BetP."""
    names, places = [masses.frame[at] for at in states], range(len(states))
    plausibilities = masses.contour()[list(states)]
    axes.barh(places, 1.0, 0.5, color=faint(), alpha=0.12)
    axes.barh(places, plausibilities, 0.5, color=MODEL, alpha=0.35, label="Pl")
    axes.barh(places, [masses.bel([name]) for name in names], 0.5, color=MODEL, label="Bel")
    if plausibilities.any():
        betp = masses.betp()
        tops, bottoms = ([at + side for at in places] for side in (-0.32, 0.32))
        axes.vlines([betp[name] for name in names], tops, bottoms, color=ink(), label="BetP")
    axes.set_yticks(places, map(short, names))
    axes.set(xlim=(-0.005, 1.005), ylim=(len(states) - 0.5, -0.5))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
