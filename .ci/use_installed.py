"""Use an installed copy in a real window: its icon, examples, workspaces, lessons and manual."""

import sys
import time
from pathlib import Path
from typing import get_args

from PySide6.QtTest import QTest

import workbench
from workbench.files.bundled import bundled
from workbench.gui import dialogs, display, jobs, startup
from workbench.gui.lessons.titles import LESSONS
from workbench.gui.window import Window
from workbench.gui.workspace import WorkspaceName

failures = []
sys.excepthook = lambda kind, error, traceback: (
    failures.append(error),
    sys.__excepthook__(kind, error, traceback),
)
# A dialog would wait for ever for an answer.
dialogs.show_error = lambda parent, error: failures.append(error)


def settle():
    app.processEvents()
    while not jobs.is_idle():
        time.sleep(0.005)
        app.processEvents()
    assert not failures, failures


def new_window():
    window = Window()
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    return window


package = Path(workbench.__file__).parent
assert package.is_relative_to(Path(sys.prefix).resolve()), package
assert (package / "py.typed").is_file()
assert (bundled("resources") / "belief-workbench.desktop").is_file()

app = display.connect()
startup.prepare(app)
assert not app.windowIcon().pixmap(32).isNull()

examples = sorted(bundled("sample_models").glob("*.dsnet"))
assert len(examples) >= 8
for path in examples:
    window = new_window()
    window.files.open(path)
    settle()
    assert window.document.model_result.value, path

for name in get_args(WorkspaceName):
    window.go_to(name)
    settle()

window.show_manual("install")
assert (bundled("docs") / "install.md").is_file()
assert window.manual.isVisible()

for number in range(len(LESSONS)):
    lesson = new_window().start_lesson(number).lesson
    settle()
    assert lesson.scenes
    for _ in lesson.scenes[1:]:
        lesson.next.click()
        settle()

startup.finish()
print(f"The installed copy opened {len(examples)} examples and ran {len(LESSONS)} lessons.")
