"""`workbench fuse`: sensors on overlapping frames."""

from functools import partial
from pathlib import Path

import click

from workbench.cli.lab_options import LabOptions, lab_options, masses_json, print_listing
from workbench.cli.options import FILE
from workbench.cli.output import print_json, showing_progress


@click.command()
@click.argument("sensors", type=FILE, nargs=-1, required=True)
@lab_options
def fuse(sensors: tuple[Path, ...], lab: LabOptions) -> None:
    """Fuse SENSORS whose frames differ. Each knows the states of the sets that it lists."""
    from workbench.engine.applications.overlapping import fusion_of
    from workbench.files.lab.sources import read_sources
    from workbench.reports.lab.application_tables import fusion_listing, fusion_summary

    with lab.reading(*sensors) as reader:
        named = read_sources(sensors, reader).sources(own_frames=True)
    with showing_progress() as progress:
        fusion = fusion_of(named.values(), progress=progress)
    lab.write_masses({"fused": fusion.mass})
    if lab.figure:
        from workbench.reports.lab.drawing import write_figure
        from workbench.reports.lab.source_figures import draw_fusion

        write_figure(partial(draw_fusion, named, fusion), lab.figure)
    if lab.as_json:
        shares = {"conflict": fusion.mass.conflict, "unmatched": fusion.unmatched}
        print_json(masses_json(fusion.mass) | shares)
    else:
        print_listing(fusion_listing(named, fusion), most=None)
        click.echo(fusion_summary(fusion))
