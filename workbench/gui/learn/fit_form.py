"""The options of the Fit tables page."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from workbench.engine.formatting import listed
from workbench.engine.network.fit_options import FitOptions, Sets
from workbench.engine.network.network import Network
from workbench.engine.records.spelling import match_names
from workbench.gui.choices import together
from workbench.gui.learn.fields import caution_field, prior_field, tables_choice
from workbench.gui.widgets.fields import Choice, narrow
from workbench.gui.widgets.forms import named_fields
from workbench.gui.widgets.layout import row

_SETS: dict[Sets, str] = {"belief": "Get mass", "coarse": "Hide one state"}


class FitRequest(NamedTuple):
    """How to fit."""

    options: FitOptions
    update: bool


class FitForm(QWidget):
    """One line of options, which start as those that the model was fitted with."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._followed: FitOptions | None = None
        self.absent: tuple[str, ...] = ()
        self.prior, self.caution, self.tables = prior_field(), caution_field(), tables_choice()
        tip = "A cell such as a|b gets mass as a set, or hides one true state, which EM estimates"
        self.sets = narrow(Choice("Sets", _SETS, tip=tip))
        self.adding = QCheckBox("Update")
        self.adding.setToolTip("Add these records to those behind the model's rows")
        self.hiding = QCheckBox("Hidden variables")
        self.aiming = QCheckBox("For the target")
        fields = (self.prior, self.caution, self.tables, self.sets)
        self.setLayout(row(*map(named_fields, fields), self.aiming, self.adding, self.hiding, None))
        for number in (self.prior, self.caution):
            number.valueChanged.connect(self.changed)
        for choice in (self.tables, self.sets):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            choice.currentIndexChanged.connect(self.changed)
        for box in (self.aiming, self.adding, self.hiding):
            box.toggled.connect(self.changed)
        self.kept = together(
            prior=self.prior,
            caution=self.caution,
            tables=self.tables,
            sets=self.sets,
            update=self.adding,
            hidden=self.hiding,
        )

    def follow(self, model: Network, columns: Collection[str]) -> None:
        """Show a model's own options when they change, and offer to hide what has no column."""
        recorded = set(match_names(columns, model.by_name).values())
        self.absent = tuple(name for name in model.by_name if name not in recorded)
        self.hiding.setVisible(bool(self.absent))
        self.hiding.setToolTip(
            f"Take these as never recorded, and estimate them by EM: {listed(self.absent)}"
        )
        if (options := model.fit_options) != self._followed:
            self._followed = options
            with QSignalBlocker(self):
                self.prior.setValue(options.prior)
                self.caution.setValue(options.caution)
                self.tables.show_value(options.tables)
                self.sets.show_value(options.sets)
                self.aiming.setChecked(options.target is not None)
            self.aiming.setToolTip(f"Weight the tables to predict {options.target}")
        self.aiming.setVisible(options.target is not None)

    def request(self) -> FitRequest:
        """Return what the form asks for."""
        hidden = self.absent if self.hiding.isChecked() else ()
        numbers = self.prior.value(), self.caution.value()
        target = self._followed.target if self._followed and self.aiming.isChecked() else None
        options = FitOptions(*numbers, self.tables.value, self.sets.value, hidden, target)
        return FitRequest(options, self.adding.isChecked())
