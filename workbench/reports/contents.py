"""What a validation report says, section by section."""

from collections.abc import Iterator, Sequence
from datetime import date

from workbench.engine.formatting import counted, percent
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress
from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.estimates import SetComparison
from workbench.engine.validation.explanation import Explanation
from workbench.engine.validation.sweep import Sweep
from workbench.reports import tables, wording
from workbench.reports.blocks import VERDICT_COLOURS, Banner, Block, Facts, Heading, Paragraph
from workbench.reports.network_figure import network_drawing
from workbench.reports.validation_figures import (
    beliefs_drawing,
    influences_drawing,
    overview_drawing,
)

_MOST_DRAWN, _MOST_DETAILED, _MOST_SETS, _MOST_LINES = 500, 100, 16, 20

_METHOD = (
    "The model's marginals come from Dempster's rule. The data's are counted: each record is "
    "intersected with the findings, and dropped if nothing is left. A record is left out of any "
    "count that needs a cell which was not recorded.",
    "Each variable is tested with Pearson's statistic on the counts of its focal sets. Sets that "
    "are expected fewer than five times are pooled, and the rarest have an exact test. The test "
    "allows for record weights, for a model's having been fitted to other records, and for "
    "sampled marginals. Verdicts use p-values corrected by Holm's method for the number of "
    "comparisons. Agreement means that these records do not refute the model, not that it is true.",
    "m is the mass on exactly a set, Bel the mass that implies it, Pl the mass that does not "
    "rule it out, and BetP its pignistic probability. Intervals are "
    "Wilson's, and each holds on its own. The Jousselme distance runs from 0, for equal mass "
    "functions, to 1.",
)


def opening(title: str, network: Network, facts: dict[str, str]) -> Iterator[Block]:
    """Yield the title, and what was examined."""
    sizes = [counted(len(network.variables), "variable"), counted(len(network.arcs), "arc")]
    sizes += [counted(len(network.relations), "relation")] if network.relations else []
    yield Heading(title, 1)
    yield Facts({"Model": ", ".join(sizes), **facts, "Date": date.today().isoformat()})


def comparison_facts(comparison: Comparison, data_name: str) -> dict[str, str]:
    """Return the data and the findings that a comparison rests on."""
    facts = {
        "Data": ", ".join(filter(None, (data_name, counted(comparison.records, "record")))),
        "Findings": wording.findings_text(comparison.findings),
    }
    return facts | (
        {"Conflict": wording.conflict_summary(comparison)} if comparison.findings else {}
    )


def verdict_section(
    comparison: Comparison, sweep: Sweep | None, notes: Sequence[str]
) -> Iterator[Block]:
    """Yield the verdict, and all that qualifies it."""
    colour = VERDICT_COLOURS[comparison.verdict]
    yield Banner(wording.headline(comparison), wording.comparison_summary(comparison), colour)
    if sweep and sweep.verdict is not comparison.verdict:
        title, colour = wording.sweep_headline(sweep), VERDICT_COLOURS[sweep.verdict]
        yield Banner(title, wording.sweep_summary(sweep), colour)
    yield from map(Paragraph, (*notes, *wording.comparison_notes(comparison)))


def network_section(
    network: Network, variables: Sequence[VariableComparison], progress: Progress
) -> Iterator[Block]:
    """Yield the drawing of the network, if a page can show it."""
    yield Heading("The network", 2)
    if len(network.variables) <= _MOST_DRAWN:
        yield network_drawing(network, {each.name: each.verdict for each in variables}, progress)
    else:
        yield Paragraph(f"With more than {_MOST_DRAWN} variables, it is too large to draw here.")
    if network.description:
        yield Paragraph(network.description)


def variables_section(comparison: Comparison) -> Iterator[Block]:
    """Yield every variable's verdict, worst first."""
    if comparison.variables:
        yield Heading("Variables, worst first", 2)
        yield overview_drawing(comparison)
        yield tables.variables_table(comparison)


def sweep_section(sweep: Sweep) -> Iterator[Block]:
    """Yield the findings under which model and data part most."""
    yield Heading("Under each single finding", 2)
    shown = _cut_short(_MOST_LINES, len(sweep.trials), "worst")
    yield Paragraph(f"{wording.sweep_summary(sweep)}{shown}", caption=True)
    yield tables.sweep_table(sweep, _MOST_LINES)


def explanation_section(explanation: Explanation) -> Iterator[Block]:
    """Yield what each source adds to a belief, or to the conflict."""
    yield Heading(f"Explanation of {explanation.statement or 'the conflict'}", 2)
    yield Banner(
        wording.explanation_headline(explanation), wording.explanation_summary(explanation)
    )
    bars = "solid to Bel and lighter to Pl" if explanation.statement else "the conflict"
    shown = _cut_short(_MOST_LINES, len(explanation.influences), "largest")
    findings = wording.findings_text(explanation.findings)
    yield Paragraph(f"Findings: {findings}. Bars are {bars}.{shown}", caption=True)
    yield influences_drawing(explanation, _MOST_LINES)
    yield tables.influences_table(explanation, _MOST_LINES)
    yield from map(Paragraph, wording.explanation_notes(explanation))


def details_section(comparison: Comparison, progress: Progress) -> Iterator[Block]:
    """Yield each variable's bars and numbers, then the method."""
    variables = list(comparison.variables.values())
    if variables:
        yield Heading("Model and data, side by side", 2)
        yield Paragraph(
            "Bars are solid to Bel and lighter to Pl, with a tick at BetP. Thin lines and "
            f"brackets give {percent(1 - comparison.alpha)} confidence intervals."
            f"{_cut_short(_MOST_DETAILED, len(variables), 'worst')}",
            caption=True,
        )
    for each in variables[:_MOST_DETAILED]:
        progress(0, f"Describing {each.name}")
        shown = _cut_short(_MOST_SETS, len(each.sets), "that differ most")
        yield Heading(each.name, 3)
        yield Paragraph(f"{wording.variable_summary(each)}{shown}", caption=True)
        states = [one for one in each.sets if one.mask.bit_count() == 1]
        yield beliefs_drawing(each.name, _most_different(states))
        yield tables.sets_table(_most_different(each.sets))
    yield Heading("Method", 2)
    yield from map(Paragraph, _METHOD)


def _most_different(sets: Sequence[SetComparison]) -> list[SetComparison]:
    by_gap = sorted(sets, key=lambda each: -abs(each.model.m.value - each.data.m.value))
    kept = {each.mask for each in by_gap[:_MOST_SETS]}
    return [each for each in sets if each.mask in kept]


def _cut_short(most: int, count: int, which: str) -> str:
    return f" Shown are the {most} {which}, of {count:,}." if count > most else ""
