"""`workbench combine`: the calculator."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.lab_options import LabOptions, lab_options, masses_json, print_listing
from workbench.cli.options import FILE
from workbench.cli.output import note, print_json, showing_progress
from workbench.engine.errors import look_up
from workbench.engine.formatting import format_share

if TYPE_CHECKING:
    from workbench.engine.beliefs.decisions import Utilities
    from workbench.engine.beliefs.mass import MassFunction
    from workbench.engine.beliefs.rivals import Rivals

_RULES = (
    "dempster (the default), conjunctive, yager, dubois_prade, pcr5, pcr6, disjunctive, "
    "average, cautious, bold or all"
)
_VIEWS = "mass, bel, pl, q, b, betp, plp, weights, measures, distance or decision"
_repeated = partial(click.option, multiple=True)


@click.command()
@click.argument("sources", type=FILE, nargs=-1)
@_repeated("-r", "--rule", "rules", metavar="RULE", help=f"{_RULES}. Repeat to compare.")
@click.option("--show", metavar="VIEW", help=f"Set the rules side by side: {_VIEWS}.")
@click.option("--left-to-right", is_flag=True, help="Combine two at a time, not all at once.")
@_repeated(
    "--discount",
    "discounts",
    type=(str, float),
    metavar="SOURCE R",
    help="Trust a source only to the degree R.",
)
@_repeated(
    "--context",
    "contexts",
    type=(str, str, float),
    metavar="SOURCE SET R",
    help="Trust it to the degree R when the truth is in SET.",
)
@_repeated(
    "--likelihood",
    "likelihoods",
    type=(str, float),
    metavar="STATE L",
    help="Add a source by the generalised Bayesian theorem; give every state.",
)
@_repeated("--refine", "parts", nargs=2, metavar="STATE SET", help="Split a state.")
@_repeated("--coarsen", "merged", nargs=2, metavar="NAME SET", help="Merge states.")
@click.option("--given", default="", metavar="SET", help="Condition the result on a set.")
@click.option("--utilities", type=FILE, help="Decide: acts in rows, and states in columns.")
@lab_options
def combine(
    sources: tuple[Path, ...],
    rules: tuple[str, ...],
    show: str | None,
    left_to_right: bool,
    discounts: tuple[tuple[str, float], ...],
    contexts: tuple[tuple[str, str, float], ...],
    likelihoods: tuple[tuple[str, float], ...],
    parts: tuple[tuple[str, str], ...],
    merged: tuple[tuple[str, str], ...],
    given: str,
    utilities: Path | None,
    lab: LabOptions,
) -> None:
    """Combine the mass functions in SOURCES: tables with sets in rows, and sources in columns."""
    if not sources and not likelihoods:
        raise click.UsageError("Give a table of sources, or --likelihood for each state.")

    from workbench.engine.beliefs import operations
    from workbench.engine.beliefs.combination import RULES
    from workbench.engine.beliefs.rivals import rival_rules
    from workbench.files.lab.sources import read_sources, read_utilities
    from workbench.reports.lab.calculator_tables import VIEWS

    rules = tuple(RULES) if "all" in rules else rules or ("dempster",)
    for rule in rules:
        look_up(rule, RULES, where="--rule", kind="rule")
    look_up(show or "mass", VIEWS, where="--show", kind="view")
    with lab.reading(*sources, utilities) as reader:
        sheet = read_sources(sources, reader)
        named = (sheet.with_likelihoods(dict(likelihoods)) if likelihoods else sheet).sources()
        for name, context, reliability in contexts:
            source = look_up(name, named, where="--context", kind="source")
            named[name] = operations.discount_contextually(source, {context: reliability})
        for name, reliability in discounts:
            source = look_up(name, named, where="--discount", kind="source")
            named[name] = operations.discount(source, reliability)
        if parts:
            named = {name: operations.refine(each, dict(parts)) for name, each in named.items()}
        if merged:
            named = {name: operations.coarsen(each, dict(merged)) for name, each in named.items()}
        frame = next(iter(named.values())).frame
        acts = read_utilities(utilities, frame, reader) if utilities else {}
    with showing_progress() as progress:
        rivals = rival_rules(
            named,
            rules,
            given=given,
            mode="left_to_right" if left_to_right else "all_at_once",
            progress=progress,
        )
    if not rivals.results:
        raise rivals.refusals[rules[0]]
    _report(rivals, show, acts, lab)


def _report(rivals: Rivals, view: str | None, acts: Utilities, lab: LabOptions) -> None:
    from workbench.reports.lab.calculator_tables import rivals_listing
    from workbench.reports.lab.listing import Listing

    lab.write_masses(rivals.results)
    if lab.figure:
        from workbench.reports.lab.drawing import write_figure
        from workbench.reports.lab.source_figures import draw_rivals

        write_figure(partial(draw_rivals, rivals), lab.figure)
    if lab.as_json:
        results = {rule: _result_json(each, acts) for rule, each in rivals.results.items()}
        refused = {rule: str(error) for rule, error in rivals.refusals.items()}
        print_json({"conflict": rivals.conflict, "rules": results, "refused": refused})
        return
    if view or len(rivals.results) + len(rivals.refusals) > 1:
        headers, rows = rivals_listing(rivals, view or ("decision" if acts else "mass"), acts)
        print_listing(Listing(headers[:-1], [row[:-1] for row in rows]))
        for row in (row for row in rows if row[-1]):
            note(f"{row[0]} is left blank: {row[-1]}")
    else:
        _print_result(*rivals.results.values(), acts=acts)
    click.echo(f"Conflict between the sources: {format_share(rivals.conflict)}")


def _print_result(result: MassFunction, *, acts: Utilities) -> None:
    from workbench.engine.beliefs.decisions import decide
    from workbench.engine.beliefs.measures import MEASURES
    from workbench.reports.lab import calculator_tables as tables
    from workbench.reports.lab.listing import Listing

    print_listing(tables.sets_listing(result))
    if result.is_void:
        return
    print_listing(tables.states_listing(result), most=None)
    print_listing(Listing(list(MEASURES), [[each(result) for each in MEASURES.values()]]))
    if acts:
        print_listing(tables.decision_listing(decide(result, acts)), most=None)
    if result.conflict:
        click.echo("The probabilities, measures and expectations leave out the mass on ∅.")


def _result_json(result: MassFunction, acts: Utilities) -> dict[str, object]:
    from workbench.engine.beliefs.decisions import decide
    from workbench.engine.beliefs.measures import MEASURES, plausibility_probability

    found = masses_json(result)
    if not result.is_void:
        found["plausibility_probability"] = plausibility_probability(result)
        found |= {each.__name__: each(result) for each in MEASURES.values()}
        if acts:
            found["decision"] = asdict(decide(result, acts))
    return found
