"""Controls that the three tabs share."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDoubleSpinBox

from workbench.engine.learning.settings import TestName
from workbench.engine.network.fit_options import DEFAULT_PRIOR, Tables
from workbench.gui.widgets.fields import Choice, narrow

SETTINGS_WIDTH = 290


def by_title(names: Sequence[str]) -> dict[str, str]:
    """Return names as the options of a `Choice`."""
    return {name: name for name in names}


def test_choice() -> Choice[TestName]:
    """Return the choice of independence test."""
    options: dict[TestName, str] = {"calibrated": "Calibrated", "klopotek": "Kłopotek's χ²"}
    tip = "The calibrated test keeps its significance level. The other is the paper's own"
    return narrow(Choice("Test", options, tip=tip))


def tables_choice() -> Choice[Tables]:
    """Return the choice of the kind of table below an imprecise parent."""
    options: dict[Tables, str] = {"by_answer": "By answer", "by_set": "By set (Kłopotek)"}
    tip = "Tables by answer always give a proper belief function. The others are the paper's own"
    return narrow(Choice("Tables", options, tip=tip))


def prior_field() -> QDoubleSpinBox:
    """Return the field for the records that are added to each row."""
    field = QDoubleSpinBox(maximum=100_000, decimals=2, singleStep=1, value=DEFAULT_PRIOR)
    field.setSpecialValueText("None")
    field.setAccessibleName("Prior")
    field.setToolTip(
        "Records added to each row, so that every state stays possible. None gives raw counts"
    )
    return field


def caution_field() -> QDoubleSpinBox:
    """Return the field for the caution s."""
    field = QDoubleSpinBox(maximum=1000, decimals=1, singleStep=1)
    field.setSpecialValueText("None: trust thin data")
    field.setSuffix(" unknown per row")
    field.setAccessibleName("Caution")
    field.setToolTip(
        "A caution of s leaves s/(n+s) of a row that rests on n records unknown, "
        "so that thin data give wide intervals. Try 1 or 2"
    )
    return field
