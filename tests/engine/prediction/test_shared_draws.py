import math

import numpy as np
import pytest

import workbench as wb
from tests.engine.prediction.test_log_score import inferred
from tests.engine.prediction.test_predictions import any_cells
from tests.random_networks import random_network
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.prediction.cases import blanked, record_findings
from workbench.engine.prediction.exact_cost import ExactCost
from workbench.engine.prediction.log_score import drawn_plausibilities
from workbench.engine.prediction.relevance import groups_of
from workbench.engine.prediction.shared_draws import SharedDraws
from workbench.engine.progress import silent
from workbench.engine.records.alignment import column_of

KINDS = "by_state", "boxes", "relations", "by_answer"


def drawn_beliefs(network, data, name):
    """Return the rows that were asked about, and their beliefs."""
    compiled, data = CompiledNetwork.of(network), blanked(data, name)
    groups = groups_of(compiled, data, name)
    rows, used = (each[groups.used.any(axis=1)] for each in (groups.firsts, groups.used))
    draws = SharedDraws(compiled, data, np.random.default_rng(1))
    return rows, draws.beliefs(rows, used, network.variable(name), silent)


def drawn_logs(network, data):
    return drawn_plausibilities(CompiledNetwork.of(network), data, np.random.default_rng(1), silent)


def chain_with_signs(prior, step, sign, length):
    """Hidden variables in a row, each with a sign that is recorded as on."""
    hidden = [wb.Variable(f"H{at}", ("a", "b")) for at in range(length)]
    signs = [wb.Variable(f"S{at}", ("on", "off")) for at in range(length)]
    tables = [wb.Table.by_state(hidden[0], [], (1, 2, 3), [prior])]
    tables += [
        wb.Table.by_state(hidden[at], [hidden[at - 1]], (1, 2, 3), step) for at in range(1, length)
    ]
    tables += [
        wb.Table.by_state(s, [h], (1, 2, 3), sign) for s, h in zip(signs, hidden, strict=True)
    ]
    data = wb.Dataset(tuple(column_of(each, [1], np.zeros(1, int)) for each in signs))
    return wb.Network([*hidden, *signs], tables), data


@pytest.mark.parametrize("kind", KINDS)
def test_beliefs_are_within_their_errors_of_exact_ones(kind):
    answered = 0
    for seed in range(4):
        network, name = random_network(seed, kind), f"V{seed}"
        data = any_cells(network, 30, seed)
        data = data.take(wb.predict(network, data, name).answered)
        exact = wb.predict(network, data, name)
        assert not exact.standard_errors.any()
        rows, drawn = drawn_beliefs(network, data, name)
        done = ~np.isnan(drawn.errors)
        answered += done.sum()
        assert (drawn.errors[done] <= 0.005).all()
        for measure in ("bel", "pl", "betp"):
            gaps = abs(getattr(drawn, measure) - getattr(exact, measure)[rows]).max(axis=1)
            assert (gaps <= np.minimum(4.5 * drawn.errors + 1e-9, 0.02))[done].all()
    assert answered > 10


@pytest.mark.parametrize("kind", KINDS)
def test_plausibilities_are_within_their_errors_of_exact_ones(kind):
    sampled = 0
    for seed in range(4):
        network = random_network(seed, kind)
        data = any_cells(network, 30, seed)
        exact, (logs, errors) = inferred(network, data), drawn_logs(network, data)
        possible = np.isfinite(exact)
        assert (logs[~possible] == -math.inf).all()
        sampled += (errors > 0).sum()
        assert not (abs(logs[possible] - exact[possible]) > 4.5 * errors[possible] + 1e-9).any()
    assert sampled > 30


@pytest.mark.parametrize("name", ["H0", "H100", "H199"])
def test_a_record_that_no_plain_draw_would_survive_is_answered(name):
    step, sign = [[0.6, 0.2, 0.2], [0.1, 0.6, 0.3]], [[0.5, 0.3, 0.2], [0.2, 0.7, 0.1]]
    network, data = chain_with_signs([0.3, 0.3, 0.4], step, sign, 200)
    exact = wb.infer(network, record_findings(network, data, 0), query=name, method="exact")
    assert exact.log_plausibility < -80
    (log,), (error,) = drawn_logs(network, data)
    assert abs(log - exact.log_plausibility) < 4 * error <= 0.2
    drawn = drawn_beliefs(network, data, name)[1]
    assert abs(drawn.pl[0, 1] - exact[name].pl("b")) < 4 * drawn.errors[0] <= 0.02


@pytest.mark.parametrize("name", ["H0", "H39"])
def test_a_state_too_rare_to_be_drawn_is_not_lost_where_later_cells_favour_it(name):
    stay, sign = [[1, 0, 0], [0, 1, 0]], [[0.9, 0.05, 0.05], [0.4, 0.55, 0.05]]
    network, data = chain_with_signs([1e-8, 1 - 1e-8, 0], stay, sign, 40)
    exact = wb.infer(network, record_findings(network, data, 0), query=name, method="exact")
    assert exact[name].bel("a") > 0.99
    assert not drawn_beliefs(network, data, name)[1].bel[0, 0] < 0.99
    assert abs(drawn_logs(network, data)[0][0] - exact.log_plausibility) < 0.2


@pytest.mark.parametrize("states", [1, 70, 256])
def test_variables_of_one_state_and_of_many_are_drawn(states):
    odd, sign = wb.Variable("Odd", tuple(map(str, range(states)))), wb.Variable("S", ("on", "off"))
    rows = np.random.default_rng(1).dirichlet([3, 3, 1], states)
    network = wb.Network([odd, sign], [wb.Table.by_state(sign, [odd], (1, 2, 3), rows)])
    each = np.arange(states)
    data = wb.Dataset((column_of(odd, odd.singletons, each), column_of(sign, [1], 0 * each)))
    assert np.exp(drawn_logs(network, data)[0]) == pytest.approx(1 - rows[:, 1])
    drawn = drawn_beliefs(network, data, "Odd")[1]
    assert drawn.pl[0] == pytest.approx((1 - rows[:, 1]) / (1 - rows[:, 1].prod()), abs=0.015)


def test_errors_hold_where_a_lasting_state_is_only_just_common_enough_to_resample():
    stay = [[0.995, 0.004, 0.001], [0.004, 0.995, 0.001]]
    sign = [[0.5, 0.45, 0.05], [0.3, 0.65, 0.05]]
    network, one = chain_with_signs([0.5, 0.49, 0.01], stay, sign, 60)
    off = np.random.default_rng(0).random((60, 60)) < 0.05
    columns = zip(one.variables, off.astype(int), strict=True)
    data = wb.Dataset(tuple(column_of(sign, [1, 2], codes) for sign, codes in columns))
    logs, errors = drawn_logs(network, data)
    distances = abs(logs - inferred(network, data)) / errors
    assert (distances < 4.5).sum() == np.isfinite(logs).sum() > 20


def test_a_plausibility_that_no_particle_lowered_is_not_called_exact():
    network, data = chain_with_signs([0.5, 0.5, 0], [], [[1 - 1e-6, 1e-6, 0]] * 2, 1)
    (log,), (error,) = drawn_logs(network, data)
    assert abs(log - math.log(1 - 1e-6)) < error


def test_exact_answers_are_not_affordable_for_very_many_records():
    network, _ = chain_with_signs([0.3, 0.3, 0.4], [[0.6, 0.2, 0.2]] * 2, [[0.5, 0.3, 0.2]] * 2, 30)
    assert ExactCost(network).is_affordable(10, 3e8)
    assert not ExactCost(network).is_affordable(3000, 3e8)


@pytest.mark.parametrize("children", [30, 300])
def test_a_hub_whose_children_kill_every_particle_gets_draws_of_its_own(children):
    rng, hub = np.random.default_rng(1), wb.Variable("Hub", tuple("abcd"))
    signs = [wb.Variable(f"S{at}", ("on", "off")) for at in range(children)]
    tables = [wb.Table.by_state(s, [hub], (1, 2, 3), rng.dirichlet([9, 9, 2], 4)) for s in signs]
    own = wb.Table.by_state(hub, [], (1, 6, 12, 15), [[0.1, 0.2, 0.3, 0.4]])
    network = wb.Network([hub, *signs], [own, *tables])
    data = any_cells(network, 12, 1)
    exact, (logs, errors) = inferred(network, data), drawn_logs(network, data)
    assert exact.mean() < -0.25 * children
    assert (abs(logs - exact) <= 4.5 * errors + 1e-6).all()


@pytest.mark.parametrize("kind", KINDS)
def test_parts_that_get_no_shared_draws_are_answered_rightly_or_left(kind, monkeypatch):
    def none(_, parts, progress):
        return np.full((2, len(parts.rows)), np.nan)

    monkeypatch.setattr(SharedDraws, "log_plausibilities", none)
    for seed in range(3):
        network = random_network(seed, kind)
        data = any_cells(network, 15, seed)
        exact, (logs, errors) = inferred(network, data), drawn_logs(network, data)
        possible = np.isfinite(exact)
        assert not np.isfinite(logs[~possible]).any()
        assert (abs(logs[possible] - exact[possible]) <= 4.5 * errors[possible] + 1e-9).all()
