"""The Network workspace: the canvas, with the table editor under it and three panels beside."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication

from workbench.engine.formatting import listed
from workbench.engine.network import edits
from workbench.engine.network.geometry import layout
from workbench.engine.network.geometry.placing import Size
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.gui import dialogs, theme
from workbench.gui.choices import Kept
from workbench.gui.document import Part as DocumentPart
from workbench.gui.jobs import LatestJob
from workbench.gui.keys import pressed_key
from workbench.gui.network.canvas import arranging
from workbench.gui.network.canvas.diagram import Diagram, Excerpt, Part
from workbench.gui.network.canvas.editing import Editing
from workbench.gui.network.canvas.export import PICTURE_KINDS, export_picture
from workbench.gui.network.canvas.faces import Faces
from workbench.gui.network.canvas.keys import Keys
from workbench.gui.network.canvas.pointer import Pointer
from workbench.gui.network.canvas.renaming import Renaming
from workbench.gui.network.canvas.stage import Stage
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.network.commands import NetworkCommands
from workbench.gui.network.context_menu import ContextMenu
from workbench.gui.network.findings.panel import FindingsPanel
from workbench.gui.network.influence import Influence
from workbench.gui.network.inspector.panel import Inspector
from workbench.gui.network.side import Side
from workbench.gui.network.variables.panel import VariablesPanel
from workbench.gui.outputs import model_stem, write_in_background
from workbench.gui.shell import Shell
from workbench.gui.tables.panel import EditorPanel
from workbench.gui.widgets.layout import column, split
from workbench.gui.workspace import Workspace

_SIDE_WIDTH, _EDITOR_HEIGHT = 410, 220
_MOST_SIDE_SHARE = 0.4
# How far Fit enlarges a small model.
_MOST_FITTED_ZOOM = 1.6


class NetworkWorkspace(Workspace):
    """The table editor opens when one card is first selected, and stays until it is closed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.canvas = Canvas(self.document)
        self.stage, self.editing = Stage(self.canvas), Editing(self.canvas)
        self.renaming = Renaming(self.editing)
        self.pointer = Pointer(self.editing, self.renaming)
        self.keys = Keys(self.editing, self.pointer)
        self.editor, self.inspector = EditorPanel(self.document), Inspector(self.document)
        self.findings = FindingsPanel(
            self.document, lambda: "".join(self.canvas.selected_variables[-1:])
        )
        self.variables = VariablesPanel(self.canvas)
        self.influence = Influence(self.canvas)
        self._excerpting = LatestJob(self, "Laying out")
        # The width that the panels had, while a small window squeezes them.
        self._side_before = 0
        self._lay_out()
        self.commands = NetworkCommands(self)
        ContextMenu(self.canvas, self.pointer, self.commands)
        self._type_size = theme.scaled(100)
        self._editor_closed, self._drawn = False, self.canvas.diagram
        self._opening = QTimer(self, singleShot=True)
        self._opening.timeout.connect(self._open_editor_when_still)
        self.canvas.selection_changed.connect(self._follow_selection)
        self.pointer.states_wanted.connect(self._list_states)
        self.variables.picked.connect(self._pick)
        self.variables.lines.state_clicked.connect(
            lambda name, row, click: self.pointer.click_row(Part("variable", name), row, click)
        )
        self.canvas.excerpt_changed.connect(self.fit)
        self.editor.table.grid.installEventFilter(self)
        self.editor.sought.connect(self.reveal)
        self.editor.noticed.connect(self.stage.say)
        self.keys.edit_wanted.connect(self.edit_selected)
        self.document.replaced.connect(self._start_afresh)
        self.document.changed.connect(self._keep_in_view)
        theme.changed.connect(self._follow_type_size)
        self.setFocusProxy(self.canvas)
        self._keep_choices()
        self._start_afresh()

    def select(self, names: Iterable[str]) -> None:
        """Select some variables. The table editor and the inspector follow."""
        self.canvas.select(Part("variable", name) for name in names)

    def highlight(self, names: Iterable[str]) -> None:
        """Draw the eye to some variables, or to none."""
        self.canvas.highlighted = tuple(Part("variable", name) for name in names)
        self.canvas.update()

    def reveal(self, subject: str) -> None:
        self._pick(Part("variable", subject))

    def shows(self, part: DocumentPart) -> bool:
        return part in ("network", "findings")

    def fit(self) -> None:
        """Show the whole network, as large as looks well."""
        most = _MOST_FITTED_ZOOM if self.canvas.diagram.shapes else 1.0
        self.canvas.fit(most=most * self._type_size / 100)

    def find_variable(self) -> None:
        """Give the keyboard to the search for a variable."""
        self._show_side()
        self.variables.search.selectAll()
        self.variables.search.setFocus()

    def show_neighbourhood(self, shown: bool) -> None:
        """Show only the selection and its neighbours, or everything."""
        if shown:
            self._excerpt([part for part in self.canvas.selection if not part.to])
        else:
            self._excerpting.drop()
            self.canvas.show_excerpt(None)

    def show_editor(self, shown: bool) -> None:
        """Open or close the table editor."""
        self._editor_closed = not shown
        self.editor.setVisible(shown)
        self.commands.editor.setChecked(shown)
        self._show_in_editor()

    def edit_selected(self) -> None:
        """Give the keyboard to the selection's table, or to a note's text."""
        if (part := self.canvas.current) and part.kind == "note":
            self.renaming.start(part)
        elif part and not part.to:
            self.show_editor(True)
            self.editor.focus_editor()

    def export(self) -> None:
        """Ask where to write a picture of the network, and write it."""
        name = f"{model_stem(self.document)}.svg"
        if path := dialogs.ask_save_path(self, "Export a picture", PICTURE_KINDS, name):
            self.export_to(path)

    def export_to(self, path: Path) -> None:
        """Write a picture of the network as it is now."""
        diagram = Diagram(self.document.network, self.canvas.diagram.excerpt)
        faces = Faces(self.document, before=self.canvas.faces)
        write_in_background(self, path, partial(export_picture, diagram, faces))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # An Escape that the table or a panel has no use for leads back to the canvas.
        if event.key() == Qt.Key.Key_Escape and not self.canvas.hasFocus():
            self.canvas.setFocus()
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The grid's own Escape would stop at the nearest button.
        if pressed_key(event) == Qt.Key.Key_Escape and watched is QApplication.focusWidget():
            self.canvas.setFocus()
            return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A smaller window keeps room for the canvas, and in it what was in view."""
        canvas, lost = self.canvas, event.oldSize() - event.size()
        if not event.oldSize().isValid():
            return
        size = (canvas.size() + lost).toSizeF() / canvas.zoom
        seen = QRectF(canvas.visible_rect().topLeft(), size)
        if self.side.isVisible():
            wanted = self._side_before or self.side.width()
            side = min(wanted, round(_MOST_SIDE_SHARE * self.width()))
            self._side_before = wanted if side < wanted else 0
            if side != self.side.width():
                self._whole.setSizes([self.width() - side - self._whole.handleWidth(), side])
        if max(lost.width(), lost.height()) <= 0:
            return
        if canvas.visible_rect().contains(canvas.diagram.bounds) or not canvas.diagram.shapes:
            return
        if seen.contains(canvas.diagram.bounds):
            canvas.fit(most=canvas.zoom)
        else:
            canvas.centre_on(seen.center(), canvas.zoom)

    def _pick(self, part: Part) -> None:
        if part.kind == "variable" and part.name in self.document.network.by_name:
            self.commands.cards.uncover(part.name)
        if self.canvas.diagram.excerpt:
            self._excerpt([part])
        else:
            self.canvas.show_part(part)

    def _excerpt(self, parts: list[Part]) -> None:
        canvas, network = self.canvas, self.document.network

        def show(excerpt: Excerpt) -> None:
            if network is self.document.network and excerpt.sizes:
                canvas.show_excerpt(excerpt)
                canvas.select(parts)
                self.fit()

        self._excerpting.start(
            partial(_neighbourhood, network, parts, arranging.room_on(canvas)), show
        )

    def _lay_out(self) -> None:
        self.side = Side(self.canvas, self.variables, self.inspector, self.findings)
        heights = 600 - _EDITOR_HEIGHT, _EDITOR_HEIGHT
        widths = 1200 - _SIDE_WIDTH, theme.scaled(_SIDE_WIDTH)
        self._main = split(self.stage, self.editor, sizes=heights, vertical=True)
        self._whole = split(self._main, self.side, sizes=widths)
        for splitter, key in ((self._main, "editor"), (self._whole, "side")):
            splitter.setStretchFactor(0, 1)
            splitter.setHandleWidth(theme.GAP // 2)
            self.remember(splitter, f"network-{key}")
        self.setLayout(column(self._whole))

    def _keep_choices(self) -> None:
        def select(names: list[str]) -> None:
            self.select(name for name in names if name in self.document.network.by_name)
            self._opening.stop()

        commands = self.commands
        self.keep(logarithmic=commands.logarithmic, side=commands.side)
        self.keep(
            selected=Kept(lambda: self.canvas.selected_variables, select),
            strengths=commands.strengths,
            target=Kept(
                lambda: self.influence.target, lambda name: self.influence.set_target(str(name))
            ),
            most_changed=self.variables.by_change,
            editor=commands.editor,
            inspector=self.inspector.tabs,
            query=self.inspector.query.line,
            view=Kept(self.canvas.viewpoint, self.canvas.set_viewpoint),
        )

    def _start_afresh(self) -> None:
        self.canvas.select([])
        self.highlight([])
        self._opening.stop()
        self.editor.hide()
        self.commands.editor.setChecked(False)
        self.show_neighbourhood(False)
        self._frame()

    def _frame(self) -> None:
        """Show the whole network, at no more than its own size."""
        self.canvas.fit(most=self._type_size / 100)

    def _keep_in_view(self) -> None:
        """Fit a network that came from another workspace, or that an edit took out of view."""
        canvas, before = self.canvas, self._drawn
        self._drawn = diagram = canvas.diagram
        if diagram is not before and diagram.bounds != before.bounds:
            lost = diagram.shapes and not diagram.shapes_in(canvas.visible_rect()).size
            if lost or not self.isVisible():
                self._frame()

    def _follow_selection(self) -> None:
        self.inspector.inspect(self.canvas.selected_variables)
        if not self.editor.isHidden():
            self._show_in_editor()
        elif (
            not self._editor_closed
            and len(self.canvas.selection) == 1
            and (part := self.canvas.current)
            and part.kind in ("variable", "relation")
        ):
            # The editor must not come between the two halves of a double click.
            top = self.canvas.transform().mapRect(self.canvas.rect_of(part)).top()
            covered = top > self.canvas.height() - _EDITOR_HEIGHT - 80
            self._opening.start(QApplication.doubleClickInterval() if covered else 0)

    def _open_editor_when_still(self) -> None:
        if self.canvas.gesture or QApplication.activePopupWidget():
            self._opening.start(100)
        elif (part := self.canvas.current) and not part.to and not self._editor_closed:
            self.show_editor(True)
            self._main.refresh()
            self.canvas.reveal(self.canvas.rect_of(part))

    def _show_in_editor(self) -> None:
        part = None if self.editor.isHidden() else self.canvas.current
        if part and part.kind in ("variable", "arc"):
            self.editor.show_variable(part.to or part.name)
        elif part and part.kind in ("relation", "tie"):
            self.editor.show_relation(part.name)
        elif self.editor.isHidden():
            self.editor.show_nothing()

    def _list_states(self, name: str) -> None:
        self.commands.cards.uncover(name)
        self.select([name])
        self._show_side()
        self.inspector.show_states()

    def _show_side(self) -> None:
        self.side.show()
        self.commands.side.setChecked(True)

    def _follow_type_size(self) -> None:
        before, self._type_size = self._type_size, theme.scaled(100)
        if before != self._type_size:
            self.canvas.zoom_by(self._type_size / before)
            scaled = self.side.width() * self._type_size // before
            side = scaled if self.side.isVisible() else theme.scaled(_SIDE_WIDTH)
            self._whole.setSizes([self.width() - side, side])
            if shapes := self.canvas.selected_shapes:
                self.canvas.reveal(self.canvas.diagram.rect(shapes[-1]))


def _neighbourhood(network: Network, parts: list[Part], room: Size, progress: Progress) -> Excerpt:
    """Lay out some shapes and their neighbours. There is room for every card's bars."""
    full = edits.restyle(network, network.by_name, compact=False)
    sizes = layout.node_sizes(full)
    near = layout.neighbourhood(network, {node for node in sizes if Part(*node) in parts})
    sizes = {node: size for node, size in sizes.items() if node in near}
    title = listed([part.name for part in parts])
    return Excerpt(title, layout.positions_among(full, sizes, progress, room), sizes)
