"""The commands that write a workspace's results to a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.engine.progress import Progress
from workbench.gui import dialogs
from workbench.gui.actions import action
from workbench.gui.document import Document
from workbench.gui.jobs import WritingJob
from workbench.gui.workspace import Workspace

report_action = partial(action, icon="file-chart-outline", shortcut="Ctrl+R", labelled=True)
export_action = partial(action, icon="table-arrow-right", shortcut="Ctrl+E", labelled=True)


def model_stem(document: Document) -> str:
    """Return how the names of files about the model begin."""
    return document.path.stem if document.path else document.title


def model_name(document: Document) -> str:
    """Return what a report calls the model that has the interventions made."""
    made = (f"with {each.variable} set to {each.states[0]}" for each in document.interventions)
    return ", ".join([document.title, *made])


def ask_to_report(
    workspace: Workspace, name: str, write: Callable[[Path, Progress], object]
) -> None:
    """Ask where to write a report, suggesting `name` with a suffix."""
    write_file(workspace, "Write a report", dialogs.REPORT_KINDS, f"{name}.html", write)


def ask_to_export(workspace: Workspace, name: str, result: object) -> None:
    """Ask where to write a result's table, suggesting `name` with a suffix."""

    def write(path: Path, progress: Progress) -> None:
        from workbench.reports.exports import export_results

        export_results(result, path)

    write_file(workspace, "Export the table", dialogs.TABLE_KINDS, f"{name}.csv", write)


def write_file(
    workspace: Workspace,
    title: str,
    kinds: dialogs.FileKinds,
    name: str,
    write: Callable[[Path, Progress], object],
    say: Callable[[Path], str] = "Wrote {}".format,
) -> None:
    """Ask where to write, suggesting `name`, and write there off the window's thread."""
    if path := dialogs.ask_save_path(workspace, title, kinds, name):
        write_in_background(workspace, path, write, say)


def write_in_background(
    workspace: Workspace,
    path: Path,
    write: Callable[[Path, Progress], object],
    say: Callable[[Path], str] = "Wrote {}".format,
) -> None:
    """Write a file in a job of its own, so that none cancels another."""
    job = WritingJob(workspace, f"Writing {path.name}")
    job.running_changed.connect(lambda running: None if running else job.deleteLater())
    job.start(partial(write, path), lambda _: workspace.shell.say(say(path)))
