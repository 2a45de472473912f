"""A model beside records, with a verdict on its marginals, its links and its score."""

import math
from dataclasses import dataclass
from functools import cached_property

from workbench.engine.beliefs.bounds import REMEDY, out_of_range
from workbench.engine.beliefs.distance import jousselme_distance
from workbench.engine.errors import DataError, TotalConflictError, look_up
from workbench.engine.inference.queries import infer
from workbench.engine.learning.settings import check_alpha
from workbench.engine.network.findings import AnyFinding, Findings, in_force, read_findings
from workbench.engine.network.network import Network
from workbench.engine.notebook import Displayable
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.alignment import aligned
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal, Result
from workbench.engine.validation import summary
from workbench.engine.validation.agreement import LEAST_RECORDS, agreement, holm, share_p_value
from workbench.engine.validation.estimates import SetComparison, side_by_side
from workbench.engine.validation.outcomes import Links, Score
from workbench.engine.validation.setting import Setting
from workbench.engine.validation.verdicts import ALPHA, Verdict, overall, verdict_of


@dataclass(frozen=True)
class VariableComparison:
    """One variable. `adjusted_p_value` allows for the other tests, and decides the verdict.

    `gaps` is how many of the records behind `data` needed a cell completed by the model.
    """

    name: str
    model: Marginal
    data: Marginal
    p_value: float
    adjusted_p_value: float
    verdict: Verdict
    alpha: float
    gaps: float = 0.0

    @property
    def agrees(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self.verdict.passes

    @cached_property
    def distance(self) -> float:
        """The Jousselme distance between the two marginals, from 0 to 1."""
        return round(jousselme_distance(self.model, self.data), 14)

    @cached_property
    def fault(self) -> str:
        """What to show in place of the model's bars, if its Bel or Pl is far outside 0 to 1."""
        return f"{fault} {REMEDY}" if (fault := out_of_range(self.model)) else ""

    @cached_property
    def sets(self) -> tuple[SetComparison, ...]:
        """m, Bel, Pl and BetP from both sides, with intervals at confidence 1 − `alpha`."""
        return side_by_side(self.model, self.data, self.alpha, self.gaps)

    @property
    def severity(self) -> tuple[int, float, float]:
        """Sorts the worst first: by verdict, by p-value, and by distance where that is 0."""
        return self.verdict.rank, self.p_value, self.p_value or -self.distance


@dataclass(frozen=True, eq=False)
class Comparison(Displayable):
    """Model against data, under one error rate: the marginals, the `links` and the `score`.

    `variables` maps each name to the comparison of its marginals, worst first. If the findings
    leave no record, there are none. `conflicts_differ` says that the findings leave more or fewer
    records than the model and chance explain. That is no part of the verdict, since records may
    have been gathered under the findings.
    """

    setting: Setting
    model: Result
    data: Result
    variables: dict[str, VariableComparison]
    links: Links
    conflicts_differ: bool
    _score: Score | None

    def __getitem__(self, name: str) -> VariableComparison:
        return look_up(name, self.variables, where="comparison")

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.variables)} variables: {self.verdict}>"

    @property
    def network(self) -> Network:
        """The model."""
        return self.setting.network

    @property
    def findings(self) -> tuple[AnyFinding, ...]:
        """The findings in force."""
        return self.setting.findings

    @property
    def records(self) -> float:
        """The number of records, before the findings."""
        return self.setting.data.total

    @property
    def alpha(self) -> float:
        """How often chance may refute a true model, over all three lines."""
        return self.setting.alpha

    @property
    def on_training_data(self) -> bool:
        """Whether the model was fitted to these very records."""
        return self.setting.on_training_data

    @cached_property
    def score(self) -> Score:
        """The records' log score. A plausibility decides nothing, so it waits to be asked for."""
        from workbench.engine.validation.score import score_records

        return self._score or score_records(self.setting, silent, representative=False)

    @cached_property
    def marginals_verdict(self) -> Verdict:
        """The verdict on the marginals alone."""
        return overall([each.verdict for each in self.variables.values()])

    @property
    def verdict(self) -> Verdict:
        """The verdict on the whole model. Any line refutes it; marginals and links must confirm."""
        if self._score and self._score.verdict is Verdict.DISAGREES:
            return Verdict.DISAGREES
        verdicts = [self.marginals_verdict]
        if len(self.variables) > 1:
            verdicts.append(self.links.verdict)
        if self.setting.mended.biased:
            verdicts.append(Verdict.NOT_REFUTED)
        return min(verdicts, key=lambda each: each.rank)

    @property
    def agrees(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self.verdict.passes

    @property
    def headline(self) -> str:
        """The verdict as a sentence."""
        return summary.headline(self)

    @property
    def lines(self) -> tuple[summary.Line, summary.Line, summary.Line]:
        """The marginals, the links and the score, in words."""
        return summary.lines(self)

    @property
    def disagreeing(self) -> list[str]:
        """The variables whose marginals differ, worst first."""
        return [v.name for v in self.variables.values() if v.verdict is Verdict.DISAGREES]


def compare(
    network: Network,
    data: Dataset,
    findings: Findings = None,
    *,
    alpha: float = ALPHA,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Comparison:
    """Reason from the model and from the data under the same findings, and test the model.

    Each variable's marginal, each pair's link and the records' log score are tested.

    Parameters
    ----------
    network
        The model.
    data
        Records, a data frame or a path.
    findings
        As in `infer`.
    alpha
        The level: a true model is refuted in at most this share of samples.
    seed
        Fixes the draws that complete gaps, and those from a model that has to be sampled.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Comparison
        It has `agrees`, `verdict`, `headline`, `links` and `score`, and each variable's figures
        under its name.

    Raises
    ------
    DataError
        If a finding is on a variable with no column.
    TotalConflictError
        If the model rules the findings out.

    References
    ----------
    Kłopotek, "Reasoning from data in the mathematical theory of evidence", arXiv:1811.04790.

    Examples
    --------
    >>> import workbench as wb
    >>> model = wb.random_network(4, 2, kind="precise", seed=1)
    >>> data = wb.sample(model, 2000, seed=1)
    >>> wb.compare(model, data).agrees
    True
    >>> unlinked = wb.compare(wb.fit(wb.Network(model.variables), data), data)
    >>> unlinked.agrees, unlinked.links.reproduced
    (False, 0.0)
    """
    # The window and reports import this module for its values, and must not wait for kernels.
    from workbench.engine.prediction.log_score import measure_of
    from workbench.engine.validation.gaps import mend
    from workbench.engine.validation.links import compare_links
    from workbench.engine.validation.score import score_records

    check_alpha(alpha)
    given = in_force(read_findings(findings, network.by_name))
    data = aligned(data, network.variables)
    observed = set()
    for finding in given:
        for variable in finding.relation(network.by_name).scope:
            observed.add(variable.name)
            if variable.name not in data.by_name:
                raise DataError(f"finding {finding}", f"the data have no column {variable.name!r}")
    query = None if len(data.columns) == len(network.variables) else list(data.by_name)
    from_model = infer(network, given, query=query, seed=seed, progress=portion(progress, 0, 0.1))
    mended = mend(network, data, seed, portion(progress, 0.1, 0.3))
    setting = Setting(network, data, mended, given, alpha, seed)
    from_data = recorded = _counted(mended.data, given, portion(progress, 0.3, 0.35))
    if mended.completed:
        recorded = _counted(data, given, portion(progress, 0.35, 0.4))
    # Biased gaps under a finding bias all the records that it leaves.
    unbiased = (
        [] if observed & {*mended.biased} else [n for n in recorded if n not in mended.biased]
    )
    names = [name for name in unbiased if recorded[name].records]
    variables = _variables(setting, names, from_model, from_data, recorded)
    refuted = {name for name, each in variables.items() if each.verdict is Verdict.DISAGREES}
    links = compare_links(setting, names, refuted, portion(progress, 0.4, 0.85))
    differ = _conflicts_differ(setting, from_model, from_data, variables)
    score = None
    if measure_of(network) == "mass":
        score = score_records(setting, portion(progress, 0.85, 1), representative=not differ)
    return Comparison(setting, from_model, from_data, variables, links, differ, score)


def _counted(data: Dataset, findings: tuple[AnyFinding, ...], progress: Progress) -> Result:
    try:
        return infer(data, findings, progress=progress)
    except TotalConflictError:
        return Result((), dict[str, Marginal]().__getitem__, "data", -math.inf)


def _variables(
    setting: Setting, names: list[str], model: Result, data: Result, recorded: Result
) -> dict[str, VariableComparison]:
    """Test each marginal. Only recorded cells count towards being enough."""
    alpha, variables = setting.alpha, []
    tests = [agreement(model[name], data[name], setting.fit_ratio) for name in names]
    corrected = holm([test.p_value for test in tests], setting.shares.marginals).tolist()
    for name, (p_value, testable), adjusted in zip(names, tests, corrected, strict=True):
        enough = testable and recorded[name].effective_records >= LEAST_RECORDS
        verdict = verdict_of(adjusted, alpha, enough=enough, training=setting.on_training_data)
        gaps = max(0.0, round(data[name].records - recorded[name].records, 6))
        marginals = model[name], data[name]
        variables.append(
            VariableComparison(name, *marginals, p_value, adjusted, verdict, alpha, gaps)
        )
    return {each.name: each for each in sorted(variables, key=lambda each: each.severity)}


def _conflicts_differ(
    setting: Setting, model: Result, data: Result, variables: dict[str, VariableComparison]
) -> bool:
    left = max((each.data.records for each in variables.values()), default=0.0)
    records = left / math.exp(data.log_plausibility) if left else setting.data.total
    drawn = min((each.model.records for each in variables.values()), default=math.inf)
    p_value = share_p_value(
        math.exp(model.log_plausibility),
        math.exp(data.log_plausibility),
        records / (1 + setting.fit_ratio + left / drawn),
    )
    return p_value * (len(variables) + 1) < setting.alpha
