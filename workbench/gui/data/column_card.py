"""The choices for one column of a table."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from PySide6.QtCore import Signal

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.binning import format_cut
from workbench.engine.network.spelling import Spellings
from workbench.files.data.choices import ColumnChoices, Gaps, ImportChoices, Kind, Several
from workbench.gui.data.answers_table import AnswersTable
from workbench.gui.keys import in_native_keys
from workbench.gui.widgets.fields import Choice, Entry
from workbench.gui.widgets.forms import named_fields
from workbench.gui.widgets.layout import Card
from workbench.gui.widgets.text import Label, capitalised

if TYPE_CHECKING:
    from workbench.files.data.columns.column import ColumnReport

Reading: TypeAlias = Kind | Literal["counts"]
_READINGS: dict[Reading, str] = {
    "states": "States",
    "numbers": "Numbers in bins",
    "counts": "Record counts",
    "left_out": "Left out",
}
_SEVERAL: dict[Several, str] = {"one_of": "One of these", "all_of": "All of these (ticked boxes)"}
GAP_READINGS: dict[Gaps, str] = {"unrecorded": "Not recorded", "unknown": "Unknown"}
_TYPING = "Type a name to rename or merge, a|b for a set, * for ignorance or ? for a gap."
_DRAGGING = in_native_keys(" Drag an answer, or press Alt+Up or Alt+Down, to order the states.")


class ColumnCard(Card):
    """`chosen` gives the table's choices after each change."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Choices for the column")
        self._name, self._choices = "", ImportChoices()
        self._rename = Entry("Name", self._set_name, "The variable's name")
        self._reading = Choice("Read as", _READINGS, self._set_reading)
        self._cuts = Entry(
            "Cut points", self._set_cuts, "Such as 30; 45. A number on a cut is in the bin above"
        )
        self._several = Choice("Several answers", _SEVERAL, lambda each: self._set(several=each))
        self._several.setToolTip("One of these is ignorance; all of these makes yes/no variables")
        self._separator = Entry(
            "Set separator",
            lambda text: self._set(separator=text or None),
            "The sign between the answers in a cell",
        )
        self._separator.setPlaceholderText("|")
        gaps: dict[str | None, str] = {None: "As in the other columns"}
        gaps.update([*GAP_READINGS.items(), ("not_applicable", "A state: not applicable")])
        self._gaps = Choice("Gaps", gaps, lambda each: self._set(gaps=each))
        self._form = named_fields(
            self._rename, self._reading, self._cuts, self._several, self._separator, self._gaps
        )
        self.problem = Label(role="error", wrap=True)
        self.answers = AnswersTable()
        self.answers.meant.connect(self._set_meaning)
        self.answers.ordered.connect(lambda order: self._set(order=order))
        self._hint = Label(role="small", wrap=True)
        self.body.addLayout(self._form)
        self.body.addWidget(self.problem)
        self.body.addWidget(self.answers, 100)
        self.body.addWidget(self._hint)
        self.body.addStretch(1)

    def show_column(self, report: "ColumnReport", choices: ImportChoices, *, matched: bool) -> None:
        """Show what was read from a column. If it is `matched`, the model orders its states."""
        self._name, self._choices = report.name, choices
        own = choices.column(report.name)
        self._rename.show_value(own.name or report.name)
        self._reading.show_value(report.kind)
        self._cuts.show_value("; ".join(map(format_cut, report.bins.cuts if report.bins else ())))
        self._several.show_value(own.several or "one_of")
        self._separator.show_value(own.separator or "")
        self._gaps.show_value(own.gaps)
        self.answers.show_answers(report, own)
        has_order = report.kind == "states" and own.several != "all_of" and not matched
        self.answers.setDragEnabled(has_order)
        self._hint.setText(_TYPING + _DRAGGING * has_order)
        is_read = report.kind in ("states", "numbers")
        self._form.setRowVisible(self._cuts, report.kind == "numbers")
        self._form.setRowVisible(self._several, report.kind == "states")
        self._form.setRowVisible(self._separator, report.kind == "states")
        self._form.setRowVisible(self._gaps, is_read)
        self.answers.setVisible(is_read)
        self._hint.setVisible(is_read)
        self._complain("")

    def commit(self) -> None:
        """Hand over whatever is half typed."""
        for entry in (self._rename, self._cuts, self._separator):
            entry.commit()

    @property
    def _own(self) -> ColumnChoices:
        return self._choices.column(self._name)

    def _set(self, **changes: Any) -> None:
        self._choices = self._choices.with_column(self._name, replace(self._own, **changes))
        self.chosen.emit(self._choices)

    def _set_name(self, text: str) -> None:
        self._set(name=None if text in ("", self._name) else text)

    def _set_reading(self, reading: Reading) -> None:
        others = None if self._choices.count == self._name else self._choices.count
        self._choices = replace(self._choices, count=self._name if reading == "counts" else others)
        states = None if reading == "numbers" else self._own.states
        self._set(kind=None if reading == "counts" else reading, states=states)

    def _set_cuts(self, text: str) -> None:
        from workbench.files.data.numbers import read_cuts

        try:
            self._set(kind="numbers", cuts=read_cuts(text) if text else None, states=None)
        except WorkbenchError as error:
            self._complain(error.what)

    def _set_meaning(self, answer: str, states: tuple[str, ...] | None) -> None:
        earlier = Spellings(self._own.answers).find(answer)
        answers = {text: each for text, each in self._own.answers.items() if text != earlier}
        self._set(answers=answers if states is None else {**answers, answer: states})

    def _complain(self, text: str) -> None:
        self.problem.setText(capitalised(text))
        self.problem.setVisible(bool(text))
