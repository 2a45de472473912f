"""A matplotlib figure, drawn off the window's thread at the size of its widget."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.engine.progress import Progress
from workbench.gui import theme
from workbench.gui.jobs import LatestJob

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw: TypeAlias = Callable[["Figure"], object]


class FigureView(QWidget):
    """Shows what a function draws on an empty figure, in the theme's colours."""

    drawn = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.image = QImage()
        self._draw: Draw | None = None
        self._job = LatestJob(self, "Drawing")
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._redraw)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 140)
        theme.changed.connect(self._redraw)

    def show_figure(self, draw: Draw | None) -> None:
        """Draw anew, or with None show nothing. `draw` runs on another thread."""
        self._draw = draw
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._resized.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(0.5 if self._job.running else 1.0)
            area = self.rect()
            area.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
            painter.drawImage(area, self.image)

    def _redraw(self) -> None:
        self._resized.stop()
        if self._draw and self.isVisible():
            ratio = self.devicePixelRatioF()
            dpi = theme.scaled(96) * ratio
            work = partial(_render, self._draw, self.size() * ratio, dpi, _style(theme.colors()))
            self._job.start(work, self._show)
        else:
            self._job.drop()
            self._show(QImage())

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()
        self.drawn.emit()


def _style(colors: theme.Colors) -> dict[str, object]:
    text, muted, border = colors.text.name(), colors.muted.name(), colors.border.name()
    return {
        "figure.facecolor": "none",
        "axes.facecolor": "none",
        "legend.facecolor": colors.surface.name(),
        **dict.fromkeys(["text.color", "ytick.labelcolor"], text),
        **dict.fromkeys(["xtick.labelcolor", "axes.labelcolor"], muted),
        **dict.fromkeys(["axes.edgecolor", "grid.color", "xtick.color", "ytick.color"], border),
    }


def _render(
    draw: Draw, size: QSize, dpi: float, style: dict[str, object], progress: Progress
) -> QImage:
    from matplotlib import style as styles
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    from workbench.reports.style import figure_style

    with figure_style(), styles.context(style):
        progress(0.0, "")
        figure = Figure((size.width() / dpi, size.height() / dpi), dpi, layout="constrained")
        canvas = FigureCanvasAgg(figure)
        draw(figure)
        progress(0.5, "")
        pixels, (width, height) = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    return QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
