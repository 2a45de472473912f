"""The menu under the right button."""

from PySide6.QtCore import QEvent, QObject, QPointF
from PySide6.QtGui import QAction, QContextMenuEvent

from workbench.gui.network.canvas.pointer import Pointer
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.network.commands import NetworkCommands
from workbench.gui.network.findings.state_menus import intervening_menu, observing_menu
from workbench.gui.widgets.tools import menu_of


class ContextMenu(QObject):
    """Offers the commands that apply to what was clicked."""

    def __init__(self, canvas: Canvas, pointer: Pointer, commands: NetworkCommands) -> None:
        super().__init__(canvas)
        self._canvas, self._pointer, self._commands = canvas, pointer, commands
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent):
            return False
        canvas = self._canvas
        canvas.set_gesture(None)
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self._commands.point = point = canvas.to_content(QPointF(event.pos()))
            part = self._pointer.part_at(point)
            if part not in canvas.selection:
                canvas.select([part] if part else [])
            canvas.cursor_row = canvas.row_at(part, point) if part == canvas.current else None
        menu = menu_of(canvas, [each for each in self._offered() if not each or each.isEnabled()])
        if canvas.current and canvas.current.kind == "variable":
            line = menu.insertSeparator(menu.actions()[0])
            for states in (observing_menu, intervening_menu):
                menu.insertMenu(line, states(canvas, menu))
        menu.exec(event.globalPos())
        menu.deleteLater()
        self._commands.point = None
        return True

    def _offered(self) -> list[QAction | None]:
        c = self._commands
        if not self._canvas.selection:
            adding = c.variable, c.note, None, c.paste, c.select_all
            return [*adding, None, c.neighbourhood, c.lay_out, c.fit]
        changing = c.table, c.rename, c.reverse, c.retract, None, c.arc, c.relation, c.align
        showing = c.neighbourhood, c.tints, *c.cards.all
        return [*changing, None, *showing, None, c.cut, c.copy, c.duplicate, c.delete]
