"""Working the Data workspace's fields by keys."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driving import settle


def type_into(field, text):
    """Replace a field's text, and press Enter."""
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)
    settle()


def pick(box, title):
    """Step through a drop-down list to an entry."""
    steps = box.findText(title) - box.currentIndex()
    assert box.findText(title) >= 0
    box.setFocus()
    for _ in range(abs(steps)):
        QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
    settle()
