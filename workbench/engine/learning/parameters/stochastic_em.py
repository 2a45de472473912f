"""EM with blocked Gibbs sampling, for records whose gaps are too costly to sum out.

Each round holds some of a record's unknowns at their last draws, and treats the rest exactly.

Wei and Tanner, "A Monte Carlo implementation of the EM algorithm", 1990.
Jensen, Kjærulff and Kong, "Blocking Gibbs sampling in very large probabilistic expert systems",
1995.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.exact.batch.propagation import BayesianNetwork, Records, complete, propagate
from workbench.engine.learning.parameters.priors import marginal
from workbench.engine.progress import Progress, portion

_WARMING_ROUNDS = 30
_AVERAGED_ROUNDS = 30
_CELLS_PER_VARIABLE = 64


def sampled_counts(
    network: BayesianNetwork,
    records: Records,
    maximize: Callable[[int, Floats], Floats],
    seed: int | None,
    progress: Progress,
) -> list[Floats]:
    """Return each family's expected counts, starting from the tables of `network`."""
    random, rounds = np.random.default_rng(seed), _WARMING_ROUNDS + _AVERAGED_ROUNDS
    cells = _CELLS_PER_VARIABLE * len(network.tables) + max(each.size for each in network.tables)
    # Each variable gets an extra code for each answer, which holds it fixed at that answer.
    likelihoods = [np.vstack([each, np.eye(each.shape[1])]) for each in records.likelihoods]
    first_held = np.array([len(each) for each in records.likelihoods], np.int32)
    drawn, freed_share = _first_draws(network, records, random), np.ones(len(records.codes))
    sums = [np.zeros(each.shape) for each in network.tables]
    for done in range(rounds):
        part = portion(progress, done / rounds, (done + 1) / rounds)
        counts, waiting = [np.zeros(each.shape) for each in sums], np.arange(len(drawn))
        while len(waiting):
            held = random.random((len(waiting), len(sums))) >= freed_share[waiting, np.newaxis]
            last = drawn[waiting]
            codes = np.where(held & (last >= 0), first_held + last, records.codes[waiting])
            block = Records(likelihoods, codes, records.weights[waiting], np.arange(len(waiting)))
            found = propagate(
                network, block, counts=True, most_cells=cells, skip_wide=True, progress=part
            )
            counts = [so_far + more for so_far, more in zip(counts, found.counts, strict=True)]
            new = complete(network, block, random, barren=False, most_cells=cells, skip_wide=True)
            possible = np.isfinite(found.log_probabilities)
            drawn[waiting[possible]] = new[possible]
            waiting = waiting[np.isnan(found.log_probabilities)]
            freed_share[waiting] *= 0.7
        network = BayesianNetwork(network.parents, [maximize(*each) for each in enumerate(counts)])
        if done >= _WARMING_ROUNDS:
            sums = [so_far + more for so_far, more in zip(sums, counts, strict=True)]
    return [each / _AVERAGED_ROUNDS for each in sums]


def _first_draws(network: BayesianNetwork, records: Records, random: np.random.Generator) -> Ints:
    """Draw each answer from its own cell alone."""
    unlinked = BayesianNetwork([()] * len(network.tables), list(map(marginal, network.tables)))
    each_once = replace(records, group_of=np.arange(len(records.codes)))
    return complete(unlinked, each_once, random)
