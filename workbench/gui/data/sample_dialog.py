"""Asking how to draw a sample from the model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from workbench.engine.formatting import counted
from workbench.gui import theme
from workbench.gui.document import Document
from workbench.gui.widgets.fields import Choice
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.forms import FormDialog, form
from workbench.gui.widgets.text import Label

if TYPE_CHECKING:
    from workbench.engine.inference.samples import SamplerName

_MOST_RECORDS = 50_000_000
_SAMPLERS: dict["SamplerName", tuple[str, str]] = {
    "exact": ("Exact", "Draws each record straight from the joint belief function."),
    "rejection": (
        "Rejection",
        "Kłopotek's sampler: draws a focal set from every table, intersects them, "
        "and rejects the records that come out empty.",
    ),
    "signed_marks": (
        "Signed marks",
        "Kłopotek's sampler for negative masses. It returns fewer records than asked for, "
        "and is biased on larger networks: it is here for teaching.",
    ),
}


@dataclass(frozen=True, slots=True)
class SampleRequest:
    """What the user asked for."""

    records: int = 5000
    seed: int = 1
    sampler: "SamplerName" = "exact"
    under_findings: bool = False


class SampleDialog(FormDialog):
    """Opens on the `last` request, and hands the new one to `draw`."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        last: SampleRequest,
        draw: Callable[[SampleRequest], object],
    ) -> None:
        text = "The records take the place of any that are attached."
        super().__init__(parent, "Sample the model", text, "Draw", lambda: draw(self._request()))
        self._document = document
        self._records = QSpinBox(
            minimum=1, maximum=_MOST_RECORDS, value=last.records, singleStep=1000
        )
        self._records.setGroupSeparatorShown(True)
        self._seed = QSpinBox(maximum=2**31 - 1, value=last.seed)
        self._seed.setToolTip("The same seed gives the same records")
        titles = {name: title for name, (title, _) in _SAMPLERS.items()}
        self._sampler = Choice("Sampler", titles, self._describe)
        self._sampler.show_value(last.sampler)
        self._about = Label(role="small", wrap=True)
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._about.setMinimumHeight(theme.scaled(46))
        self._under = QCheckBox()
        self._under.setAccessibleName("Draw under the findings")
        self._findings = FindingsEdit(document)
        self._describe(last.sampler)
        self._show_findings(ticked=last.under_findings)
        document.findings_changed.connect(self._show_findings)
        self.setMinimumWidth(theme.scaled(540))
        fields = form(
            ("Records", self._records),
            ("Seed", self._seed),
            ("Sampler", self._sampler),
            ("", self._about),
            ("Findings", self._under),
            ("", self._findings),
        )
        self.ask(self._records, fields)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # In the findings line, Enter adds a finding and does not start the draw.
        if event.key() == Qt.Key.Key_Escape or not self._findings.line.hasFocus():
            super().keyPressEvent(event)

    def accept(self) -> None:
        line = self._findings.line
        line.returnPressed.emit()
        if not line.text().strip():
            super().accept()

    def _request(self) -> SampleRequest:
        numbers = self._records.value(), self._seed.value()
        return SampleRequest(*numbers, self._sampler.value, self._under.isChecked())

    def _describe(self, sampler: "SamplerName") -> None:
        self._about.setText(_SAMPLERS[sampler][1])

    def _show_findings(self, *, ticked: bool = True) -> None:
        heard = len(self._document.findings_in_force)
        findings = f"the {counted(heard, 'finding')} in force" if heard else "findings"
        self._under.setText(f"Draw under {findings}")
        self._under.setEnabled(bool(heard))
        self._under.setChecked(ticked and bool(heard))
