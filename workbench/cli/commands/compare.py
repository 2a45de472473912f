"""`workbench compare`: a model against data."""

from pathlib import Path

import click

from workbench.cli.data_options import DataOptions, data_options
from workbench.cli.model_options import (
    mission_time_option,
    open_model,
    saved_findings_option,
    with_saved,
)
from workbench.cli.options import (
    FILE,
    SHARE,
    check_outputs,
    export_option,
    findings_option,
    json_option,
    overwrite_option,
    report_option,
    seed_option,
)
from workbench.cli.output import note, show, showing_progress


@click.command()
@click.argument("model", type=FILE)
@click.argument("data", type=FILE)
@findings_option
@saved_findings_option
@click.option("--alpha", type=SHARE, default=0.05, show_default=True, help="Significance level.")
@click.option("--sweep", "sweeping", is_flag=True, help="Also try every single finding on its own.")
@click.option(
    "--hold-out",
    "share",
    type=SHARE,
    metavar="SHARE",
    help="Fit the tables again without this share of the records, such as 0.3, and compare on it.",
)
@click.option("--relearn", is_flag=True, help="With --hold-out, learn the arcs again too.")
@click.option("--brief", is_flag=True, help="Print the verdicts without the marginals.")
@report_option
@export_option
@click.option("--export-sweep", type=FILE, help="Sweep, and write every finding's line.")
@seed_option
@data_options
@overwrite_option
@mission_time_option
@json_option
def compare(
    model: Path,
    data: Path,
    findings: tuple[str, ...],
    saved: bool,
    alpha: float,
    sweeping: bool,
    share: float | None,
    relearn: bool,
    brief: bool,
    report: Path | None,
    export: Path | None,
    export_sweep: Path | None,
    seed: int | None,
    reading: DataOptions,
    overwrite: bool,
    mission_time: float | None,
    as_json: bool,
) -> None:
    """Set MODEL beside DATA, and give a verdict on its marginals, links and score."""
    if relearn and share is None:
        raise click.UsageError("--relearn needs --hold-out.")
    check_outputs(model, data, tables=[export, export_sweep], report=report, overwrite=overwrite)

    from workbench.engine.validation import comparison as comparing
    from workbench.engine.validation.sweep import sweep as run_sweep
    from workbench.reports import wording
    from workbench.reports.exports import export_table
    from workbench.reports.report import write_report
    from workbench.reports.results.comparisons import ComparisonDescription, SweepDescription

    network, given = open_model(model, mission_time), with_saved(findings, model, saved)
    records = reading.load(data, network)
    seed = seed or 0
    notes = [wording.held_out_note(share, relearned=relearn)] if share else []
    sweeping |= bool(export_sweep)
    with showing_progress() as progress:
        if share:
            from workbench.engine.validation.holdout import HeldOut

            held = HeldOut(network, records, share, relearn, seed, progress)
            comparison = held.compare(given, alpha, progress)
            sweep = held.sweep(alpha, progress) if sweeping else None
        else:
            pair = network, records
            comparison = comparing.compare(*pair, given, alpha=alpha, seed=seed, progress=progress)
            sweep = (
                run_sweep(*pair, alpha=alpha, seed=seed, progress=progress) if sweeping else None
            )
    description = ComparisonDescription(comparison, sweep, brief)
    if export:
        export_table(description.table(), export)
    if sweep and export_sweep:
        export_table(SweepDescription(sweep).table(), export_sweep)
    if report:
        with showing_progress() as progress:
            write_report(
                comparison,
                report,
                sweep=sweep,
                model_name=model.name,
                data_name=data.name,
                notes=notes,
                progress=progress,
            )
    for text in notes:
        note(text)
    show(description, as_json=as_json)
