"""`workbench classify`: the classifier for partly known classes."""

from functools import partial
from pathlib import Path

import click

from workbench.cli.lab_options import LabOptions, lab_options, masses_json, print_listing
from workbench.cli.options import FILE, seed_option
from workbench.cli.output import print_json, showing_progress


@click.command()
@click.argument("learning", type=FILE)
@click.argument("queries", type=FILE, required=False)
@click.option("--label", default="", metavar="COLUMN", help="The column of possible classes.")
@click.option(
    "--feature",
    "features",
    multiple=True,
    metavar="COLUMN",
    help="A column to use; repeat for more. The first two are drawn.",
)
@click.option("-a", "a", type=float, help="How fast a case's say falls; tuned by default.")
@click.option("--cap", type=float, help="The most mass that one case gives; tuned by default.")
@seed_option
@lab_options
def classify(
    learning: Path,
    queries: Path | None,
    label: str,
    features: tuple[str, ...],
    a: float | None,
    cap: float | None,
    seed: int | None,
    lab: LabOptions,
) -> None:
    """Classify QUERIES from LEARNING cases whose classes may be sets, such as A|B.

    Without QUERIES, each learning case is classified by the others.
    """
    from workbench.engine.applications.case_base import classified
    from workbench.engine.applications.case_map import map_cases
    from workbench.engine.beliefs.sets import masks_from, states_of
    from workbench.files.lab.cases import read_learning, read_queries
    from workbench.reports.lab.application_tables import verdicts_listing, verdicts_summary

    with lab.reading(learning, queries) as reader:
        read = read_learning(learning, reader, label=label, features=features)
        known = read.cases
        asked = read_queries(queries, read, reader) if queries else known
    with showing_progress() as progress:
        base, verdicts = classified(known, asked, a=a, cap=cap, seed=seed or 0, progress=progress)
    listing = verdicts_listing(asked, verdicts)
    lab.write(listing)
    if lab.figure:
        from workbench.reports.lab.classifier_figure import draw_classifier
        from workbench.reports.lab.drawing import write_figure

        chart = map_cases(base, known, (0, 1))
        write_figure(partial(draw_classifier, chart), lab.figure)
    if lab.as_json:
        columns = asked.lines, verdicts.choices, masks_from(verdicts.undominated), verdicts.masses()
        cases = [
            {"line": line, "class": known.classes[choice], "set": states_of(kept, known.classes)}
            | masses_json(masses)
            for line, choice, kept, masses in zip(*columns, strict=True)
        ]
        print_json(
            {
                "a": base.a,
                "cap": base.cap,
                "correct": verdicts.hit_rate(asked.labels),
                "cases": cases,
            }
        )
    else:
        print_listing(listing)
        click.echo(verdicts_summary(base, known, asked, verdicts))
