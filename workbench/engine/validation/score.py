"""The score line of the verdict: does the model predict records better than its marginals do?"""

import math
from dataclasses import replace

import numpy as np

from workbench.engine.errors import LimitError
from workbench.engine.inference.queries import infer
from workbench.engine.network.network import Network
from workbench.engine.prediction.log_score import (
    log_scores,
    mean_ignorance,
    measure_of,
    reading_of,
    unlinked_log_scores,
)
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import Dataset
from workbench.engine.records.selection import take
from workbench.engine.validation.agreement import LEAST_RECORDS
from workbench.engine.validation.outcomes import ROUNDING, Score
from workbench.engine.validation.setting import Setting
from workbench.engine.validation.verdicts import Verdict, verdict_of

# Each plausibility takes a propagation, so it is found for a sample of about this many cells.
_PLAUSIBILITY_CELLS = 3_000
# A plausibility cannot refute a model, so records go unscored past these bytes and nanoseconds.
_MEMORY, _EFFORT = 1 << 25, 5e8
_STANDARD_ERRORS = 2.0


def score_records(setting: Setting, progress: Progress, *, representative: bool) -> Score:
    """Score the records. Only a mass can refute a model, as plausibility rewards ignorance.

    Records that are not `representative`, having been gathered under the findings, refute it
    only by being impossible.
    """
    network, data, measure = setting.network, setting.data, measure_of(setting.network)
    if measure == "plausibility":
        data = _some(data, setting.own_seed)
    try:
        marginals = infer(network, query=list(data.by_name), seed=setting.seed)
        logs, _ = log_scores(
            network,
            data,
            _EFFORT,
            method="exact",
            memory=_MEMORY,
            seed=setting.own_seed,
            progress=progress,
        )
    except LimitError:
        return Score(Verdict.NOT_REFUTED, measure)
    unlinked = unlinked_log_scores(marginals, data, reading_of(network))
    counts = data.weights
    possible = np.isfinite(logs) & np.isfinite(unlinked)
    records, impossible = float(counts[possible].sum()), float(counts[~possible].sum())
    score = Score(Verdict.NOT_REFUTED, measure, records, impossible)
    if records:
        weights, gains = counts[possible] / records, logs[possible] - unlinked[possible]
        variance = float(weights @ (gains - weights @ gains) ** 2)
        score = replace(
            score,
            model=float(weights @ logs[possible]),
            no_arcs=float(weights @ unlinked[possible]),
            standard_error=math.sqrt(variance / max(records - 1, 1)),
            ignorance=mean_ignorance(marginals.values()),
        )
    return _judged(score, setting, representative) if measure == "mass" else score


def _judged(score: Score, setting: Setting, representative: bool) -> Score:
    training = setting.network.training
    # Akaike's estimate of how much better fitted arcs score on their own records than on others.
    optimism = _parameters_of_arcs(setting.network) / training.records if training else 0.0
    p_value = 0.0 if score.impossible and not training else 1.0
    if representative and (shortfall := -score.gain - optimism) > 0:
        # Markov's bound on a likelihood ratio holds however skewed the scores are.
        bound = math.exp(-shortfall * score.records / (1 + setting.fit_ratio))
        p_value = min(p_value, bound)
    adjusted = min(1.0, p_value / setting.shares.score) if setting.shares.score else 1.0
    overfit = optimism / 2 if setting.on_training_data else 0.0
    is_better = score.gain - overfit > _STANDARD_ERRORS * score.standard_error + ROUNDING
    verdict = verdict_of(
        adjusted,
        setting.alpha,
        enough=score.records >= LEAST_RECORDS,
        training=setting.on_training_data or not is_better,
    )
    return replace(score, verdict=verdict, is_better=is_better, adjusted_p_value=adjusted)


def _parameters_of_arcs(network: Network) -> float:
    """Count the free masses that arcs add. A row has no more than it has records."""
    total = 0.0
    for table in network.tables:
        free = len(table.sets) - 1
        rows = np.full(table.row_count, free) if table.support is None else table.support
        total += max(float(np.minimum(rows, free).sum()) - free, 0.0)
    return total


def _some(data: Dataset, seed: int) -> Dataset:
    size = max(_PLAUSIBILITY_CELLS // len(data.columns), int(LEAST_RECORDS))
    if len(data) <= size:
        return data
    chances = None if data.counts is None else data.counts / data.total
    rows = np.random.default_rng(seed).choice(len(data), size, chances is not None, chances)
    return replace(take(data, rows), counts=None)
