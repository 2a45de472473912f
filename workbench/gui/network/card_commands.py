"""The commands that change how the selected cards are shown: size, colour, pins and groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF
from PySide6.QtGui import QAction, QColor, QIcon, QPixmap

from workbench.engine.network import edits
from workbench.engine.network.geometry import folding
from workbench.engine.network.network import Caption, Network
from workbench.gui.network.canvas.arranging import room_on
from workbench.gui.network.canvas.diagram import Part, names_of
from workbench.gui.widgets.tools import menu_of

if TYPE_CHECKING:
    from workbench.gui.network.workspace import NetworkWorkspace

COLOURS = {
    "&Red": "#ff8f8f",
    "&Orange": "#ffb866",
    "&Yellow": "#ffe866",
    "&Green": "#8fd98f",
    "&Teal": "#70d6d0",
    "&Blue": "#8fbfff",
    "&Violet": "#c6a3ff",
    "&Pink": "#ff99cc",
    "Gr&ey": "#b8bec7",
    "&None": "",
}


class CardCommands(QObject):
    """Each is one undo step, and is saved with the model."""

    def __init__(self, workspace: "NetworkWorkspace", make: Callable[..., QAction]) -> None:
        super().__init__(workspace)
        self._workspace, self._editing = workspace, workspace.editing
        self._canvas = canvas = workspace.canvas
        self._document = document = workspace.document

        def variables() -> list[str]:
            return canvas.selected_variables

        def has(*kinds: str) -> Callable[[], bool]:
            return lambda: any(part.kind in kinds for part in canvas.selection)

        self.compact_all = make(
            "&Compact cards",
            self._compact_all,
            "Ctrl+M",
            "arrow-collapse-vertical",
            when=lambda: document.network.variables,
            tip="Show every card as its name alone, or with its bars",
            anywhere=True,
            checkable=True,
        )
        self.compact = make("Hide or show &bars", self._compact, "C", when=variables)
        self.pin = make(
            "&Pin or unpin",
            lambda: workspace.variables.toggle_pins(variables()),
            "P",
            when=variables,
        )
        self.group = make("&Group", self._group, "G", when=has("variable", "group"))
        self.fold = make("&Fold or unfold group", self._fold, "F", when=self._groups)
        self.ungroup = make("&Ungroup", self._ungroup, "Shift+G", when=self._groups)
        dyeable = has("variable", "group", "relation")
        colours = [
            make(name, partial(self._dye, code), when=dyeable) for name, code in COLOURS.items()
        ]
        for each, code in zip(colours, filter(None, COLOURS.values()), strict=False):
            swatch = QPixmap(14, 14)
            swatch.fill(QColor(code))
            each.setIcon(QIcon(swatch))
        menu = menu_of(workspace, colours)
        menu.setTitle("C&olour")
        self.colour = menu.menuAction()
        self.all = self.compact, self.colour, self.pin, self.group, self.fold, self.ungroup
        workspace.pointer.unfolding_wanted.connect(self._fold)
        document.network_changed.connect(self._show_compact)
        self._show_compact()

    def uncover(self, name: str) -> None:
        """Unfold the groups that hide a variable."""
        network = self._document.network
        around = network.groups_around(network.caption(name).group)[::-1]
        if folded := [each for each in around if network.groups[each].folded]:
            self._editing.attempt(
                "Unfold group", lambda n: reduce(folding.with_unfolded, folded, n)
            )

    def _are_compact(self, names: list[str]) -> bool:
        return bool(names) and all(self._document.network.caption(name).compact for name in names)

    def _show_compact(self) -> None:
        self.compact_all.setChecked(self._are_compact(list(self._document.network.by_name)))

    def _compact_all(self) -> None:
        compact, room = self.compact_all.isChecked(), room_on(self._canvas)
        self._show_compact()
        self._editing.in_background(
            "Compact cards" if compact else "Show bars",
            lambda network, progress: folding.with_all_compact(network, compact, room, progress),
            lambda _: self._workspace.fit(),
        )

    def _compact(self) -> None:
        names = self._canvas.selected_variables
        compact = not self._are_compact(names)
        label = "Hide bars" if compact else "Show bars"
        self._editing.attempt(label, lambda network: folding.with_compact(network, names, compact))

    def _dye(self, colour: str) -> None:
        selection = list(self._canvas.selection)

        def dye(network: Network) -> Network:
            for name in names_of(selection, "group"):
                network = edits.set_group(
                    network, name, replace(network.groups[name], colour=colour)
                )
            for name in names_of(selection, "relation"):
                caption = replace(network.relation_captions.get(name, Caption()), colour=colour)
                network = edits.set_relation_caption(network, name, caption)
            return edits.restyle(network, names_of(selection, "variable"), colour=colour)

        self._editing.attempt("Colour", dye)

    def _groups(self) -> list[str]:
        """Return the selected folded groups, or else those that the selected cards are in."""
        network, canvas = self._document.network, self._canvas
        homes = dict.fromkeys(network.caption(name).group for name in canvas.selected_variables)
        found = names_of(canvas.selection, "group") or homes
        return [name for name in found if name in network.groups]

    def _group(self) -> None:
        """Make a folded group, ready to be named."""
        canvas, name = self._canvas, edits.unused_name("Group1", self._document.network.groups)
        members = canvas.selected_variables, names_of(canvas.selection, "group")
        if self._editing.attempt(
            "Group", lambda n: folding.with_folded(edits.add_group(n, name, *members), name)
        ):
            canvas.select([Part("group", name)])
            self._workspace.renaming.start(canvas.current)

    def _fold(self) -> None:
        canvas, names = self._canvas, self._groups()
        before, unfolds = canvas.diagram, bool(names_of(canvas.selection, "group"))
        change = folding.with_unfolded if unfolds else folding.with_folded
        label = "Unfold group" if unfolds else "Fold group"
        was_whole = canvas.visible_rect().contains(before.bounds)
        if self._editing.attempt(label, lambda network: reduce(change, names, network)):
            new = [part for part in canvas.diagram.shapes if part not in before]
            canvas.select([part for part in new if part.kind == "variable"] or new)
            wanted = reduce(QRectF.united, map(canvas.rect_of, new), QRectF())
            if not canvas.visible_rect().contains(canvas.diagram.bounds if was_whole else wanted):
                canvas.fit(most=canvas.zoom)

    def _ungroup(self) -> None:
        def dissolve(network: Network, name: str) -> Network:
            return edits.remove_group(folding.with_unfolded(network, name), name)

        names = self._groups()
        self._editing.attempt("Ungroup", lambda network: reduce(dissolve, names, network))
