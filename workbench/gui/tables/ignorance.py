"""The dialog that discounts tables."""

from collections.abc import Collection

from PySide6.QtWidgets import QWidget

from workbench.engine.errors import ModelError
from workbench.engine.network import edits
from workbench.gui.document import Document
from workbench.gui.tables.mass_field import MassField
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.text import Label
from workbench.gui.widgets.ticks import TickList

_TEXT = (
    "Say how far the numbers can be trusted. This share of every mass in the ticked tables "
    "becomes unknown, so each probability widens into an interval from belief to plausibility."
)


def ask_to_add_ignorance(document: Document, selected: Collection[str], parent: QWidget) -> None:
    """Ask for a rate, and discount the tables of the selected variables or of all."""
    names = [each.name for each in document.network.variables]
    tables = TickList("Tables", names, set(selected or names))
    rate, example = MassField("Rate", "10%"), Label("", "muted")

    def illustrate() -> None:
        try:
            share = rate.value()
        except ModelError:
            share = -1
        lower = 0.8 * (1 - share)
        text = f"A probability of 0.8 becomes [{lower:.4g}, {lower + share:.4g}]."
        example.setText(text if 0 <= share <= 1 else "")

    def apply() -> None:
        share, ticked = rate.value(), tables.ticked()
        if not ticked:
            raise ModelError("Tables", "none is ticked")
        document.edit("Add ignorance", lambda network: edits.add_ignorance(network, share, ticked))

    rate.textChanged.connect(illustrate)
    illustrate()
    dialog = FormDialog(parent, "Add ignorance", _TEXT, "Add ignorance", apply)
    dialog.ask(rate, form(("Rate", rate), ("", example), ("Tables", tables)))
