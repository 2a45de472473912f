"""Telling which key was pressed, and naming keys as the user's own keyboard does."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

_MODIFIERS = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+")


def pressed_key(event: QEvent) -> int | None:
    """Return the key that an event presses, if it presses one."""
    is_press = event.type() == QEvent.Type.KeyPress
    return event.key() if is_press and isinstance(event, QKeyEvent) else None


def is_enter(event: QKeyEvent) -> bool:
    """Whether a key is either of the Enter keys."""
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def in_native_keys(text: str) -> str:
    """Respell the modifiers in a sentence: on macOS, Ctrl+Shift+S becomes ⇧⌘S."""

    def native(found: re.Match[str]) -> str:
        keys = QKeySequence(f"{found[0]}A")
        return keys.toString(QKeySequence.SequenceFormat.NativeText).removesuffix("A")

    return _MODIFIERS.sub(native, text)
