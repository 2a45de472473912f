"""A panel whose inputs are a sheet of sources."""

from pathlib import Path

from workbench.gui.lab.panel import Panel, T
from workbench.gui.lab.sheet_editor import SheetEditor


class SheetPanel(Panel[T]):
    """Follows its `editor`."""

    def __init__(self, title: str, example: Path, hint: str) -> None:
        super().__init__()
        self.editor = SheetEditor(title, example, hint)
        self.editor.changed.connect(self.refresh)

    @property
    def has_unsaved_work(self) -> bool:
        return self.editor.is_unsaved

    def ask_open(self) -> None:
        self.editor.ask_open()

    def load_example(self) -> None:
        self.editor.load_example()
