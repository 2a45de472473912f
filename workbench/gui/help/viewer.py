"""A window that shows the pages under docs/, with no network."""

import posixpath

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QResizeEvent, QShortcut, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QWidget

from workbench.files.bundled import bundled
from workbench.gui import theme
from workbench.gui.help.typesetting import fit_images, go_to_heading, typeset
from workbench.gui.keys import in_native_keys
from workbench.gui.widgets.layout import column, row

_FIRST = """
    tutorial window concepts glossary sample-models canvas tables rules fault-trees inference ranges
    analysis data-files learning fitting validation prediction evidence-lab applications reports
    teaching model-files command-line python api
""".split()  # noqa: SIM905


class HelpViewer(QWidget):
    """The list of pages, a search over all of them, and the page that is open."""

    def __init__(self, size: QSize) -> None:
        # With a parent it would stay in front of the window in which the tutorial is followed.
        super().__init__()
        theme.style(self)
        self.setWindowTitle("Manual")
        self._folder = bundled("docs")
        texts = {
            path.relative_to(self._folder).with_suffix("").as_posix(): path.read_text("utf-8")
            for path in self._folder.rglob("*.md")
        }
        self._texts = dict(sorted(texts.items(), key=_reading_order))
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.pages = QListWidget()
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pages.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts.values()])
        self.browser = QTextBrowser(openLinks=False, searchPaths=[str(self._folder)])
        named = {self.search: "Search the manual", self.pages: "Pages", self.browser: "Page"}
        for widget, name in named.items():
            widget.setAccessibleName(name)
        contents = column(self.search, self.pages)
        self.setLayout(row(contents, self.browser, margin=theme.GAP, stretch=[1, 3]))
        self.resize(size)
        self.pages.currentRowChanged.connect(self._show_page)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.browser.anchorClicked.connect(self._follow)
        theme.changed.connect(self._show_page)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence("Ctrl+W"), self, self.close)

    def open_page(self, name: str) -> None:
        """Come to the front, at the page of this name."""
        self.show()
        self.raise_()
        self.activateWindow()
        self.search.clear()
        self.pages.setCurrentRow(list(self._texts).index(name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        fit_images(self.browser)

    def _show_page(self) -> None:
        self.browser.setMarkdown(
            in_native_keys(list(self._texts.values())[self.pages.currentRow()])
        )
        typeset(self.browser.document())
        fit_images(self.browser)
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _filter(self, wanted: str) -> None:
        found = [wanted.casefold() in text.casefold() for text in self._texts.values()]
        for index, is_found in enumerate(found):
            self.pages.setRowHidden(index, not is_found)
        if any(found) and not found[self.pages.currentRow()]:
            self.pages.setCurrentRow(found.index(True))
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if (wanted := self.search.text()) and not self.browser.find(wanted):
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(wanted)

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        folder = posixpath.dirname(list(self._texts)[self.pages.currentRow()])
        name = posixpath.normpath(posixpath.join(folder, link.path())).removesuffix(".md")
        if name in self._texts:
            self.open_page(name)
        go_to_heading(self.browser, link.fragment())


def _reading_order(page: tuple[str, str]) -> tuple[int, bool, str]:
    """Pages come in the order of the work, then by title, with the methods last."""
    name, text = page
    return _FIRST.index(name) if name in _FIRST else len(_FIRST), "/" in name, text
