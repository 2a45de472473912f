"""The verdict in words: one headline and three lines, the same wherever they are shown."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from workbench.engine.formatting import counted, format_count, listed
from workbench.engine.validation.verdicts import Verdict

if TYPE_CHECKING:
    from workbench.engine.validation.comparison import Comparison
    from workbench.engine.validation.outcomes import Links, Score

_LONGEST_LIST = 90


class Line(NamedTuple):
    """One of the verdict's three lines: its own verdict, the main figure, and the grounds."""

    name: str
    verdict: Verdict
    figure: str
    text: str


def headline(comparison: Comparison) -> str:
    """Return the verdict as a title, which says of a refuted model how useful it is."""
    verdict = comparison.verdict
    if verdict is Verdict.TOO_FEW:
        return "Too few records to judge the model"
    if verdict is Verdict.AGREES:
        return "The model agrees with the data"
    if verdict is Verdict.NOT_REFUTED:
        if comparison.on_training_data:
            return "The model is not refuted, but its own training data cannot confirm it"
        return "The model is not refuted, but only part of it could be tested"
    return f"The model disagrees with the data: {_how_wrong(comparison)}"


def lines(comparison: Comparison) -> tuple[Line, Line, Line]:
    """Return the marginals, the links and the score."""
    return _marginals(comparison), _links(comparison.links), _score(comparison.score)


def _how_wrong(comparison: Comparison) -> str:
    score, links, wrong = comparison.score, comparison.links, len(comparison.disagreeing)
    faults = ((wrong, "marginal"), (len(links.missed), "link"))
    missed = [counted(count, what) for count, what in faults if count]
    misses = f"misses {listed(missed)}" if missed else ""
    if score.impossible and score.verdict is Verdict.DISAGREES:
        ruled_out = f"it rules out {counted(score.impossible, 'record')}"
        return f"{ruled_out}, and {misses}" if misses else ruled_out
    if score.verdict is Verdict.DISAGREES:
        return "it is worse than a model with no arcs"
    if score.is_better:
        return f"it is useful, but {misses}"
    if score.measure == "mass" and score.records >= 1 and links.missed:
        return f"it is {_hardly_better(score)} than a model with no arcs, and {misses}"
    return f"it {misses}"


def _hardly_better(score: Score) -> str:
    return "not clearly better" if score.gain > 0 else "no better"


def _marginals(comparison: Comparison) -> Line:
    verdict, variables = comparison.marginals_verdict, comparison.variables
    if not variables:
        return Line("Marginals", verdict, "None compared", "No record is left to count.")
    wrong = comparison.disagreeing
    figure = f"{len(wrong):,} of {len(variables):,} differ" + "s" * (len(wrong) == 1)
    if wrong:
        names = listed(wrong)
        furthest = max(variables[name].distance for name in wrong)
        text = f"Beyond chance: {names}. " * (len(names) <= _LONGEST_LIST)
        text += f"The largest distance from the data is {furthest:.3f}, on a scale from 0 to 1."
    elif verdict is Verdict.TOO_FEW:
        text = "Even a large error could hide in so few records."
    else:
        text = "No variable's masses differ from the records' by more than chance."
    return Line("Marginals", verdict, figure, text)


def _links(links: Links) -> Line:
    if links.refusal:
        return Line("Links", links.verdict, "Not tested", f"They could not be: {links.refusal}.")
    if not links.pairs:
        return Line("Links", links.verdict, "Not tested", "There are no two variables to pair.")
    if links.verdict is Verdict.TOO_FEW:
        text = "Even a strong link could hide in so few records."
    else:
        text = f"Pairs missed beyond chance: {len(links.missed):,} of {links.pairs:,}."
    if links.reproduced is None:
        figure = f"{len(links.missed):,} missed"
        return Line("Links", links.verdict, figure, f"The records show few links or none. {text}")
    share = f"{min(links.reproduced, 0.99 if links.missed else 1):.0%}"
    text = f"The model holds {share} of the pairs' mutual information. {text}"
    return Line("Links", links.verdict, f"{share} reproduced", text)


def _score(score: Score) -> Line:
    ruled_out = f" It rules out {counted(score.impossible, 'record')}." * bool(score.impossible)
    if math.isnan(score.model):
        text = ruled_out.strip() or "The network is too tangled to score records."
        return Line("Score", score.verdict, "Not scored", text)
    means = f"{score.model:.3f}, against {score.no_arcs:.3f} with no arcs"
    if score.measure == "plausibility":
        text = (
            f"Mean log plausibility of {format_count(score.records)} records {means}. Ignorance, "
            f"here {score.ignorance:.2f}, raises it, so it decides nothing.{ruled_out}"
        )
        return Line("Score", score.verdict, f"{score.gain:+.3f} in log plausibility", text)
    if score.is_better:
        figure = "Better than no arcs"
    elif score.gain < -2 * score.standard_error:
        figure = "Worse than no arcs"
    else:
        figure = f"{_hardly_better(score).capitalize()} than no arcs"
    gain = f"{score.gain:+.3f}\N{NBSP}±\N{NBSP}{score.standard_error:.3f}"
    text = f"Mean log probability {means}: {gain} for each record.{ruled_out}"
    return Line("Score", score.verdict, figure, text)
