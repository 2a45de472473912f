"""`workbench report`."""

from pathlib import Path

import click

from workbench.cli.model_options import (
    mission_time_option,
    open_model,
    saved_findings_option,
    with_saved,
)
from workbench.cli.options import (
    FILE,
    check_outputs,
    findings_option,
    json_option,
    overwrite_option,
)
from workbench.cli.output import note, print_json, showing_progress


@click.command()
@click.argument("model", type=FILE)
@click.option("-o", "--output", type=FILE, required=True, help="The report: .html or .pdf.")
@findings_option
@saved_findings_option
@overwrite_option
@mission_time_option
@json_option
def report(
    model: Path,
    output: Path,
    findings: tuple[str, ...],
    saved: bool,
    overwrite: bool,
    mission_time: float | None,
    as_json: bool,
) -> None:
    """Write a report of MODEL: its picture, results, tables and gates."""
    from workbench.reports.report import write_report

    check_outputs(model, report=output, overwrite=overwrite)
    network, given = open_model(model, mission_time), with_saved(findings, model, saved)
    with showing_progress() as progress:
        write_report(network, output, findings=given, model_name=model.name, progress=progress)
    if as_json:
        print_json({"file": str(output)})
    else:
        note(f"Wrote {output}")
