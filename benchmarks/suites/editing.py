"""The table editor and the edits behind it.

The editor panel is shown off screen at 900 × 280. Each time runs from the action to the end of
the repaint, on the window's thread, and is the best of five. Inference is switched off, since
it runs on another thread. Large blocks are copied and pasted on one too: those are timed once,
with the longest gap between the ticks of a timer.

Tables have ten-state parents and a four-state child with two sets.
"""

import os
import time
from itertools import cycle, pairwise

from benchmarks.harness import Row, best_time, duration, within

STALL = 0.1


def table_network(parent_count):
    """Return a network whose `Child` has 10 ** parent_count random rows."""
    import numpy as np

    from workbench.engine.network.network import Network
    from workbench.engine.network.table import Table
    from workbench.engine.network.variable import Variable

    parents = [Variable(f"P{i}", tuple("abcdefghij")) for i in range(parent_count)]
    child = Variable("Child", tuple("wxyz"))
    masses = np.random.default_rng(1).dirichlet(np.ones(7), 10**parent_count)
    table = Table.by_state(child, parents, [1, 2, 4, 8, 3, 12, 15], masses)
    return Network((*parents, child), (table,))


def editor_rows(parent_count):
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from workbench.gui import jobs
    from workbench.gui.document import Document, State
    from workbench.gui.tables.panel import EditorPanel

    document = Document()
    document.model_result.compute = lambda work: None
    document.reset(State(table_network(parent_count)))
    panel = EditorPanel(document)
    panel.resize(900, 280)
    panel.show()
    panel.activateWindow()
    QTest.qWaitForWindowActive(panel)
    grid, numbers = panel.table.grid, cycle(["0.001", "0.002", "0.003"])

    def timed(name, work):
        def painted():
            work()
            QApplication.processEvents()

        seconds = best_time(painted, repeats=5)
        name = f"{name}, {10**parent_count:,} rows"
        return within(name, seconds, STALL) if parent_count == 4 else Row(name, duration(seconds))

    def in_background(name, work):
        ticks, timer = [time.perf_counter()], QTimer(interval=1)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        work()
        ticks.append(time.perf_counter())
        timer.stop()
        name = f"{name}, {10**parent_count:,} rows"
        yield Row(name, duration(ticks[-1] - ticks[0]))
        yield within(f"{name}: longest stall", max(b - a for a, b in pairwise(ticks)), STALL)

    def press(key):
        QTest.keyClick(grid, key, Qt.KeyboardModifier.ControlModifier)

    def finish():
        while not jobs.is_idle():
            time.sleep(0.001)
            QApplication.processEvents()

    def open_table():
        panel.show_nothing()
        panel.show_variable("Child")

    def type_cell():
        grid.go_to(0, 0)
        for letter in next(numbers):
            QTest.keyClick(QApplication.focusWidget(), letter)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)

    def undone(key):
        press(key)
        finish()
        assert len(document.history.done) == steps + 1
        document.history.undo()

    yield timed("open a table", open_table)
    panel.focus_editor()
    yield timed("type a mass", type_cell)
    yield timed("scroll a page", lambda: QTest.keyClick(grid, Qt.Key.Key_PageDown))
    press(Qt.Key.Key_A)
    yield from in_background("copy every cell", lambda: (press(Qt.Key.Key_C), finish()))
    press(Qt.Key.Key_D)
    steps = len(document.history.done)
    yield from in_background("paste every cell, and undo", lambda: undone(Qt.Key.Key_V))
    yield timed("normalise every row, and undo", lambda: undone(Qt.Key.Key_Slash))
    panel.close()


def edit_rows():
    from workbench.engine.network import edits, fillers
    from workbench.engine.network.network import Network
    from workbench.engine.network.variable import Variable

    variables = [Variable(f"V{i}", ("failed", "working")) for i in range(5000)]
    gates = [fillers.or_gate(variables[i], variables[i - 2 : i]) for i in range(2, 5000)]
    for size in (500, 5000):
        network = Network(variables[:size], gates[: size - 2])
        for name, edit in {
            "move a variable": lambda n: edits.move(n, {"V9": (1, 1)}),
            "add an arc": lambda n: edits.add_arc(n, "V0", "V499"),
            "add a state": lambda n: edits.add_state(n, "V9", "worn"),
            "remove a variable": lambda n: edits.remove_variables(n, ["V9"]),
            "add ignorance to every table": lambda n: edits.add_ignorance(n, 0.1),
            "copy and paste everything": lambda n: edits.paste(n, edits.extract(n, n.by_name)),
        }.items():
            seconds = best_time(lambda edit=edit, network=network: edit(network), repeats=2)
            work = f"{name}, {size:,} variables"
            yield within(work, seconds, STALL) if size == 500 else Row(work, duration(seconds))
    seconds = best_time(
        lambda: fillers.noisy_or(variables[0], variables[1:17], [(0.1, 0.2)] * 16).masses
    )
    yield within("noisy-OR of 16 causes, 65,536 rows", seconds, STALL)


def wide_rows():
    from workbench.engine import limits
    from workbench.engine.network import edits, fillers
    from workbench.engine.network.edits.table_draft import Sheet
    from workbench.engine.network.network import Network
    from workbench.engine.network.variable import Variable

    wide = Variable("Wide", tuple(f"s{i}" for i in range(limits.STATES)))
    child = Variable("Child", ("failed", "working"))
    network = Network((wide, child), (fillers.or_gate(child, [wide]),))
    network = edits.set_kind(network, "Child", "by_set")
    for name, work in {
        "type a mass": lambda: Sheet.of(network.table("Child")).with_cells([0], [1], 0.5),
        "remove a state": lambda: edits.remove_state(network, "Wide", "s7"),
    }.items():
        yield within(f"{name}, by set, a parent of {wide.size:,} states", best_time(work), STALL)


def rows():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from workbench.gui import startup

    startup.prepare(QApplication.instance() or QApplication([]))
    yield from editor_rows(4)
    yield from editor_rows(5)
    yield from edit_rows()
    yield from wide_rows()
