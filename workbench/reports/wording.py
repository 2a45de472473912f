"""What comparisons say in words: the same in the window, terminal and reports."""

from collections.abc import Sequence

from workbench.engine.formatting import (
    counted,
    format_count,
    format_p_value,
    format_share,
    listed,
    percent,
)
from workbench.engine.network.findings import AnyFinding
from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.outcomes import Link
from workbench.engine.validation.sweep import Sweep
from workbench.engine.validation.verdicts import Verdict

TRAINING_NOTE = (
    "The model was fitted to these very records, which flatter it. "
    "Hold some out, or compare with new ones."
)


def cut_short(most: int, count: int, which: str) -> str:
    """Return a sentence to append, if only `most` of `count` things are shown."""
    return f" Shown are the {most} {which}, of {count:,}." if count > most else ""


def findings_text(findings: Sequence[AnyFinding]) -> str:
    """List some findings."""
    return "; ".join(map(str, findings)) or "none"


def comparison_summary(comparison: Comparison) -> str:
    """Return what the verdict rests on."""
    records, variables = counted(comparison.records, "record"), comparison.variables
    if not variables:
        return f"None of the {records} is left to count."
    if comparison.findings:
        left = max(each.data.records for each in variables.values())
        records = f"{format_count(left)} of {records} remain under the findings"
    return f"{records}, tested at the {percent(comparison.alpha)} level."


def comparison_notes(comparison: Comparison) -> list[str]:
    """Return what a reader must know to weigh the verdict."""
    variables, training = comparison.variables, comparison.network.training
    mended = comparison.setting.mended
    thin = [each.name for each in variables.values() if each.verdict is Verdict.TOO_FEW]
    absent = [n for n in comparison.network.by_name if n not in (*variables, *mended.biased)]
    pseudo = [each.name for each in variables.values() if each.model.is_pseudo]
    notes = []
    if comparison.on_training_data:
        notes.append(TRAINING_NOTE)
    elif training:
        notes.append(
            f"The tests allow for chance in the {counted(training.records, 'other record')} "
            "that the model was fitted to."
        )
    if thin and comparison.verdict is not Verdict.TOO_FEW:
        notes.append(f"There are too few records to judge {listed(thin)}.")
    if absent and variables:
        notes.append(f"The data say nothing of {listed(absent)}.")
    if mended.completed:
        notes.append(
            f"The data's {counted(mended.gaps, 'gap')} were completed by the model, "
            "each from the rest of its record."
        )
    if mended.biased:
        notes.append(
            f"The gaps in {listed(mended.biased)} depend on other columns, so these are not "
            "judged. Gaps can be completed only in box records, by a Bayesian network or tables "
            "by answer."
        )
    if variables and comparison.conflicts_differ:
        more = "more" if comparison.data.conflict < comparison.model.conflict else "fewer"
        notes.append(
            f"The findings leave {more} records than the model expects, beyond chance. "
            "The verdict does not count that: compare with no findings too."
        )
    if not variables and comparison.findings:
        expected = comparison.records * (1 - comparison.model.conflict)
        notes.append(f"The model expects about {counted(expected, 'record')} to be left.")
    if comparison.model.method == "sampled" and variables:
        error = format_share(max(each.model.standard_error for each in variables.values()))
        notes.append(
            f"The model's marginals are sampled, with a standard error of at most {error}. "
            "The test allows for that."
        )
    if pseudo:
        notes.append(
            f"The model gives a pseudo-belief function for {listed(pseudo)}. "
            "Negative masses are shown as they are, and count as 0 in the test."
        )
    return notes


def link_summary(link: Link) -> str:
    """Say how a link is missed."""
    if link.missed > 1.05 * link.information:
        return "The model links them more strongly, or in another way"
    return f"{link.reproduced:.0%} of {link.information:.3f} bits reproduced"


def conflict_summary(comparison: Comparison) -> str:
    """Return the conflict on both sides."""
    model, data = format_share(comparison.model.conflict), format_share(comparison.data.conflict)
    return f"{model} in the model, {data} in the data"


def variable_summary(variable: VariableComparison) -> str:
    """Return one variable's verdict and its grounds."""
    gaps = f", {format_count(variable.gaps)} of them completed" if variable.gaps else ""
    return (
        f"Marginal: {variable.verdict}. Distance {format_share(variable.distance)}, "
        f"p-value {format_p_value(variable.p_value)} "
        f"(corrected {format_p_value(variable.adjusted_p_value)}), "
        f"{counted(variable.data.records, 'record')}{gaps}. {variable.fault}"
    ).rstrip()


def sweep_summary(sweep: Sweep) -> str:
    """Return what the sweep tried and found."""
    tried = sum(trial.finding is not None for trial in sweep.trials)
    if not tried:
        return "No finding leaves another variable to compare."
    refuting = sum(bool(trial.disagreeing and trial.finding) for trial in sweep.trials)
    text = (
        f"{counted(tried, 'single finding')} tried. "
        f"Model and data part under {refuting or 'none'} of them."
    )
    if any(trial.disagreeing and not trial.finding for trial in sweep.trials):
        text += " They also differ before any finding."
    if sweep.skipped:
        skipped = listed([str(finding) for finding in sweep.skipped])
        text += f" Nothing was left to compare under {skipped}."
    return text


def held_out_note(share: float, *, relearned: bool) -> str:
    """Say what became of the model before it met the held-out records."""
    what = "arcs and tables were learned" if relearned else "arcs were kept and its tables fitted"
    return (
        f"{percent(share)} of the records were held out at random for the comparison. "
        f"The model's {what} again on the other {percent(1 - share)}. "
        "A link or marginal that all the records refute is shown as they have it."
    )
