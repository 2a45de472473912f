"""Launching the window, and its longest stalls.

Each run is a new process that goes through the real `workbench` entry point, on the display
if there is one and off screen otherwise. Launch is the time from starting the process until
the start page has been painted and the event loop answers. A first launch has no settings
and no compiled kernels. A stall is the longest gap between two ticks of a 2 ms timer on the
window's thread, from the user's action until all the work that it started has been shown.
Cancel is the time from the click until the working thread has ended.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import REFERENCE, within

LAUNCH_LIMIT, STALL_LIMIT = 1.0, 0.1
RECORDS = 1_000_000


def rows():
    with tempfile.TemporaryDirectory() as folder:
        cold = {"NUMBA_CACHE_DIR": f"{folder}/kernels"}
        first = _probe("first", folder, cold)
        yield within("First launch to a usable window", first.pop("launch"), LAUNCH_LIMIT)
        later = min(_probe("launch", folder)["launch"] for _ in range(3))
        yield within("Later launch", later, LAUNCH_LIMIT)
        tour = _probe("tour", folder)
        cancel = tour.pop("cancel")
        del tour["launch"]
        for work, seconds in (first | tour).items():
            yield within(f"Longest stall: {work}", seconds, STALL_LIMIT)
        yield within("Cancel while drawing ten million records", cancel, 0.25)


def _probe(script, folder, extra=()):
    environment = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder, **dict(extra)}
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command = [sys.executable, "-m", __spec__.name, script, folder, repr(time.time())]
    ended = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(ended.stdout)


class _Watch:
    """Runs a script of actions inside the window's process, and times its event loop."""

    def __init__(self, window, folder):
        self.window, self.folder, self.measured = window, Path(folder), {}

    def wait(self, seconds=0.3):
        """Run the event loop until it has been idle for a while; return the longest gap."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        from workbench.gui import jobs

        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        last = busy = time.perf_counter()
        longest = 0.0

        def tick():
            nonlocal last, busy, longest
            now = time.perf_counter()
            longest, last = max(longest, now - last), now
            busy = busy if jobs.is_idle() else now
            if now - busy > seconds:
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        return longest

    def time(self, work, act):
        from PySide6.QtCore import QTimer

        QTimer.singleShot(0, act)
        self.measured[work] = self.wait()

    def launch(self):
        pass

    def first(self):
        self.time("getting ready after a first launch", lambda: None)

    def tour(self):
        from workbench.engine.network.findings import Finding

        window, document = self.window, self.window.document
        self.time("loading the engine", lambda: None)
        for name in ("network", "data", "learn", "compare", "predict", "analysis", "lab"):
            self.time(f"first visit to {name}", lambda name=name: window.go_to(name))
        for name in ("bayesian/andes.bif", "belief/loopy_15x4.dsnet", "belief/polytree_15x4.dsnet"):
            path = REFERENCE / name
            self.time(f"opening {path.name}", lambda path=path: window.files.open(path))
        self.time(f"sampling {RECORDS:,} records", lambda: self._sample(RECORDS))
        first = document.network.variables[0]
        finding = Finding(first.name, first.states[:2], 0.7)
        self.time("labelling them", lambda: document.set_findings("Observe", [finding]))
        self.time("comparing with them", lambda: window.go_to("compare"))
        self.time("learning from them", lambda: window.go_to("learn", "run"))
        self.time("predicting in them", lambda: window.go_to("predict"))
        listed = window.workspace("predict").predictions.records.table
        self.time("selecting every prediction", listed.selectAll)
        self.time("scoring on them", lambda: window.go_to("predict", "Score"))
        self.time("saving", lambda: window.files._write(self.folder / "a.dsnet", lambda: None))
        self.time("a lesson that samples and learns", lambda: window.start_lesson(4))
        self._cancel()

    def _sample(self, records):
        from workbench.engine.inference.samples import sample
        from workbench.gui.jobs import LatestJob

        network = self.window.document.network
        self.window.go_to("data")
        LatestJob(self.window, "Sampling").start(
            lambda progress: sample(network, records, seed=1, progress=progress),
            lambda data: self.window.document.attach(data, "Sample"),
        )

    def _cancel(self):
        from PySide6.QtCore import QTimer

        clicked = []
        QTimer.singleShot(500, lambda: clicked.append(time.perf_counter()))
        QTimer.singleShot(500, self.window.status.cancel.click)
        self._sample(10 * RECORDS)
        self.wait(0)
        self.measured["cancel"] = time.perf_counter() - clicked[0]


def _run_in_window(script, folder, started):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from workbench.cli.main import main

    event_loop = QApplication.exec

    def watch():
        from workbench.gui.window import open_windows

        window = open_windows[0]
        while not window.windowHandle().isExposed():
            QApplication.processEvents()
        window.repaint()
        watcher = _Watch(window, folder)
        watcher.measured["launch"] = time.time() - float(started)
        sys.excepthook = lambda *error: (sys.__excepthook__(*error), os._exit(1))
        getattr(watcher, script)()
        print(json.dumps(watcher.measured))
        QApplication.exit()

    def watched_loop(app):
        QTimer.singleShot(0, watch)
        return event_loop()

    QApplication.exec = watched_loop
    main([])


if __name__ == "__main__":
    _run_in_window(*sys.argv[1:])
