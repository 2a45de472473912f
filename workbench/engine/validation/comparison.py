"""A model's marginals beside those counted from data, with a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.engine.beliefs.distance import jousselme_distance
from workbench.engine.errors import DataError, look_up
from workbench.engine.network.findings import AnyFinding, Findings, read_findings
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion, silent
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Marginal, Result
from workbench.engine.validation.agreement import agreement, holm
from workbench.engine.validation.verdicts import ALPHA, Verdict, check_alpha, overall, verdict_of


@dataclass(frozen=True)
class VariableComparison:
    """One variable. `adjusted_p_value` allows for the other tests, and decides the verdict."""

    name: str
    model: Marginal
    data: Marginal
    p_value: float
    adjusted_p_value: float
    verdict: Verdict

    @property
    def agrees(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self.verdict is Verdict.AGREES

    @cached_property
    def distance(self) -> float:
        """The Jousselme distance between the two marginals, from 0 to 1."""
        return jousselme_distance(self.model, self.data)


@dataclass(frozen=True)
class Comparison:
    """Model against data. `variables` maps each name to its comparison, worst first."""

    variables: dict[str, VariableComparison]
    model: Result
    data: Result
    alpha: float = ALPHA
    on_training_data: bool = False
    findings: tuple[AnyFinding, ...] = ()

    def __getitem__(self, name: str) -> VariableComparison:
        return look_up(name, self.variables, where="comparison")

    @property
    def verdict(self) -> Verdict:
        """The verdict on the whole model, which allows for the number of variables."""
        return overall([each.verdict for each in self.variables.values()])

    @property
    def agrees(self) -> bool:
        """Whether there are enough records, and they do not refute the model."""
        return self.verdict is Verdict.AGREES

    @property
    def disagreeing(self) -> list[str]:
        """The variables on which model and data part, worst first."""
        return [v.name for v in self.variables.values() if v.verdict is Verdict.DISAGREES]


def fit_ratio(network: Network, data: Dataset) -> float:
    """Return the records at hand over those that fitted `network`, if they are other records."""
    if network.training is None or is_training_data(network, data):
        return 0.0
    return data.total / network.training.records


def is_training_data(network: Network, data: Dataset) -> bool:
    """Say whether `network` was fitted to these very records."""
    from workbench.engine.records.selection import fingerprint

    return network.training is not None and network.training.fingerprint == fingerprint(data)


def compare_results(
    network: Network, data: Dataset, from_model: Result, from_data: Result, *, alpha: float = ALPHA
) -> Comparison:
    """Compare what `network` and `data`, aligned with it, gave under the same findings."""
    check_alpha(alpha)
    ratio = fit_ratio(network, data)
    pairs = [(name, from_model[name], from_data[name]) for name in from_model if name in from_data]
    tests = [agreement(model, counted, ratio) for _, model, counted in pairs]
    adjusted = holm([test.p_value for test in tests])
    variables = [
        VariableComparison(*pair, test.p_value, p, verdict_of(p, test.enough, alpha))
        for pair, test, p in zip(pairs, tests, adjusted, strict=True)
    ]
    ranked = {each.name: each for each in worst_first(variables)}
    return Comparison(ranked, from_model, from_data, alpha, is_training_data(network, data))


def worst_first(variables: Iterable[VariableComparison]) -> list[VariableComparison]:
    """Sort by verdict, then by p-value, and by distance where that has underflowed."""
    return sorted(variables, key=lambda v: (v.verdict.rank, v.p_value, v.p_value or -v.distance))


def compare(
    network: Network,
    data: Dataset,
    findings: Findings = None,
    *,
    alpha: float = ALPHA,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Comparison:
    """Reason from the model and from the data under the same findings, and test each variable."""
    from workbench.engine.reasoning import infer
    from workbench.engine.records.alignment import aligned

    heard = tuple(each for each in read_findings(findings, network.by_name) if each.enabled)
    data = aligned(data, network.variables)
    if not any(name in network.by_name for name in data.by_name):
        raise DataError("data", "no column has the name of a variable of the model")
    from_model = infer(network, heard, seed=seed, progress=portion(progress, 0, 0.5))
    from_data = infer(data, heard, progress=portion(progress, 0.5, 1))
    comparison = compare_results(network, data, from_model, from_data, alpha=alpha)
    return replace(comparison, findings=heard)
