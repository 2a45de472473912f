"""The Network workspace's commands, menus and toolbar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QAction, QKeySequence

from workbench.engine.network.findings import AnyFinding, Finding
from workbench.gui.actions import action
from workbench.gui.network.canvas import arranging
from workbench.gui.network.canvas.clipboard import Clipboard
from workbench.gui.network.canvas.editing import link_between
from workbench.gui.network.canvas.gestures import Linking
from workbench.gui.network.card_commands import CardCommands
from workbench.gui.network.findings.observing import retracted
from workbench.gui.network.findings.state_menus import ask_to_intervene
from workbench.gui.tables.ignorance import ask_to_add_ignorance, ask_to_widen
from workbench.gui.widgets.tools import menu_of
from workbench.gui.widgets.zoom_view import ZOOM_STEP

if TYPE_CHECKING:
    from workbench.gui.network.workspace import NetworkWorkspace

_ALIGNMENTS: tuple[tuple[str, arranging.Axis, int, str], ...] = (
    ("&Left edges", 0, -1, "align-horizontal-left"),
    ("&Centres", 0, 0, "align-horizontal-center"),
    ("&Right edges", 0, 1, "align-horizontal-right"),
    ("&Tops", 1, -1, "align-vertical-top"),
    ("&Middles", 1, 0, "align-vertical-center"),
    ("&Bottoms", 1, 1, "align-vertical-bottom"),
)
# Chosen from a menu while the table has the focus, these act on its cells.
_CELL_KEYS = "Ctrl+X", "Ctrl+C", "Ctrl+V", "Ctrl+A", "Del"


class NetworkCommands(QObject):
    """Plain keys, and those that text fields also use, work only while the canvas has the focus."""

    def __init__(self, workspace: "NetworkWorkspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._canvas, self._editing = workspace.canvas, workspace.editing
        self._conditions: dict[QAction, Callable[[], object]] = {}
        # Where the context menu was opened, while it is open.
        self.point: QPointF | None = None
        self._add_drawing()
        self._add_editing()
        self._add_arranging()
        self.cards = CardCommands(workspace, self._make)
        self._add_viewing()
        self._fill_menus()
        self._canvas.selection_changed.connect(self._enable)
        workspace.document.changed.connect(self._enable)
        self._enable()

    def _make(
        self,
        text: str,
        run: Callable[[], object],
        keys: str = "",
        icon: str = "",
        *,
        when: Callable[[], object] | None = None,
        tip: str = "",
        anywhere: bool = False,
        checkable: bool = False,
    ) -> QAction:
        def on_canvas() -> None:
            if keys in _CELL_KEYS and self._workspace.editor.take_keys(keys):
                return
            self._workspace.renaming.finish()
            self._canvas.setFocus()
            run()

        made = action(self, text, on_canvas, icon=icon, shortcut=keys, tip=tip, checkable=checkable)
        made.setShortcutVisibleInContextMenu(True)
        if not anywhere:
            made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._canvas.addAction(made)
        if when:
            self._conditions[made] = when
        return made

    def _add_drawing(self) -> None:
        make, workspace, canvas = self._make, self._workspace, self._canvas
        document = canvas.document
        self.variable = make(
            "Add &variable",
            lambda: workspace.pointer.add_variable(self.point),
            "V",
            "card-plus-outline",
        )
        self.arc = make(
            "Add &arc",
            self._add_arc,
            "A",
            "arrow-top-right",
            when=lambda: len(canvas.diagram.shapes) > 1,
            tip="Add an arc: click the parent, then the child",
        )
        self.relation = make(
            "Add &relation",
            self._add_relation,
            "R",
            "hexagon-outline",
            when=lambda: document.network.variables,
            tip="Add a relation among the selected variables",
        )
        self.note = make(
            "Add &note",
            lambda: workspace.renaming.start(self._editing.add_note(self.point)),
            "N",
            "note-text-outline",
        )
        for each in (self.variable, self.arc, self.relation, self.note):
            each.setIconText(each.iconText().removeprefix("Add ").title())
            each.setPriority(QAction.Priority.NormalPriority)
        self.table = make(
            "Edit &table", workspace.edit_selected, when=lambda: self._is("variable", "relation")
        )
        self.reverse = make("Re&verse arc", self._editing.reverse, when=lambda: self._is("arc"))
        self.ignorance = make(
            "Add &ignorance…",
            lambda: ask_to_add_ignorance(document, canvas.selected_variables, workspace),
            when=lambda: document.network.tables,
        )
        self.widen = make(
            "&Widen chances…",
            lambda: ask_to_widen(document, canvas.selected_variables, workspace),
            when=lambda: document.network.tables,
        )

        def others() -> tuple[tuple[AnyFinding, ...], tuple[Finding, ...]]:
            names = canvas.covered_variables
            settings = tuple(each for each in document.interventions if each.variable not in names)
            return retracted(document.findings, names), settings

        def retract() -> None:
            findings, settings = others()
            document.set_findings("Retract findings", findings, interventions=settings)

        self.retract = make(
            "Retract &findings",
            retract,
            "0",
            when=lambda: others() != (document.findings, document.interventions),
        )
        self.intervene = make(
            "Interv&ene…",
            partial(ask_to_intervene, canvas),
            "I",
            when=lambda: self._is("variable"),
            tip="Set the variable to a state from outside, cutting it off from its causes",
        )
        self.query = make(
            "Ask a &query", workspace.inspector.query.line.setFocus, "Ctrl+K", anywhere=True
        )
        self.explain = make(
            "E&xplain a belief or the conflict",
            lambda: workspace.shell.go_to("analysis", "explain"),
            when=lambda: document.network.variables,
        )

    def _add_editing(self) -> None:
        make, workspace, canvas = self._make, self._workspace, self._canvas
        clipboard = Clipboard(self._editing)

        def has_shapes() -> bool:
            return bool(canvas.selected_shapes)

        self.cut = make("Cu&t", clipboard.cut, "Ctrl+X", when=has_shapes)
        self.copy = make("&Copy", clipboard.copy, "Ctrl+C", when=has_shapes)
        self.paste = make("&Paste", lambda: clipboard.paste(self.point), "Ctrl+V")
        self.duplicate = make("D&uplicate", clipboard.duplicate, "Ctrl+D", when=has_shapes)
        self.delete = make("&Delete", self._editing.delete, "Del", when=lambda: canvas.selection)
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.rename = make(
            "Re&name",
            lambda: workspace.renaming.start(canvas.current, canvas.cursor_row),
            "F2",
            when=lambda: self._is("variable", "relation", "group", "note"),
        )
        self.select_all = make(
            "Select &all", lambda: canvas.select(canvas.diagram.shapes), "Ctrl+A"
        )
        link = make(
            "Select next &link", workspace.keys.next_link, "L", when=lambda: canvas.selection
        )
        self.find_part = make("&Find…", workspace.find_variable, "Ctrl+F", "magnify", anywhere=True)
        workspace.add_to_menu(
            "edit", [self.cut, self.copy, self.paste, self.duplicate, self.delete]
        )
        workspace.add_to_menu(
            "edit", [None, self.rename, None, self.select_all, link, self.find_part]
        )
        picture = make(
            "&Picture of the network…", workspace.export, when=lambda: canvas.diagram.shapes
        )
        workspace.add_to_menu("export", [picture])

    def _add_arranging(self) -> None:
        make, editing, canvas = self._make, self._editing, self._canvas
        self.lay_out = make(
            "&Lay out automatically",
            partial(arranging.lay_out, editing, self._workspace.fit),
            "Ctrl+L",
            "sitemap-outline",
            when=lambda: canvas.document.network.variables,
            anywhere=True,
        )
        aligning = [
            make(text, partial(arranging.align, editing, axis, side), icon=icon)
            for text, axis, side, icon in _ALIGNMENTS
        ]
        across = make(
            "Space &across",
            partial(arranging.distribute, editing, 0),
            icon="distribute-horizontal-center",
        )
        down = make(
            "Space &down",
            partial(arranging.distribute, editing, 1),
            icon="distribute-vertical-center",
        )
        menu = menu_of(self._workspace, [*aligning, None, across, down])
        menu.setTitle("Ali&gn")
        self.align = menu.menuAction()
        for each in (self.align, *aligning, across, down):
            self._conditions[each] = lambda: len(canvas.selected_shapes) > 1

    def _add_viewing(self) -> None:
        make, workspace, canvas = partial(self._make, anywhere=True), self._workspace, self._canvas
        self.zoom_in = make(
            "Zoom &in", lambda: canvas.zoom_by(ZOOM_STEP), "Ctrl++", "magnify-plus-outline"
        )
        self.zoom_in.setShortcuts([QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")])
        self.zoom_out = make(
            "Zoom &out", lambda: canvas.zoom_by(1 / ZOOM_STEP), "Ctrl+-", "magnify-minus-outline"
        )
        self.fit = make("&Fit to window", workspace.fit, "Ctrl+0", "fit-to-screen-outline")
        actual = make("&Actual size", lambda: canvas.zoom_by(1 / canvas.zoom), "Ctrl+9")
        switch = partial(make, checkable=True)
        self.neighbourhood: QAction = switch(
            "&Neighbourhood only",
            lambda: workspace.show_neighbourhood(self.neighbourhood.isChecked()),
            "H",
            "image-filter-center-focus",
            when=lambda: canvas.diagram.excerpt or self._is("variable", "relation", "group"),
            tip="Show only the selection, its parents and children, and their other parents",
            anywhere=False,
        )
        canvas.excerpt_changed.connect(self._enable)
        self.logarithmic: QAction = switch(
            "L&ogarithmic bars",
            lambda: canvas.set_look(
                canvas.faces.look._replace(logarithmic=self.logarithmic.isChecked())
            ),
            "Ctrl+Shift+G",
            "math-log",
            tip="Scale the bars by powers of ten, to see rare events",
        )
        influence = workspace.influence
        self.strengths: QAction = switch(
            "Arc &strengths",
            lambda: influence.show_strengths(self.strengths.isChecked()),
            "Ctrl+Shift+T",
            "format-line-weight",
            tip="Draw arcs as thick as they are strong",
        )
        self.tints: QAction = switch(
            "What &matters to the selection",
            lambda: influence.set_target(
                canvas.selected_variables[-1] if self.tints.isChecked() else ""
            ),
            "Ctrl+Shift+H",
            "target",
            when=lambda: influence.target or canvas.selected_variables,
            tip="Tint the cards by how much they would tell about the selected variable",
        )
        influence.changed.connect(self._enable)
        self.editor: QAction = switch(
            "&Table editor",
            lambda: workspace.show_editor(self.editor.isChecked()),
            "Ctrl+T",
            "dock-bottom",
        )
        self.side: QAction = switch(
            "Side &panels",
            lambda: workspace.side.setVisible(self.side.isChecked()),
            "Ctrl+B",
        )
        self.side.setChecked(True)
        workspace.add_to_menu("view", [self.zoom_in, self.zoom_out, actual, self.fit, None])
        workspace.add_to_menu(
            "view", [self.cards.compact_all, self.neighbourhood, self.logarithmic]
        )
        workspace.add_to_menu("view", [self.strengths, self.tints, None, self.editor, self.side])

    def _fill_menus(self) -> None:
        workspace, findings = self._workspace, self._workspace.findings
        workspace.add_to_menu("own", [self.variable, self.arc, self.relation, self.note, None])
        workspace.add_to_menu("own", [self.table, self.reverse, self.ignorance, self.widen, None])
        workspace.add_to_menu(
            "own", [self.lay_out, self.align, *self.cards.all, None, findings.add_source]
        )
        workspace.add_to_menu(
            "own", [self.intervene, self.retract, findings.clear, findings.scenarios.save, None]
        )
        workspace.add_to_menu("own", [self.query, self.explain])
        workspace.add_to_toolbar([self.variable, self.arc, self.relation, self.note, None])
        workspace.add_to_toolbar([self.lay_out, self.cards.compact_all, self.editor, None])
        workspace.add_to_toolbar([self.neighbourhood, self.strengths, self.tints, None])
        workspace.add_to_toolbar([self.zoom_out, self.zoom_in, self.fit, self.find_part])

    def _is(self, *kinds: str) -> bool:
        return self._canvas.current is not None and self._canvas.current.kind in kinds

    def _enable(self) -> None:
        for command, condition in self._conditions.items():
            command.setEnabled(bool(condition()))
        self.neighbourhood.setChecked(self._canvas.diagram.excerpt is not None)
        self.tints.setChecked(bool(self._workspace.influence.target))
        self.cards.colour.setEnabled(self._is("variable", "relation", "group"))

    def _add_arc(self) -> None:
        """Link the selection to its last member, or else start an arc from its only one."""
        canvas, last = self._canvas, self._canvas.current
        if links := [link for part in canvas.selection if (link := link_between(part, last))]:
            self._editing.link(links)
            return
        source = last if self._is("variable", "relation") else None
        canvas.set_gesture(Linking(self._editing, source, None))
        canvas.setCursor(Qt.CursorShape.CrossCursor)
        whom = f"the child of {source.name}" if source else "the parent, then the child"
        self._workspace.stage.say(f"Click {whom}, or use the arrow keys and Enter.", "info")

    def _add_relation(self) -> None:
        if scope := self._canvas.selected_variables:
            self._workspace.renaming.start(self._editing.add_relation(scope))
        else:
            self._workspace.stage.say("First select the variables that it relates.", "info")
