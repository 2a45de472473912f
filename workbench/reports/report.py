"""Writing a report that stands on its own, as HTML or PDF."""

from collections.abc import Sequence
from pathlib import Path

from workbench.engine.progress import Progress, silent
from workbench.engine.validation.comparison import Comparison
from workbench.engine.validation.explanation import Explanation
from workbench.engine.validation.sweep import Sweep
from workbench.files.disk import FileError, PathLike, collecting, write_text

REPORT_SUFFIXES = (".html", ".htm", ".pdf")


def check_report_name(path: PathLike) -> None:
    """Refuse a name that does not say which kind of report to write."""
    if Path(path).suffix.lower() not in REPORT_SUFFIXES:
        raise FileError(str(path), "a report's name must end in .html or .pdf")


def write_report(
    result: Comparison | Explanation,
    path: PathLike,
    *,
    sweep: Sweep | None = None,
    explanation: Explanation | None = None,
    model_name: str = "",
    data_name: str = "",
    notes: Sequence[str] = (),
    progress: Progress = silent,
) -> None:
    """Write a comparison, with any sweep and explanation, or an explanation on its own.

    `model_name` stands in where the network has no name. `notes` follow the verdict.
    """
    check_report_name(path)
    # matplotlib takes longer to import than most commands take to run.
    from workbench.reports import contents
    from workbench.reports.pages import write_pages
    from workbench.reports.style import figure_style
    from workbench.reports.web_page import web_page

    network = result.network
    name = network.name or model_name or "the model"
    with figure_style():
        if isinstance(result, Explanation):
            title = f"Explanation from {name}"
            blocks = [*contents.opening(title, network, {}), *contents.explanation_section(result)]
            blocks += contents.network_section(network, [], progress)
        else:
            title = f"Validation of {name}"
            blocks = [
                *contents.opening(title, network, contents.comparison_facts(result, data_name))
            ]
            blocks += contents.verdict_section(result, sweep, notes)
            blocks += contents.network_section(network, [*result.variables.values()], progress)
            blocks += contents.variables_section(result)
            blocks += contents.sweep_section(sweep) if sweep else ()
            blocks += contents.explanation_section(explanation) if explanation else ()
            blocks += contents.details_section(result, progress)
        if Path(path).suffix.lower() == ".pdf":
            with collecting(path) as file:
                write_pages(file, title, blocks, progress)
        else:
            write_text(path, web_page(title, blocks, progress))
