"""File ▸ Export ▸ Report of the model."""

from collections.abc import Sequence
from pathlib import Path

from workbench.engine.progress import Progress
from workbench.gui.outputs import ask_to_report, model_name, model_stem
from workbench.gui.workspace import Workspace


def report_model(workspace: Workspace, analyses: Sequence[object]) -> None:
    """Ask for a file, and write the model, its findings and results, and `analyses` to it."""
    workspace.shell.finish_typing()
    document = workspace.document
    state, name = document.state, model_name(document)

    def write(path: Path, progress: Progress) -> None:
        from workbench.reports.report import write_report

        write_report(
            state.intervened(),
            path,
            findings=state.findings,
            analyses=analyses,
            model_name=name,
            progress=progress,
        )

    ask_to_report(workspace, f"{model_stem(document)} report", write)
