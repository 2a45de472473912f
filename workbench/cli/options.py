"""Options that several commands share."""

from pathlib import Path

import click

from workbench.engine.errors import WorkbenchError

FILE = click.Path(dir_okay=False, path_type=Path)
SHARE = click.FloatRange(0, 1, min_open=True, max_open=True)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), help="The same seed gives the same draws."
)
findings_option = click.option(
    "-e",
    "--evidence",
    "findings",
    multiple=True,
    metavar="FINDING",
    help="Such as Grass=wet|damp, Grass!=dry, Grass=wet@0.7 or a rule. Repeat for more.",
)
report_option = click.option("--report", type=FILE, help="Write a report: .html or .pdf.")
export_option = click.option("--export", type=FILE, help="Write every number: .csv, .tsv or .xlsx.")
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Allow the output to replace one of the inputs."
)


def protect_inputs(output: Path | None, *inputs: Path, overwrite: bool) -> None:
    """Refuse, before any work, an output with no folder or that is an input, unless told to."""
    if output is None:
        return
    target = output.resolve()
    if not target.parent.is_dir():
        raise WorkbenchError(str(output), "it cannot be written: its folder does not exist")
    if overwrite or not target.exists():
        return
    if any(each.exists() and target.samefile(each) for each in inputs):
        raise WorkbenchError(str(output), "it is also an input; add --overwrite to replace it")
