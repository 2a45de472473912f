import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import workbench as wb
from tests.brute_force import largest_gap
from tests.random_networks import ANSWER_KINDS, KINDS, random_network
from tests.records import dataset
from tests.reference import reference
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.prediction.cases import record_findings
from workbench.engine.prediction.own_blanket import from_own_blanket
from workbench.engine.prediction.relevance import groups_of
from workbench.engine.progress import silent
from workbench.engine.records.alignment import column_of


def any_cells(network, records, seed):
    """Records with states, sets and gaps that owe nothing to the model."""
    chance = random.Random(seed)

    def cell(variable):
        return chance.choice([0, chance.randint(1, variable.whole), *variable.singletons])

    rows = np.arange(records)
    return wb.Dataset(tuple(column_of(v, [cell(v) for _ in rows], rows) for v in network.variables))


def inferred(network, data, row, target):
    try:
        marginal = wb.infer(network, record_findings(network, data, row, target), query=target)
    except wb.TotalConflictError:
        return None
    own = marginal[target]
    return [[measure(s) for s in own.frame] for measure in (own.bel, own.pl, own.betp().get)]


def check_against_infer(network, data, target, tolerance=1e-9):
    predicted = wb.predict(network, data, target)
    for row in range(len(data)):
        expected = inferred(network, data, row, target)
        assert predicted.answered[row] == (expected is not None)
        if expected:
            found = [each[row] for each in (predicted.bel, predicted.pl, predicted.betp)]
            np.testing.assert_allclose(found, expected, atol=tolerance)
    return predicted


@pytest.mark.parametrize("kind", [*KINDS, *ANSWER_KINDS])
def test_it_equals_infer_on_every_kind_of_network(kind):
    for seed in range(4):
        network = random_network(seed, kind)
        check_against_infer(network, any_cells(network, 40, seed), f"V{seed}")


@pytest.mark.parametrize("ignorance", [0, 0.1])
@pytest.mark.parametrize("target", ["C0", "Top"])
def test_it_equals_infer_with_a_wide_gate(ignorance, target):
    causes = [wb.Variable(f"C{at}", ("yes", "no")) for at in range(7)]
    top = wb.Variable("Top", ("yes", "no"))
    tables = [wb.fillers.from_interval(each, "yes", 0.1, 0.1 + ignorance) for each in causes]
    network = wb.Network([*causes, top], [*tables, wb.fillers.or_gate(top, causes)])
    predicted = check_against_infer(network, any_cells(network, 60, 1), target)
    assert predicted.answered.any()


def test_unlikely_cells_in_a_sampled_network_are_answered_rightly():
    network = wb.edits.add_ignorance(wb.load(reference("bayesian/alarm.bif")), 0.05)
    data = any_cells(network, 16, 3)
    predicted = check_against_infer(network, data, "HYPOVOLEMIA", tolerance=0.025)
    assert predicted.standard_errors.max() <= 0.01


@pytest.fixture
def lawn():
    rain, grass = wb.Variable("Rain", ("yes", "no")), wb.Variable("Grass", ("wet", "dry", "snowy"))
    return wb.Network(
        [rain, grass, wb.Variable("Sky", ("dark", "blue"))],
        [
            wb.Table.by_state(rain, [], (1, 2, 3), [[0.3, 0.1, 0.6]]),
            wb.Table.by_state(grass, [rain], (1, 2), [[1, 0], [0.1, 0.9]]),
        ],
    )


def test_sets_keep_what_interval_dominance_does(lawn):
    predicted = wb.predict(lawn, dataset(Grass=(["wet", "dry"], ["", "dry", "wet"])), "Rain")
    assert predicted.best == ["yes", "no", "yes"]
    assert predicted.sets == [{"yes", "no"}, {"no"}, {"yes"}]


def test_an_impossible_record_is_marked_and_stops_nothing(lawn):
    predicted = wb.predict(lawn, dataset(Grass=(["snowy", "dry"], ["snowy", "dry"])), "Rain")
    assert predicted.best == [None, "no"]
    assert predicted.sets[0] == set()
    assert np.isnan(predicted.betp[0]).all()
    assert "impossible" in predicted.remark(0)
    assert not predicted.remark(1)


def test_a_state_that_the_model_lacks_is_left_out_and_marked(lawn):
    frame = pl.DataFrame({"grass": ["muddy", "DRY", None, "dry|muddy"], "Rain": ["hail"] * 4})
    predicted = wb.predict(lawn, frame, "Rain")
    np.testing.assert_allclose(predicted.betp[:2], predicted.betp[2:])
    assert predicted.best[1] == "no"
    assert [bool(predicted.remark(row)) for row in range(4)] == [True, False, False, False]
    assert "muddy" in predicted.notes[0]


def test_joint_columns_and_counts_change_no_row():
    network = random_network(1, "by_state")
    data = wb.sample(network, 50, seed=1)
    assert data.joints
    predicted = check_against_infer(network, replace(data, counts=np.arange(50.0)), "V1")
    assert "Joint columns" in predicted.notes[0]


def test_mistakes_are_named(lawn):
    with pytest.raises(wb.ModelError, match="did you mean 'Rain'"):
        wb.predict(lawn, dataset(Grass=(["wet"], ["wet"])), "Rian")
    with pytest.raises(wb.DataError, match="no column"):
        wb.predict(lawn, dataset(Other=(["wet"], ["wet"])), "Rain")


def test_many_unlikely_cells_around_the_target_are_answered_exactly():
    hub = wb.Variable("Hub", tuple("abcde"))
    signs = [wb.Variable(f"S{at}", ("on", "off")) for at in range(12)]
    rows = np.random.default_rng(1).dirichlet([0.3, 2, 0.1], (12, 5))
    tables = [wb.Table.by_state(s, [hub], (1, 2, 3), r) for s, r in zip(signs, rows, strict=True)]
    own = wb.Table.by_state(hub, [], (1, 6, 29, 31), [[0.1, 0.2, 0.3, 0.4]])
    network = wb.Network([hub, *signs], [own, *tables])
    data = dataset(**{s.name: (s.states, ["on", "off", s.states[s.name < "S3"]]) for s in signs})
    assert not check_against_infer(network, data, "Hub").standard_errors.any()


@pytest.mark.parametrize(("states", "method"), [(4, "exact"), (11, "sampled")])
def test_records_that_would_lose_every_shared_draw_agree_with_infer(states, method):
    rng, hub = np.random.default_rng(1), wb.Variable("Hub", tuple("abcdefghijk"[:states]))
    signs = [wb.Variable(f"S{at}", ("on", "off")) for at in range(30)]
    tables = [
        wb.Table.by_state(hub, [], (*hub.singletons, hub.whole), [[*[0.7 / states] * states, 0.3]])
    ]
    for at, sign in enumerate(signs):
        parents = [hub, *signs[at - 1 : at] * (at % 3 > 0)]
        rows = rng.dirichlet([20, 20, 4], states * len(parents))
        tables.append(wb.Table.by_state(sign, parents, (1, 2, 3), rows))
    network = wb.Network([hub, *signs], tables)
    compiled, rows = CompiledNetwork.of(network), np.arange(3)
    cells = rng.choice([0, 1, 2], (30, 3), p=[0.15, 0.45, 0.4]).tolist()
    data = wb.Dataset(tuple(column_of(s, own, rows) for s, own in zip(signs, cells, strict=True)))
    groups = groups_of(compiled, data, "Hub")
    drawn = [
        from_own_blanket(compiled, data, row, used, hub, 1, silent)
        for row, used in zip(groups.firsts, groups.used, strict=True)
    ]
    for own, row in zip(drawn, groups.firsts, strict=True):
        alone = wb.infer(network, record_findings(network, data, row), query="Hub", method=method)
        assert alone.log_plausibility < -10 and own.standard_error <= 0.005
        gap = largest_gap(own, dict(alone["Hub"].items()))
        assert gap <= 4 * (own.standard_error + alone.standard_error) + 1e-9
    assert method in {each.method for each in drawn}
