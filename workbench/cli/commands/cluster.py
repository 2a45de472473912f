"""`workbench cluster`: how many events some sources speak of."""

import math
from functools import partial
from pathlib import Path

import click

from workbench.cli.lab_options import LabOptions, lab_options, print_listing
from workbench.cli.options import FILE, seed_option
from workbench.cli.output import print_json, showing_progress


@click.command()
@click.argument("sources", type=FILE, nargs=-1, required=True)
@click.option("--groups", type=int, metavar="K", help="Fix the number of groups.")
@click.option("--tolerance", type=float, help="The overall conflict to tolerate, from 0 to 1.")
@click.option("--splits", is_flag=True, help="List every split in two, for up to 8 sources.")
@seed_option
@lab_options
def cluster(
    sources: tuple[Path, ...],
    groups: int | None,
    tolerance: float | None,
    splits: bool,
    seed: int | None,
    lab: LabOptions,
) -> None:
    """Split SOURCES into the groups that conflict least: one for each event."""
    from workbench.engine.applications.clustering import cluster_sources, two_way_splits
    from workbench.files.lab.sources import read_sources
    from workbench.reports.lab import application_tables as tables

    with lab.reading(*sources) as reader:
        named = read_sources(sources, reader).sources()
    names, in_two = list(named), two_way_splits(named.values()) if splits else []
    with showing_progress() as progress:
        found = cluster_sources(
            named.values(), groups=groups, tolerance=tolerance, seed=seed or 0, progress=progress
        )
    lab.write(tables.membership_listing(names, found))
    if lab.figure:
        from workbench.reports.lab.drawing import write_figure
        from workbench.reports.lab.source_figures import draw_clustering

        write_figure(partial(draw_clustering, names, found), lab.figure)
    if lab.as_json:
        best, *rest = [
            {
                "groups": [[names[index] for index in group] for group in each.groups],
                "conflicts": each.conflicts,
                "weight": each.weight if math.isfinite(each.weight) else None,
                "standard_error": each.standard_error,
            }
            for each in (found, *found.curve, *in_two)
        ]
        lists = {"curve": rest[: len(found.curve)], "splits": rest[len(found.curve) :]}
        print_json(best | {"events": found.events, "exact": found.exact} | lists)
        return
    print_listing(tables.groups_listing(names, found))
    print_listing(tables.splits_listing(names, in_two) if splits else tables.curve_listing(found))
    click.echo(tables.clustering_summary(found))
