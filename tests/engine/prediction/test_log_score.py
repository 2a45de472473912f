import math
from contextlib import suppress

import numpy as np
import pytest

import workbench as wb
from tests.engine.prediction.test_predictions import any_cells
from tests.engine.validation.cases import parity, pump, table_of
from tests.random_networks import random_network
from workbench.engine.prediction.cases import record_findings
from workbench.engine.prediction.log_score import log_scores, measure_of, unlinked_log_scores


def test_a_records_score_is_its_log_mass_with_gaps_summed_out():
    model = parity(linked=True)
    data = table_of(model, {("h", "h"): 1, ("h", "t"): 1, (None, "t"): 1, ("*", "t"): 1})
    assert measure_of(model) == "mass"
    assert np.exp(log_scores(model, data).logs) == pytest.approx([0.4, 0.1, 0.5, 0])
    unlinked = unlinked_log_scores(wb.infer(model), data, "answer")
    assert np.exp(unlinked) == pytest.approx([0.25, 0.25, 0.5, 0])


def test_any_other_model_gives_the_log_plausibility():
    model = pump()
    rest = [None] * (len(model.variables) - 1)
    data = table_of(model, {("old", *rest): 1, ("*", *rest): 1})
    assert measure_of(model) == "plausibility"
    expected = [math.log(wb.infer(model)["Oil"].pl("old")), 0]
    assert log_scores(model, data).logs == pytest.approx(expected)


def inferred(model, data):
    expected = np.full(len(data), -math.inf)
    for row in range(len(data)):
        with suppress(wb.TotalConflictError):
            findings = record_findings(model, data, row)
            expected[row] = wb.infer(model, findings, query=(), method="exact").log_plausibility
    return expected


def test_a_few_records_of_a_network_with_ignorance_score_their_exact_plausibility():
    model = random_network(2, "by_state")
    data = any_cells(model, 150, 1)
    np.testing.assert_allclose(log_scores(model, data).logs, inferred(model, data), atol=1e-9)


def test_many_records_are_sampled_and_the_score_says_so():
    model = wb.random_network(12, seed=1)
    data = wb.sample(model, 1500, seed=1)
    scored, first = wb.score(model, data), data.take(range(40))
    logs = scored.logs()
    assert (abs(logs.model[:40] - inferred(model, first)) <= 4.5 * logs.errors[:40] + 1e-9).all()
    assert "Sampled in" in scored.notes[-1]
    assert scored.log_score == wb.score(model, data).log_score
    assert 0 < abs(scored.log_score - wb.score(model, data, seed=1).log_score) < 0.02


def test_scoring_whole_configurations_can_be_cancelled():
    def cancel(*_):
        raise wb.CancelledError

    a, b = (wb.Variable(name, ("h", "t")) for name in "AB")
    prior = wb.Table.from_rows(a, [], {(): {"h": 0.5, "*": 0.5}})
    model = wb.Network([a, b], [prior, wb.Table.from_rows(b, [a], {("h",): {"h": 0.5, "t": 0.5}})])
    assert measure_of(model) == "plausibility"
    with pytest.raises(wb.CancelledError):
        log_scores(model, table_of(model, {("h", "h"): 1}), progress=cancel)
