"""Copying and pasting a grid's cells. A large block is worked on off the window's thread."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QLocale
from PySide6.QtGui import QGuiApplication

from workbench.engine.network.edits.table_draft import Sheet
from workbench.engine.progress import Progress, silent
from workbench.gui.copying import CopyingJob
from workbench.gui.jobs import LatestJob
from workbench.gui.tables import blocks
from workbench.gui.tables.grid import SheetGrid
from workbench.gui.tables.page import Commit, Page
from workbench.gui.tables.pasting import Area, pasted
from workbench.gui.widgets.forms import sentence

T = TypeVar("T")
_CELLS_AT_ONCE = 10_000


class CellClipboard:
    """Moves blocks between a grid and the clipboard."""

    def __init__(self, page: Page, grid: SheetGrid, commit: Commit) -> None:
        self._page, self._grid, self._commit = page, grid, commit
        self._copying, self._pasting = CopyingJob(page), LatestJob(page, "Pasting")

    def copy(self, *, everything: bool = False) -> None:
        """Copy the selection, or everything with its headings."""
        cells, area = self._grid.cells, self._grid.area()
        table, values = cells.sheet.table, cells.values
        headings = [cells.heading(at) for at in range(cells.columnCount())]
        if not everything:
            values = values[area.rows[0] : area.rows[-1] + 1, list(area.columns)]
        # A spreadsheet takes a number only with the decimal sign of the user's own settings.
        point = QLocale().decimalPoint()

        def write(progress: Progress) -> str:
            block = blocks.number_cells(values, point, progress)
            if everything:
                block = blocks.with_headings(table, headings, block)
            return blocks.block_text(block)

        self._run(self._copying, values.size, write, QGuiApplication.clipboard().setText)

    def paste(self, *, transposed: bool = False) -> None:
        """Paste at the selection."""
        held = QGuiApplication.clipboard().mimeData()
        text, markup = (held.text(), held.html()) if held else ("", "")
        before, area = self._grid.cells.sheet, self._grid.area()

        def read(progress: Progress) -> tuple[Sheet, Area]:
            block = blocks.unrounded(blocks.read_block(text), markup)
            if transposed:
                block = blocks.transposed(block)
            return pasted(before, block, area, progress)

        def place(outcome: tuple[Sheet, Area]) -> None:
            if self._grid.cells.sheet is not before or not self._grid.isVisible():
                self._page.refused.emit("Nothing was pasted, since the table changed meanwhile.")
                return
            self._commit("Paste cells", outcome[0])
            self._grid.select(outcome[1])

        self._run(self._pasting, text.count("\t") + text.count("\n"), read, place)

    def _run(
        self, job: LatestJob, cells: int, work: Callable[[Progress], T], done: Callable[[T], None]
    ) -> None:
        if cells > _CELLS_AT_ONCE:
            job.start(work, done, lambda error: self._page.refused.emit(sentence(error)))
        else:
            job.drop()
            done(work(silent))
