import numpy as np
import pytest

from tests.engine.exact.test_batch import joints, random_case
from workbench.engine.exact.batch.propagation import BayesianNetwork, Records, propagate
from workbench.engine.prediction.batches import propagate_records


@pytest.mark.parametrize("seed", range(12))
def test_many_records_of_uncertain_cells_equal_enumeration(seed):
    network, likelihoods, _ = random_case(seed)
    random = np.random.default_rng(seed)
    likelihoods = [random.random((9, each.shape[1])).round(1) for each in likelihoods]
    columns = [random.integers(0, 9, 3000) for _ in likelihoods]
    found = propagate_records(network, Records.merged(likelihoods, columns), range(7))
    joint = joints(network, likelihoods, columns)
    totals = joint.reshape(3000, -1).sum(axis=1)
    np.testing.assert_allclose(np.exp(found.log_probabilities), totals)
    for v in range(7):
        with np.errstate(invalid="ignore"):
            expected = np.einsum(joint, [7, *range(7)], [7, v]) / totals[:, np.newaxis]
        np.testing.assert_allclose(found.posteriors[v], expected)


def test_strong_cells_for_one_state_and_then_for_its_rival_do_not_underflow():
    copy, random = np.eye(6), np.random.default_rng(0)
    network = BayesianNetwork([(), *((v,) for v in range(39))], [np.full(6, 1 / 6), *[copy] * 39])
    likelihoods = [random.uniform(0.5, 1, (2, 6)) for _ in range(40)]
    for v, each in enumerate(likelihoods):
        each[:, v // 20] *= 1e-30
        each[:, 2:] *= 1e-30
    records = Records.merged(likelihoods, [random.integers(0, 2, 1000) for _ in likelihoods])
    found, alone = (
        propagate_records(network, records, [0]),
        propagate(network, records, posteriors=[0]),
    )
    assert np.isfinite(found.log_probabilities).all()
    np.testing.assert_allclose(found.log_probabilities, alone.log_probabilities)
    np.testing.assert_allclose(found.posteriors[0], alone.posteriors[0], atol=1e-12)
