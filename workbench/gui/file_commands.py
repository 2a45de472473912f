"""Opening, saving and exporting, for one window."""

from pathlib import Path
from typing import TYPE_CHECKING

from workbench.gui.document import State

if TYPE_CHECKING:
    from workbench.gui.window import Window


class FileCommands:
    """What the File menu does."""

    def __init__(self, window: "Window") -> None:
        self._window, self._document = window, window.document

    def new(self) -> None:
        self._document.reset(State())
        self._window.go_to("network")

    def open(self, path: Path) -> None:
        from workbench.files.models import formats

        if path.suffix.lower() in formats.MODEL_SUFFIXES:
            self._document.reset(State(formats.load(path)), path)
            self._window.go_to("network")
        else:
            self._window.go_to("data").open_file(path)

    def ask_open(self) -> None: ...
    def save(self) -> None: ...
    def save_as(self) -> None: ...
    def export(self) -> None: ...
