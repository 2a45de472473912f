"""Menus of the current card's states, to observe one or to set one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from workbench.gui.actions import action, literal
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.network.canvas.view import Canvas
from workbench.gui.network.findings.interventions import toggle_intervention
from workbench.gui.network.findings.observing import click_state


def observing_menu(canvas: Canvas, parent: QWidget) -> QMenu:
    """Return the menu that does what a click on a state does, even for a compact card."""
    variable = canvas.document.network.by_name[canvas.selected_variables[-1]]
    observe = partial(click_state, canvas.document, variable, click="observe")
    return _states(canvas, QMenu("&Observe", parent), observe, "observed")


def intervening_menu(canvas: Canvas, parent: QWidget) -> QMenu:
    """Return the menu that sets a state, or takes that back."""
    toggle = partial(toggle_intervention, canvas.document, canvas.selected_variables[-1])
    return _states(canvas, QMenu("&Set by intervention", parent), toggle, "set")


def ask_to_intervene(canvas: Canvas) -> None:
    """Set the state that the keyboard is on, or else offer the states."""
    name, row = canvas.selected_variables[-1], canvas.cursor_row
    rows = canvas.faces.of("variable", name).rows
    if row is not None and row < len(rows):
        toggle_intervention(canvas.document, name, rows[row].state)
        return
    menu = intervening_menu(canvas, canvas)
    middle = canvas.transform().map(canvas.rect_of(Part("variable", name)).center())
    menu.exec(canvas.mapToGlobal(middle.toPoint()))
    menu.deleteLater()


def _states(canvas: Canvas, menu: QMenu, choose: Callable[[str], object], mark: str) -> QMenu:
    """List every state, also those that have no row on the card. There may be thousands."""
    name = canvas.selected_variables[-1]

    def fill() -> None:
        menu.clear()
        marks = canvas.faces.marks(name)
        for state in canvas.document.network.by_name[name].states:
            item = action(menu, literal(state[:80]), partial(choose, state), checkable=True)
            item.setChecked(marks.get(state) == mark)
            menu.addAction(item)

    menu.aboutToShow.connect(fill)
    return menu
