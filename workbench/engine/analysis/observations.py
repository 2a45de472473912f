"""What to observe next: how much each variable's outcome would say about a target."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.engine import limits
from workbench.engine.analysis.common_draws import ALL, REPLICATES, Batch, CommonDraws, ones
from workbench.engine.analysis.question import active_findings, bearing_on
from workbench.engine.analysis.ranking import Ranked, error_of, ranked
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import membership
from workbench.engine.errors import LimitError
from workbench.engine.inference.queries import infer
from workbench.engine.inference.query import Query
from workbench.engine.inference.reasoner import reasoner_for
from workbench.engine.network.evidence import allowed_states
from workbench.engine.network.findings import AnyFinding, Finding, Findings
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable, scope_name
from workbench.engine.progress import Progress, silent
from workbench.engine.results import Marginal, Result

# Counted nanoseconds, for all the candidates together.
_WITNESS_EFFORT = 1.2e9
# Plain draws would seldom show a state of the target that is less plausible than this.
_RARE = 1e-3
_BEL, _PL, _BETP = range(3)
# Information below this share of the target's entropy is rounding error, and counts as 0.
_CANCELLED = 1e-13


class Sight(NamedTuple):
    """One `state` that may be seen, its `chance` by BetP, and the target's states after it."""

    state: str
    chance: float
    bel: tuple[float, ...]
    pl: tuple[float, ...]
    betp: tuple[float, ...]
    standard_error: float


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """Observing `variable` gives `information` about the target, in bits, with that error.

    `width` is the Pl − Bel that is expected to be left, as a mean over the target's states.
    """

    variable: str
    information: float
    width: float
    standard_error: float
    _states: tuple[str, ...] = field(repr=False)
    _first: int = field(repr=False)
    # For the outcomes of all the candidates: their chances, the target's beliefs, their errors.
    _figures: tuple[Floats, Floats, Floats] = field(repr=False)

    @property
    def outcomes(self) -> list[Sight]:
        """The states that can be seen."""
        own = (each[self._first : self._first + len(self._states)] for each in self._figures)
        return [
            Sight(state, chance, tuple(bel), tuple(pl), tuple(betp), error)
            for state, chance, (bel, pl, betp), error in zip(
                self._states, *(each.tolist() for each in own), strict=True
            )
            if chance
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Observations(Ranked[Observation]):
    """The candidates, most informative first. `entropy` is all there is to learn of `target`."""

    target: str
    marginal: Marginal
    entropy: float


def next_observations(
    network: Network,
    target: str,
    findings: Findings = None,
    *,
    candidates: Iterable[str] | None = None,
    seed: int | None = 0,
    progress: Progress = silent,
) -> Observations:
    """Rank `candidates`, or all variables not yet known, by what they would say about `target`.

    The information is the mutual information between the outcome, by BetP, and the target, by BetP
    after that outcome.

    Parameters
    ----------
    network
        The model.
    target
        The name of the variable in question.
    findings
        As in `infer`.
    candidates
        The variables that can be observed.
    seed
        Fixes any random draws.
    progress
        Called with the fraction done and a few words.

    Returns
    -------
    Observations
        A list, the best first. Each has `variable`, `information` in bits, and `outcomes`.

    Raises
    ------
    ModelError
        If a variable is unknown.
    TotalConflictError
        If the findings are impossible.

    Examples
    --------
    >>> import workbench as wb
    >>> coin, copy = (wb.Variable(name, ("yes", "no")) for name in ("Coin", "Copy"))
    >>> toss = wb.fillers.from_interval(coin, "yes", 0.5, 0.5)
    >>> net = wb.Network((coin, copy), (toss, wb.fillers.or_gate(copy, [coin])))
    >>> [(each.variable, each.information) for each in wb.next_observations(net, "Coin")]
    [('Copy', 1.0)]
    """
    active, aim = active_findings(network, findings), network.variable(target)
    allowed = allowed_states(each.relation(network.by_name) for each in active)
    known = {target, *(scope[0].name for scope, mask in allowed.items() if mask.bit_count() == 1)}
    names = dict.fromkeys(network.by_name if candidates is None else candidates)
    variables = [network.variable(name) for name in names if name not in known]
    wanted = None if candidates is None else [target, *names]
    now = infer(network, active, query=wanted, seed=seed, progress=progress)
    entropy = sum(-p * float(np.log2(p)) for p in now[target].betp().values() if p > 0) + 0.0
    entries: list[Observation] = []
    if variables:
        case = _Case(network, active, aim, variables, wanted, seed or 0, progress)
        entries = _observations(variables, *_beliefs(case, now), entropy)
    errors = [each.standard_error for each in entries]
    found = ranked(entries, [each.information for each in entries], errors)
    return Observations(network, active, *found, any(errors), target, now[target], entropy)


class Relevance(dict[str, float]):
    """The share of a target's entropy that each variable would remove."""


def relevance(
    network: Network, target: str, findings: Findings = None, *, progress: Progress = silent
) -> Relevance:
    """Return how much each variable matters to `target`, from 0 to 1.

    That is the share of the target's entropy that observing it would remove. A known variable has
    0, and the target 1.

    Parameters
    ----------
    network
        The model.
    target
        The name of the variable in question.
    findings
        As in `infer`.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        As `next_observations` does.

    Examples
    --------
    >>> import workbench as wb
    >>> a, b = (wb.Variable(name, ("yes", "no")) for name in "AB")
    >>> wb.relevance(wb.Network((a, b)), "A")
    {'A': 1.0, 'B': 0.0}
    """
    found = next_observations(network, target, findings, progress=progress)
    shares = {each.variable: min(each.information / (found.entropy or 1), 1.0) for each in found}
    return Relevance(dict.fromkeys(network.by_name, 0.0) | shares | {target: 1.0})


class _Case(NamedTuple):
    network: Network
    findings: tuple[AnyFinding, ...]
    target: Variable
    candidates: Sequence[Variable]
    wanted: list[str] | None
    seed: int
    progress: Progress

    def given(self, variable: Variable, state: str, wanted: list[str] | None) -> Result:
        findings = (*self.findings, Finding(variable.name, (state,)))
        return infer(self.network, findings, query=wanted, seed=self.seed, progress=self.progress)


def _beliefs(case: _Case, now: Result) -> tuple[Floats, Floats]:
    """Return each outcome's chance, and the target's Bel, Pl and BetP by state after it.

    Along the first axis of both is the estimate and, if it is sampled, replicates that scatter
    around it as its error does.
    """
    marginals = [now[each.name] for each in case.candidates]
    chances = np.array([[chance for each in marginals for chance in each.betp().values()]])
    is_precise = all(mask.bit_count() == 1 for mask, _ in now[case.target.name].items())
    if now.method == "exact":
        beliefs = _by_target(case, now) if is_precise else None
        return chances, _by_outcome(case, chances[0]) if beliefs is None else beliefs
    errors = [each.pl_error([state]) for each in marginals for state in each.frame]
    noisy = _with_noise(chances[0], np.array(errors), case.seed)
    if not any(0 < pl < _RARE for pl in now[case.target.name].contour()):
        with suppress(LimitError):
            return noisy, _from_draws(case)
    return noisy, _from_witnesses(case)


def _by_target(case: _Case, now: Result) -> Floats | None:
    """Apply Bayes's rule to a precise target: one propagation for each of its states."""
    target, columns = case.target, []
    for state, chance in now[target.name].betp().items():
        after = case.given(target, state, case.wanted) if chance > 0 else now
        if after.method != "exact" or chance < 0:
            return None
        own = [after[each.name] for each in case.candidates]
        columns.append(chance * np.concatenate([each.contour() for each in own]))
    joint = np.array(columns).T
    totals = joint.sum(axis=1, keepdims=True)
    return np.repeat(_shares(joint, totals)[np.newaxis, :, np.newaxis], 3, axis=2)


def _by_outcome(case: _Case, chances: Floats) -> Floats:
    """Enter each possible outcome as a finding."""
    name, outcomes = case.target.name, [(v, state) for v in case.candidates for state in v.states]
    beliefs, errors = np.zeros((2, len(outcomes), 3, case.target.size))
    for at in np.flatnonzero(chances > 0).tolist():
        case.progress(at / len(outcomes), "Trying each outcome")
        after = case.given(*outcomes[at], [name])[name]
        beliefs[at] = after.state_beliefs(), after.contour(), list(after.betp().values())
        if after.method != "exact":
            errors[at] = [max(after.bel_error([s]), after.pl_error([s])) for s in after.frame]
    return _with_noise(beliefs, errors, case.seed + 1) if errors.any() else beliefs[np.newaxis]


def _from_draws(case: _Case) -> Floats:
    """Count, in common draws, the target's states that are left under each outcome."""
    target, network = case.target, case.network
    evidence = [each.relation(network.by_name) for each in case.findings]
    named = [target, *case.candidates, *(v for each in evidence for v in each.scope)]
    part = bearing_on(network, {each.name for each in named})
    targets = [(each,) for each in case.candidates]
    draws = CommonDraws(part, evidence, (target,), np.eye(target.size, dtype=bool), targets=targets)

    def tally(batch: Batch) -> Floats:
        allows = np.concatenate(batch.targets[1:])[:, 1:]
        # `leaves[k]` has the draws in which an outcome leaves the target exactly k states.
        leaves = np.zeros((target.size + 1, *allows[:, 0].shape), np.uint64)
        leaves[0] = ALL
        for bits in allows.swapaxes(0, 1):
            moving = leaves & bits
            leaves ^= moving
            leaves[1:] |= moving[:-1]
        by_size = np.array([ones(allows & each[:, np.newaxis]) for each in leaves[1:]])
        betp = np.tensordot(1 / np.arange(1, target.size + 1), by_size, 1)
        return np.stack([by_size[0], by_size.sum(axis=0), betp], axis=1)

    counts = draws.count(tally, case.seed, case.progress)
    seen = counts[:, :, _BETP].sum(axis=-1)[..., np.newaxis, np.newaxis]
    beliefs = _shares(counts, seen)
    # An outcome that few draws show is uncertain, even if they all agree.
    unseen = np.broadcast_to(1 / seen[0].clip(1), beliefs[0].shape)
    noise = np.random.default_rng(case.seed).normal(size=beliefs[1:].shape) * unseen
    beliefs[1:] = (beliefs[1:] + noise).clip(0, 1)
    return np.asarray(beliefs)


def _from_witnesses(case: _Case) -> Floats:
    """Sample each candidate's joint with the target, and condition it on each outcome.

    That is slower than common draws, but serves unlikely findings and rare states.
    """
    target, size = case.target, case.target.size
    reasoner = reasoner_for(case.network, limits.MEMORY_BYTES)
    pairs = tuple((each, target) for each in case.candidates)
    parsed = reasoner.parse_findings(case.findings)
    query = Query(parsed, pairs, "sampled", case.seed, case.progress, effort=_WITNESS_EFFORT)
    joints, _ = reasoner.answer(query)
    beliefs, errors = [], []
    for pair in pairs:
        joint = joints[scope_name(pair)]
        masks, masses = zip(*joint.items(), strict=True)
        members = membership(masks, len(joint.frame)).reshape(len(masks), -1, size)
        sizes = members.sum(axis=2, keepdims=True)
        measures = np.stack([members & (sizes == 1), members, members / sizes.clip(1)], axis=2)
        sums = np.tensordot(np.array(masses), measures, 1)
        seen = sums[:, _BETP].sum(axis=1)[:, np.newaxis, np.newaxis]
        cells = np.reshape([joint.pl_error([each]) for each in joint.frame], (-1, 1, size))
        beliefs.append(_shares(sums, seen))
        errors.append(np.broadcast_to(_shares(cells, seen), sums.shape))
    return _with_noise(np.concatenate(beliefs), np.concatenate(errors), case.seed + 1)


def _shares(parts: Floats, wholes: Floats) -> Floats:
    return parts / np.where(wholes > 0, wholes, np.inf)


def _with_noise(values: Floats, errors: Floats, seed: int) -> Floats:
    """Return the values, and then replicates with normal noise of their standard errors."""
    noise = np.random.default_rng(seed).normal(size=(REPLICATES, *values.shape))
    return np.concatenate([values[np.newaxis], (values + noise * errors).clip(0, 1)])


def _observations(
    variables: Sequence[Variable], chances: Floats, beliefs: Floats, entropy: float
) -> list[Observation]:
    """Sum the mutual information, and the expected Pl − Bel, over each variable's outcomes."""
    sizes = [each.size for each in variables]
    firsts, owners = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)

    after = beliefs[:, :, _BETP].clip(0)
    after = _shares(after, after.sum(axis=-1, keepdims=True))
    chances = chances.clip(0) * after[:1].any(axis=-1)
    chances = _shares(chances, np.add.reduceat(chances, firsts, axis=1)[:, owners])
    joint = chances[..., np.newaxis] * after
    lifts = _shares(after, np.add.reduceat(joint, firsts, axis=1)[:, owners])
    terms = (joint * np.log2(np.where(joint > 0, lifts, 1))).sum(axis=-1)
    information = np.add.reduceat(terms, firsts, axis=1)
    information[information < _CANCELLED * entropy] = 0
    gaps = (beliefs[0, :, _PL] - beliefs[0, :, _BEL]).mean(axis=-1)
    widths = np.add.reduceat(chances[0] * gaps, firsts).tolist()
    figures = chances[0], beliefs[0], error_of(beliefs).max(axis=(1, 2))
    columns = information[0].tolist(), widths, error_of(information).tolist(), firsts.tolist()
    return [
        Observation(variable.name, bits, width, error, variable.states, first, figures)
        for variable, bits, width, error, first in zip(variables, *columns, strict=True)
    ]
