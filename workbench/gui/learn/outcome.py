"""All that is shown of a learned network beside the model. It is made off the window's thread."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.engine.formatting import listed
from workbench.engine.learning.adoption import Differences, lost_by_adopting, ties
from workbench.engine.network.network import Arc, Network
from workbench.engine.progress import Progress, portion
from workbench.gui.learn.picture import Link, Picture, shared_places

if TYPE_CHECKING:
    from workbench.engine.learning.learner import Learned
    from workbench.engine.learning.reasons import Reason


@dataclass(frozen=True, slots=True)
class Line:
    """A pair of variables, with its mark in the learned graph, if any, and the reason."""

    link: Link
    reason: "Reason | None"


class Outcome:
    """The pictures, and a line for each pair that either network joins.

    `partial` is what independence shows, and `saved` the DAG that adopting would give.
    """

    def __init__(self, learned: "Learned", model: Network, progress: Progress) -> None:
        self.learned, self.model, network = learned, model, learned.network
        self._differences = Differences(model, network) if model.variables else None
        self.notes = list(learned.notes)
        if lost := lost_by_adopting(model, network):
            self.notes.append(f"Adopting removes {listed(lost)}.")

        is_open = set(network.training.open_arcs if network.training else ())
        partial = [self._link(*edge) for edge in learned.edges]
        saved = [self._link(*arc, "---" if arc in is_open else "-->") for arc in network.arcs]
        current = [self._link(*arc, "-->") for arc in model.arcs]
        current += [self._link(*pair, "...") for pair in sorted(ties(model))]
        # The layout follows the learned edges, and not the many arcs that a DAG may add to them.
        edges = {frozenset(edge[:2]) for edge in learned.edges}
        arcs = [arc for arc in network.arcs if frozenset(arc) in edges]
        places = shared_places(model, network, arcs, portion(progress, 0, 0.2))
        self.partial = Picture(places, list(network.by_name), partial)
        self.saved = Picture(places, list(network.by_name), saved)
        self.current = Picture(places, list(model.by_name), current)

        unmarked = (link._replace(mark="") for link in current)
        self._links: dict[frozenset[str], Link] = {}
        for link in (*partial, *saved, *unmarked):
            self._links.setdefault(frozenset(link[:2]), link)
        rank = {name: at for at, name in enumerate({**model.by_name, **network.by_name})}
        changed_first = sorted(
            self._links.values(), key=lambda k: (k.change == "Same", rank[k.source], rank[k.target])
        )
        self.lines = self._explained(changed_first, portion(progress, 0.2, 1))

    def lines_about(self, name: str, progress: Progress) -> list[Line]:
        """Return a line for each other learned variable, those joined to `name` first."""
        others = (other for other in self.learned.network.by_name if other != name)
        links = [
            self._links.get(frozenset((name, other))) or self._link(name, other, "")
            for other in others
        ]
        return self._explained(sorted(links, key=lambda link: not link.mark), progress)

    def _link(self, source: str, target: str, mark: str) -> Link:
        return Link(
            source, target, mark, self._differences.of(source, target) if self._differences else ""
        )

    def _explained(self, links: list[Link], progress: Progress) -> list[Line]:
        known = self.learned.network.by_name
        pairs: list[Arc] = [(a, b) for a, b, _, _ in links if a in known and b in known]
        reasons = self.learned.reasons(pairs, progress)
        return [Line(link, reasons.get((link.source, link.target))) for link in links]
