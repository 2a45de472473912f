"""Which records the model is tested on, and at what level."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from workbench.engine.formatting import percent
from workbench.engine.validation.verdicts import ALPHA
from workbench.gui.widgets.layout import row

_ALL, _REFIT, _RELEARN = range(3)
_LEVELS = (0.1, ALPHA, 0.01, 0.001)


class SettingsBar(QWidget):
    """All records or a held-out share, and the significance level."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.records = QComboBox()
        self.records.addItems(["All records", "Hold out, refit tables", "Hold out, relearn arcs"])
        self.records.setAccessibleName("Records to test on")
        self.records.setToolTip(
            "A model that was learned from these records is validated by holding some out, "
            "and fitting a copy of it again on the rest"
        )
        self.held = QSpinBox(minimum=5, maximum=95, value=30, singleStep=5, suffix="%")
        self.held.setKeyboardTracking(False)
        self.held.setAccessibleName("Share held out")
        self.held.setToolTip("The share of the records that is held out")
        self.level = QComboBox()
        self.level.addItems([f"{percent(each)} level" for each in _LEVELS])
        self.level.setCurrentIndex(_LEVELS.index(ALPHA))
        self.level.setAccessibleName("Significance level")
        self.level.setToolTip("How often a true model may be rejected by chance")
        self.setLayout(row(self.records, self.held, self.level))
        self.held.hide()
        self.records.currentIndexChanged.connect(self._choose_records)
        self.held.valueChanged.connect(self.changed)
        self.level.currentIndexChanged.connect(self.changed)

    @property
    def share(self) -> float:
        """The share of the records to hold out, which is 0 for none."""
        return 0.0 if self.records.currentIndex() == _ALL else self.held.value() / 100

    @property
    def relearn(self) -> bool:
        """Whether the arcs are to be learned again too."""
        return self.records.currentIndex() == _RELEARN

    @property
    def alpha(self) -> float:
        """The significance level."""
        return _LEVELS[self.level.currentIndex()]

    def hold_out(self) -> None:
        """Test on held-out records."""
        self.records.setCurrentIndex(_REFIT)

    def use_all(self) -> None:
        """Test the model as it is, on all the records."""
        self.records.setCurrentIndex(_ALL)

    def _choose_records(self) -> None:
        self.held.setVisible(bool(self.share))
        self.changed.emit()
