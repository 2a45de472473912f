"""The canvas: a click to repainted bars, and frames while dragging and zooming.

The real window runs at 1280 × 720 in a new process, on the display if there is one and off
screen otherwise. A click is timed from the mouse event until the canvas has been painted with
the new result, and the panels beside it too; each row gives the median of 30 clicks. A frame is
one mouse or wheel event and the painting that it causes; each row gives the slowest tenth's
threshold (the 90th percentile). The large networks are random, with 1.5 parents a node.
A stall is the longest single turn of the event loop until the work has been shown.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.harness import REFERENCE, within

CLICK, FRAME, STALL = 0.033, 1 / 60, 0.1


def rows():
    for work, seconds, limit in in_new_process(__spec__.name):
        yield within(work, seconds, limit)


def in_new_process(module, *arguments):
    """Run a module with settings of its own, and return the JSON that it prints."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
            environment["QT_QPA_PLATFORM"] = "offscreen"
        command = [sys.executable, "-m", module, folder, *arguments]
        ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(ended.stdout)


def random_network(size):
    import numpy as np

    from workbench.engine.network.geometry.layout import automatic_layout
    from workbench.engine.network.network import Network
    from workbench.engine.network.table import Table
    from workbench.engine.network.variable import Variable

    draw, masses = random.Random(size), np.random.default_rng(size)
    variables = [Variable(f"Component {n}", ("good", "worn", "failed")) for n in range(size)]
    tables = []
    for at, variable in enumerate(variables):
        # A tree with short loops, so that exact inference stays affordable.
        first = [draw.randrange(at * 3 // 4, at)] if at else []
        parents = [variables[n] for n in first]
        if first and draw.random() < 0.5:
            parents += tables[first[0]].parents[:1]
        grid = masses.dirichlet([1, 1, 1], 3 ** len(parents))
        tables.append(Table.by_state(variable, parents, variable.singletons, grid))
    return automatic_layout(Network(variables, tables))


class _Bench:
    def __init__(self, folder):
        from PySide6.QtWidgets import QApplication

        from workbench.gui import startup

        self.app, self.folder = QApplication([]), Path(folder)
        startup.prepare(self.app)
        self.window = startup.first_window(self.app, None)
        self.window.resize(1280, 720)
        self.document, self.workspace = self.window.document, self.window.go_to("network")
        self.canvas = self.workspace.canvas

    def stall(self, action=lambda: None, quiet=0.25):
        """Do something, and return the longest turn of the event loop until all is quiet."""
        from workbench.gui import jobs

        start = busy = time.perf_counter()
        action()
        longest = time.perf_counter() - start
        while (start := time.perf_counter()) - busy < quiet:
            self.app.processEvents()
            time.sleep(0.001)
            longest = max(longest, time.perf_counter() - start)
            busy = busy if jobs.is_idle() else time.perf_counter()
        return longest

    def show(self, network):
        from workbench.gui.document import State

        return self.stall(lambda: self.document.reset(State(network)))

    def look(self, zoom):
        """Centre the view on the most crowded card, and return its name."""
        diagram = self.canvas.diagram
        some = diagram.centres[:: max(1, len(diagram.shapes) // 50)]
        near = [
            (abs(diagram.centres - each) * zoom < (400, 290)).all(axis=1).sum() for each in some
        ]
        at = near.index(max(near)) * max(1, len(diagram.shapes) // 50)
        self.stall(lambda: self.canvas.centre_on(diagram.rect(at).center(), zoom))
        return diagram.shapes[at].name

    def click(self, clicks=30):
        from PySide6.QtCore import QEventLoop
        from PySide6.QtTest import QTest

        from tests.gui.network.pointing import LEFT, PLAIN, row_of

        name, times = self.look(0.45), []
        for _ in range(clicks):
            before, start = self.document.findings, time.perf_counter()
            QTest.mouseClick(self.canvas, LEFT, PLAIN, row_of(self.canvas, name, 0))
            while self.document.model_result.stale:
                self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            self.app.processEvents()
            times.append(time.perf_counter() - start)
            assert self.document.findings != before and self.document.model_result.value
            self.stall(quiet=0.02)
        return statistics.median(times)

    def frames(self, steps):
        times = []
        for step in steps:
            start = time.perf_counter()
            step()
            self.app.processEvents()
            times.append(time.perf_counter() - start)
        return statistics.quantiles(times, n=10)[-1]

    def drag(self, zoom, *, everything=False):
        from PySide6.QtCore import QPoint
        from PySide6.QtTest import QTest

        from tests.gui.network.pointing import LEFT, PLAIN, title_of

        canvas = self.canvas
        start = title_of(canvas, self.look(zoom))
        self.stall(lambda: canvas.select(canvas.diagram.shapes if everything else []))
        QTest.mousePress(canvas, LEFT, PLAIN, start)
        points = (start + QPoint(12 + 2 * n, n) for n in range(80))
        frame = self.frames(lambda to=to: QTest.mouseMove(canvas, to) for to in points)
        assert canvas.gesture
        canvas.set_gesture(None)
        QTest.mouseRelease(canvas, LEFT, PLAIN, start)
        return frame

    def zoom(self):
        from PySide6.QtCore import QPoint, QPointF, Qt
        from PySide6.QtGui import QWheelEvent

        from tests.gui.network.pointing import CTRL

        def turn(degrees):
            middle, buttons = QPointF(self.canvas.rect().center()), Qt.MouseButton.NoButton
            wheel = QPoint(), QPoint(0, degrees), buttons, CTRL, Qt.ScrollPhase.NoScrollPhase
            self.app.sendEvent(self.canvas, QWheelEvent(middle, middle, *wheel, False))

        self.look(1.5)
        return self.frames(lambda d=degrees: turn(d) for degrees in [-30] * 56 + [30] * 56)


def _measure(bench):
    from workbench.engine.network.geometry.spacing import arranged
    from workbench.files.models import formats

    canvas, workspace = bench.canvas, bench.workspace
    workspace.show_editor(False)
    bench.stall()
    for file in ("bayesian/alarm.bif", "belief/polytree_15x4.dsnet"):
        bench.show(arranged(formats.load(REFERENCE / file)))
        yield f"Click a finding to repainted bars, {Path(file).stem}", bench.click(), CLICK
    for size in (500, 5000):
        nodes = f"{size:,} nodes"
        yield f"Longest stall: show {nodes}", bench.show(random_network(size)), STALL
        whole = min(750 / canvas.diagram.bounds.width(), 540 / canvas.diagram.bounds.height())
        frame = FRAME if size == 500 else 2 * FRAME
        for zoom in (0.45, 0.2):
            yield f"Frame: drag a card at {zoom:.0%}, {nodes}", bench.drag(zoom), frame
        yield f"Frame: drag all {nodes}, all in view", bench.drag(whole, everything=True), frame
        yield f"Frame: zoom from 150% to 7% and back, {nodes}", bench.zoom(), frame
        canvas.select(canvas.diagram.shapes[:1])
        for work, action in (
            ("move a card", lambda: workspace.editing.move("Move", {canvas.current: (-300, 0)})),
            ("add a variable", workspace.editing.add_variable),
            ("automatic layout", workspace.commands.lay_out.trigger),
        ):
            yield f"Longest stall: {work}, {nodes}", bench.stall(action), STALL
        if size == 500:
            canvas.select(canvas.diagram.shapes)
            bars = workspace.commands.cards.compact.trigger
            bench.stall(bars)
            bench.stall(workspace.commands.lay_out.trigger)
            yield f"Longest stall: show the bars of {nodes}", bench.stall(bars), STALL
            bench.stall(workspace.commands.lay_out.trigger)
            canvas.select(canvas.diagram.shapes[:1])
            yield f"Click a finding to repainted bars, {nodes}", bench.click(10), STALL
            for suffix in ("svg", "pdf", "png"):
                path = bench.folder / f"network.{suffix}"
                stall = bench.stall(partial(workspace.export_to, path))
                assert path.exists()
                yield f"Longest stall: export {nodes} as {suffix.upper()}", stall, STALL


if __name__ == "__main__":
    # After an error in a slot, a click would wait for its result for ever.
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
    print(json.dumps(list(_measure(_Bench(sys.argv[1])))))
