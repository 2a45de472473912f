"""The attached records, and what the findings do to them."""

from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.formatting import counted
from workbench.engine.network.variable import shape_of
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import beyond_box, take
from workbench.engine.records.wording import size_of
from workbench.gui import theme
from workbench.gui.choices import Kept, together
from workbench.gui.data.grid import Listing, RecordGrid
from workbench.gui.data.outcomes import Outcomes, outcomes_of
from workbench.gui.document import Document
from workbench.gui.jobs import LatestJob
from workbench.gui.tables.tuples_grid import tuples_text
from workbench.gui.tabs import Tabs
from workbench.gui.widgets.findings_edit import FindingsEdit
from workbench.gui.widgets.layout import button, column, row
from workbench.gui.widgets.notices import Banner
from workbench.gui.widgets.text import ElidedLabel, Label

View: TypeAlias = Literal["all", "dropped", "relabelled", "labelled"]
_VIEWS: dict[View, tuple[str, str]] = {
    "all": ("All records", "The stored records, which findings never change"),
    "dropped": ("Dropped", "The records that a finding rules out, wholly or in part"),
    "relabelled": ("Relabelled", "The records that a finding narrows, as they are afterwards"),
    "labelled": (
        "Labelled copy",
        "All that is left after the findings: what beliefs are counted from",
    ),
}
_TUPLES_SHOWN = 24


class RecordsPage(QWidget):
    """The grid, under the findings and the choice of how they are applied."""

    outcomes_changed = Signal()

    def __init__(self, document: Document, *buttons: QWidget) -> None:
        super().__init__()
        self._document, self._seed = document, 1
        self.outcomes: Outcomes | None = None
        self._job = LatestJob(self, "Labelling records")
        self._job.cancelled.connect(self._stopped)
        self._title, self._size = ElidedLabel(role="title"), Label(role="muted")
        self.notes, self.banner = Label(role="muted", wrap=True), Banner()
        self._method = QComboBox()
        self._method.addItems(["By expected values", "By coin tosses"])
        self._method.setAccessibleName("How uncertain findings are applied")
        self._method.setToolTip(
            "An uncertain finding weighs each record, or holds for each by the toss of a coin"
        )
        self._method.currentIndexChanged.connect(self.refresh)
        self._toss = button("Toss again", self._toss_again, icon="dice-multiple-outline")
        self._tabs = Tabs("Which records to show", dict(_VIEWS.values()))
        self._tabs.currentChanged.connect(self._show_listing)
        self.grid = RecordGrid("Records")
        self.grid.row_selected.connect(self._show_links)
        self._links = QPlainTextEdit()
        self._links.setReadOnly(True)
        self._links.setAccessibleName("Joint cells of the record")
        self._links.setFixedHeight(theme.scaled(68))
        self._links_hint = Label(
            "Some records tie variables together. Select one to see how.", "muted"
        )
        heading = row(column(self._title, self._size, gap=0), *buttons, stretch=(1,))
        findings = row(FindingsEdit(document), self._method, self._toss, stretch=(1,))
        for widget in (self._method, self._toss):
            findings.setAlignment(widget, Qt.AlignmentFlag.AlignTop)
        records = column(self._tabs, self.grid, gap=0)
        parts = heading, self.notes, findings, self.banner, records, self._links_hint, self._links
        self.setLayout(column(*parts, margin=theme.MARGIN))
        tosses = Kept(lambda: self._seed, self._toss_by)
        self.kept = together(seed=tosses, method=self._method, tab=self._tabs)

    def show_view(self, view: View) -> None:
        """Show all records, or those that the findings drop, relabel or leave."""
        self._tabs.setCurrentIndex(list(_VIEWS).index(view))

    def forget(self) -> None:
        """Drop the labelled copy, which an edit has outdated."""
        self._job.drop()
        self.outcomes = None
        self.outcomes_changed.emit()

    def refresh(self) -> None:
        """Show the document's records, and label them by its findings."""
        document, data = self._document, self._document.dataset
        findings = document.findings_in_force
        self.forget()
        self._title.setText(document.dataset_name)
        self._size.setText("" if data is None else size_of(data))
        self._tabs.setVisible(bool(findings))
        self._method.setEnabled(bool(findings))
        self._toss.setVisible(bool(findings) and self._method.currentIndex() == 1)
        self.banner.say("Applying the findings…" if findings else "")
        self._show_listing()
        if data is not None and findings:
            seed = self._seed if self._method.currentIndex() else None
            work = partial(outcomes_of, data, document.network.variables, findings, seed)
            self._job.start(work, self._labelled, self._refused)

    def _toss_again(self) -> None:
        self._toss_by(self._seed + 1)

    def _toss_by(self, seed: int) -> None:
        self._seed = abs(int(seed))
        self.refresh()

    def _labelled(self, outcomes: Outcomes) -> None:
        self.outcomes, labelled = outcomes, outcomes.labelled
        left = counted(labelled.data.total, "record")
        text = (
            f"The findings drop {counted(labelled.dropped, 'record')} and relabel "
            f"{counted(labelled.relabelled, 'record')}, which leaves {left}."
        )
        if labelled.unrecorded:
            text += f" Left out for a gap: {counted(labelled.unrecorded, 'record')}."
        self.banner.say(text, "info" if len(labelled.data) else "warning")
        self._show_listing()
        self.outcomes_changed.emit()

    def _refused(self, error: WorkbenchError) -> None:
        self.banner.say(str(error), "warning")

    def _stopped(self) -> None:
        self.banner.say("The findings were not applied. Change one to try again.", "warning")

    def _show_listing(self) -> None:
        listing = self._listing()
        self.grid.show_listing(listing)
        self._links.hide()
        self._links_hint.setVisible(listing is not None and bool(listing.data.joints))

    def _listing(self) -> Listing | None:
        data, outcomes = self._document.dataset, self.outcomes
        view = "all" if self._tabs.isHidden() else list(_VIEWS)[self._tabs.currentIndex()]
        if data is None or (view != "all" and not outcomes):
            return None
        if view == "all" or not outcomes:
            return Listing(data, outcomes=outcomes)
        if view == "dropped":
            return Listing(data, outcomes.dropped_rows, outcomes)
        rows = outcomes.relabelled_rows if view == "relabelled" else None
        labelled = outcomes.labelled
        return Listing(labelled.data, rows, origin=labelled.origin, before=outcomes.source)

    def _show_links(self, at: int) -> None:
        if at >= 0 and (listing := self.grid.listing) and listing.data.joints:
            lines = _links(take(listing.data, np.array([listing.record(at)])))
            self._links.setPlainText("\n".join(lines) or "This record ties no variables together.")
            self._links_hint.hide()
            self._links.show()


def _links(record: Dataset) -> list[str]:
    """Return, for each joint cell that says more than the ordinary cells, what it allows."""
    lines = []
    for joint in record.joints:
        allowed, telling = beyond_box(joint, record.columns, 1)
        if telling.any():
            cases = np.flatnonzero(allowed[:, 0])
            first = np.column_stack(np.unravel_index(cases[:_TUPLES_SHOWN], shape_of(joint.scope)))
            lines.append(tuples_text(joint.scope, first.tolist(), len(cases)))
    return lines
