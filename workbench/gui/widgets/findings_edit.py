"""A line in which to type the document's findings."""

from PySide6.QtCore import QEvent, QKeyCombination, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.findings import AnyFinding, parse_finding
from workbench.gui import theme
from workbench.gui.actions import literal
from workbench.gui.document import Document
from workbench.gui.icons import icon
from workbench.gui.widgets.layout import column, row
from workbench.gui.widgets.text import Label, plain_tip, restyle
from workbench.gui.widgets.tools import toolbar

_MOST_CHIPS = 12
_EXPORT = QKeyCombination(Qt.KeyboardModifier.ControlModifier, Qt.Key.Key_E)


class _Line(QLineEdit):
    def event(self, event: QEvent) -> bool:
        # On Linux a line would take Ctrl+E, which exports, for End. This one often has the focus.
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and event.keyCombination() == _EXPORT:
            return False
        return super().event(event)


class FindingsEdit(QWidget):
    """Enter adds the typed finding. With `chips`, those in force show, and a click retracts."""

    def __init__(self, document: Document, *, chips: bool = True) -> None:
        super().__init__()
        self._document = document
        self.line = _Line()
        self.line.setAccessibleName("Add a finding")
        self.line.setToolTip("Grass=wet|damp, Grass!=dry, Grass=wet@0.7 or a rule, then Enter")
        self.line.addAction(icon("eye-outline"), QLineEdit.ActionPosition.LeadingPosition)
        self.line.setMinimumWidth(160)
        self._offers = QStringListModel(self)
        completer = QCompleter(self._offers, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.line.setCompleter(completer)
        self.problem = Label(role="error", wrap=True)
        self.problem.hide()
        self._chips = toolbar("Findings in force")
        self._chips.hide()
        self.setLayout(column(row(self.line, self._chips), self.problem, gap=4))
        self.line.returnPressed.connect(self._add)
        self.line.textEdited.connect(self._offer)
        document.changed.connect(self._show_example)
        self._show_example()
        if chips:
            document.findings_changed.connect(self._show_chips)
            self._show_chips()

    def _show_example(self) -> None:
        first = next(iter(self._document.variables.values()), None)
        example = f", such as {first.name}={first.states[0]}" if first else ""
        self.line.setPlaceholderText(f"Add a finding{example}")

    def _offer(self, typed: str) -> None:
        self._complain("")
        head = typed.partition("=")[0].strip().casefold()
        named = [v for n, v in self._document.variables.items() if n.casefold().startswith(head)]
        self._offers.setStringList([f"{v.name}={s}" for v in named[:30] for s in v.states[:100]])

    def _add(self) -> None:
        if not (text := self.line.text().strip()):
            return
        try:
            finding = parse_finding(text, self._document.variables)
        except WorkbenchError as error:
            self._complain(str(error))
            return
        self.line.clear()
        self._offers.setStringList([])
        self._document.set_findings("Add finding", [*self._document.findings, finding])

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        restyle(self.line, "invalid", bool(text))

    def _show_chips(self) -> None:
        for old in self._chips.actions():
            self._chips.removeAction(old)
            old.deleteLater()
        findings = self._document.findings_in_force
        self._chips.setVisible(bool(findings))
        for finding in findings[:_MOST_CHIPS]:
            self._add_chip(finding)
        if rest := findings[_MOST_CHIPS:]:
            more = self._chips.addAction(f"and {len(rest):,} more")
            more.setToolTip(plain_tip("\n".join(map(str, rest))))
            more.setEnabled(False)

    def _add_chip(self, finding: AnyFinding) -> None:
        kept = [each for each in self._document.findings if each is not finding]
        short = self.fontMetrics().elidedText(
            str(finding), Qt.TextElideMode.ElideMiddle, theme.scaled(150)
        )
        chip = self._chips.addAction(f"{literal(short)}  ×")
        chip.setIconText(chip.text())
        chip.setToolTip(plain_tip(f"Retract {finding}"))
        chip.triggered.connect(lambda: self._document.set_findings("Retract finding", kept))
        button = self._chips.widgetForAction(chip)
        button.setObjectName("chip")
        button.setAccessibleName(f"Retract {finding}")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
