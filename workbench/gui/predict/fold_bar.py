"""The choices of a cross-validation: which models, and how many folds."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from workbench.engine.network.network import Network
from workbench.engine.prediction.folds import DEFAULT_FOLDS, RECIPES, Candidate
from workbench.files.models.formats import MODEL_SUFFIXES, load
from workbench.gui import dialogs
from workbench.gui.actions import literal
from workbench.gui.choices import Kept, together
from workbench.gui.jobs import LatestJob
from workbench.gui.widgets.layout import button, row
from workbench.gui.widgets.text import plain_tip

THIS_MODEL = "This model"
_TIPS = {
    "learned": "Learn arcs and tables in each fold, so as to predict the target",
    "general": "Learn arcs and tables in each fold, so as to describe all the variables",
    "tree": "Learn a tree in each fold",
    "naive-bayes": "The target is the only parent of every other variable",
}


class FoldBar(QWidget):
    """A tick for each model, which others can join from files."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.seed, self._network = 0, Network()
        self.own = self._tick(THIS_MODEL, "Keep its arcs, and fit its tables in each fold", on=True)
        self.recipes = {
            name: self._tick(RECIPES[name], tip, on=name in ("learned", "naive-bayes"))
            for name, tip in _TIPS.items()
        }
        self._files: dict[str, tuple[QCheckBox, Network]] = {}
        self._opening = LatestJob(self, "Opening the model")
        self.folds = QSpinBox(minimum=2, maximum=1000, value=DEFAULT_FOLDS, suffix=" folds")
        self.folds.setKeyboardTracking(False)
        self.folds.setAccessibleName("Folds")
        self.folds.valueChanged.connect(self.changed)
        self._ticks = row(self.own, *self.recipes.values())
        adding = button("Add…", self._ask_model, tip="Set a saved model's arcs beside these")
        again = button("Shuffle", self._shuffle, icon="shuffle-variant", tip="Deal other folds")
        self.setLayout(row(self._ticks, adding, None, self.folds, again))
        seed = Kept(lambda: self.seed, self._deal)
        self.kept = together(seed=seed, folds=self.folds, own=self.own, **self.recipes)

    def offer(self, network: Network, *, has_target: bool) -> None:
        """Take the document's model, and switch off the models that cannot be had."""
        self._network = network
        self.own.setEnabled(bool(network.variables) and not network.relations)
        for name in ("learned", "naive-bayes"):
            self.recipes[name].setEnabled(has_target)

    def candidates(self) -> dict[str, Candidate]:
        """Return the ticked models."""
        offered: dict[str, tuple[QCheckBox, Candidate]] = {THIS_MODEL: (self.own, self._network)}
        offered |= {RECIPES[name]: (tick, name) for name, tick in self.recipes.items()}
        offered |= self._files
        return {
            n: each for n, (tick, each) in offered.items() if tick.isChecked() and tick.isEnabled()
        }

    def add_model(self, path: Path) -> None:
        """Open a model, and tick it."""

        def add(network: Network) -> None:
            if path.name in self._files:
                self._files[path.name][0].deleteLater()
            tick = self._tick(literal(path.name), plain_tip(str(path)), on=True)
            self._files[path.name] = tick, network
            self._ticks.addWidget(tick)
            self.changed.emit()

        self._opening.start(lambda _: load(path), add)

    def _tick(self, text: str, tip: str, *, on: bool) -> QCheckBox:
        tick = QCheckBox(text)
        tick.setChecked(on)
        tick.setToolTip(tip)
        tick.toggled.connect(self.changed)
        return tick

    def _ask_model(self) -> None:
        if path := dialogs.ask_open_path(self, "Add a model", {"Models": list(MODEL_SUFFIXES)}):
            self.add_model(path)

    def _shuffle(self) -> None:
        self._deal(self.seed + 1)

    def _deal(self, seed: int) -> None:
        self.seed = abs(int(seed))
        self.changed.emit()
