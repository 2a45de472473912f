from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import chi2, chi2_contingency

import workbench as wb
from tests.engine.learning.records import dataset, noisy, precise
from workbench.engine.learning.counts.links import Links
from workbench.engine.learning.generator import random_network
from workbench.engine.learning.independence.chi_squared import ChiSquared
from workbench.engine.progress import silent
from workbench.engine.records.dataset import Column
from workbench.engine.records.projection import project
from workbench.engine.records.selection import take


def statistic_of(x, y):
    """Pearson's statistic, with each total taken as at least √n."""
    table = np.zeros((max(x) + 1, max(y) + 1))
    np.add.at(table, (x, y), 1)
    rows, columns, n = table.sum(axis=1), table.sum(axis=0), len(x)
    floors = np.outer(np.maximum(rows, n**0.5), np.maximum(columns, n**0.5))
    return ((table - np.outer(rows, columns) / n) ** 2 * n / floors).sum()


def test_moments_are_those_of_all_permutations():
    x, y = [0, 0, 0, 0, 1, 1, 2], [0, 1, 1, 0, 2, 0, 1]
    every = [statistic_of(x, list(each)) for each in set(permutations(y))]
    scale = 2 * np.mean(every) / np.var(every)
    found = wb.independence(precise(X=x, Y=y), "X", "Y")
    assert found.statistic == pytest.approx(statistic_of(x, y) * scale)
    assert found.degrees_of_freedom == pytest.approx(np.mean(every) * scale)


def test_ample_precise_records_get_the_classical_test():
    x, y, z = np.random.default_rng(0).integers(3, size=(3, 20_000))
    tables = [np.histogram2d(x[z == each], y[z == each], 3)[0] for each in range(3)]
    statistic = sum(chi2_contingency(table).statistic for table in tables)
    data = precise(X=x, Y=y, Z=z)
    assert wb.independence(data, "X", "Y", ["Z"]).p_value == pytest.approx(
        chi2.sf(statistic, 12), abs=2e-3
    )
    assert wb.independence(data, "X", "Y", "Z", test="klopotek").statistic == pytest.approx(
        statistic
    )


@pytest.mark.parametrize("counted", [False, True])
def test_many_sparse_strata_add_up_as_each_does_alone(counted):
    random = np.random.default_rng(0)
    (x, y), (z, w) = random.binomial(9, 0.4, (2, 1_500)), random.integers(13, size=(2, 1_500))
    x[::9], z[::11] = -1, -1
    data = precise(X=x, Y=y, Z=z, W=w)
    data = replace(data, counts=random.uniform(0.5, 2, 1_500) if counted else None)
    # A set in a record of no weight makes the strata overlap, and so be counted bit by bit.
    rows = take(data, np.arange(-1, 1_500))
    *others, last = rows.columns
    codes = np.r_[len(last.sets), last.codes[1:]].astype(last.codes.dtype)
    wide = replace(last, sets=(*last.sets, last.variable.whole), codes=codes)
    overlapping = replace(rows, columns=(*others, wide), counts=np.r_[0, data.weights])
    found, expected = (wb.independence(each, "X", "Y", ["Z", "W"]) for each in (data, overlapping))
    assert found.statistic == pytest.approx(expected.statistic)
    assert found.degrees_of_freedom == pytest.approx(expected.degrees_of_freedom)


def test_strata_that_hold_the_same_records_count_once():
    x, y = 1 << np.random.default_rng(1).integers(3, size=(2, 3_000))
    data = dataset(X=x, Y=y, Z=np.full(3_000, 0b1111))
    alone, given = (wb.independence(data, "X", "Y", z) for z in ([], ["Z"]))
    assert given.p_value == pytest.approx(alone.p_value, abs=0.01)
    assert given.degrees_of_freedom == pytest.approx(4, abs=0.1)


def chain_ends(network):
    for table in network.tables:
        for middle in table.parents:
            for first in network.parents(middle.name):
                yield first.name, table.variable.name, [middle.name]


@pytest.mark.parametrize("kind", ["by_set", "by_state"])
def test_true_independences_give_even_p_values(kind):
    p_values = []
    for seed in range(30):
        network = random_network(12, kind=kind, max_parents=1, ignorance=0.5, seed=seed)
        data = wb.sample(network, 1_000, seed=seed)
        p_values += [wb.independence(data, *claim).p_value for claim in chain_ends(network)]
    assert 0.02 < np.mean(np.less(p_values, 0.05)) < 0.09
    assert np.mean(p_values) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("test", ["calibrated", "klopotek"])
@pytest.mark.parametrize(("kind", "states"), [("by_set", 3), ("by_state", 3), ("by_state", 5)])
def test_a_chain_is_cut_at_its_middle_alone(kind, states, test):
    network = random_network(6, states, kind=kind, max_parents=1, seed=2)
    data = wb.sample(network, 5_000, seed=2)
    first, last, (middle,) = next(chain_ends(network))
    assert wb.independence(data, first, last, [middle], test=test).p_value > 0.001
    assert wb.independence(data, first, middle, [last], test=test).p_value < 1e-10


def test_the_papers_statistic_is_that_of_the_product_of_commonalities():
    sets = [1, 2, 3]
    cells = np.array(list(product(sets, repeat=3)))
    counts = np.random.default_rng(3).integers(150, 250, 27).astype(float)
    observed, holds = counts.reshape(3, 3, 3), np.array([[a & b == a for b in sets] for a in sets])

    def along(matrix, table):
        return np.einsum("ai,bj,ck,ijk->abc", matrix, matrix, matrix, table)

    q_xz, q_yz = (holds @ observed.sum(axis=axis) @ holds.T for axis in (1, 0))
    q_z = holds @ observed.sum(axis=(0, 1))
    expected = along(np.linalg.inv(holds), q_xz[:, None] * q_yz[None] / q_z)
    data = dataset(counts, X=cells[:, 0], Y=cells[:, 1], Z=cells[:, 2])
    found = wb.independence(data, "X", "Y", ["Z"], test="klopotek")
    assert found.statistic == pytest.approx(((observed - expected) ** 2 / expected).sum())
    assert found.degrees_of_freedom == 12


@pytest.mark.parametrize("test", ["calibrated", "klopotek"])
def test_counts_are_repeated_records(test):
    data = wb.sample(random_network(4, seed=4), 300, seed=4)
    counts = np.random.default_rng(4).integers(0, 4, 300)
    counted, repeated = (
        replace(data, counts=counts * 1.0),
        take(data, np.repeat(range(300), counts)),
    )
    one, other = (
        wb.independence(d, "V1", "V2", ["V3", "V4"], test=test) for d in (counted, repeated)
    )
    assert (one.statistic, one.records) == pytest.approx((other.statistic, other.records))


def test_records_with_a_gap_in_the_tested_cells_are_left_out():
    cells = np.random.default_rng(5).integers(0, 8, size=(4, 900))
    data, whole = dataset(**dict(zip("XYZW", cells, strict=True))), cells[:3].all(axis=0)
    found = wb.independence(data, "X", "Y", ["Z"])
    expected = wb.independence(take(data, np.flatnonzero(whole)), "X", "Y", ["Z"])
    assert found.p_value == pytest.approx(expected.p_value)
    assert (found.records, found.unrecorded) == (whole.sum(), 900 - whole.sum())
    assert "Left out" in next(found.notes())


def test_variables_of_many_states_are_tested():
    random = np.random.default_rng(6)
    x, z = random.integers(40, size=(2, 4_000))
    data = precise(X=x, Y=noisy(random, x, 0.9, 40), Z=z)
    assert wb.independence(data, "X", "Y").p_value < 1e-10
    assert wb.independence(data, "X", "Z").p_value > 0.001


def test_a_constant_cannot_tell():
    found = wb.independence(precise(X=[0, 1] * 10, Y=[0] * 20), "X", "Y")
    assert found.p_value == 1
    assert "cannot tell" in next(found.notes())


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("X", "X"), {}, "X is named twice"),
        (("X", "Y", ["Y"]), {}, "Y is named twice"),
        (("X", "y"), {}, "did you mean 'Y'"),
        (("X", "Y"), {}, "no record has all"),
        (("X", "Y"), {"test": "klopotec"}, "did you mean 'klopotek'"),
    ],
)
def test_mistakes_are_named(arguments, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.independence(precise(X=[0, 1, -1, -1], Y=[-1, -1, 0, 1]), *arguments, **options)


def test_surprise_keeps_rising_where_p_underflows():
    surprises = [ChiSquared(statistic, 4).surprise for statistic in (1e3, 1.4e3, 2e3, 1e6)]
    assert surprises == sorted(surprises)
    assert surprises[0] == pytest.approx(-chi2.logsf(1e3, 4))


def test_kept_messages_give_the_same_projections_as_a_fresh_pass():
    data = wb.sample(random_network(12, arcs=17, ignorance=0.6, seed=7), 200, seed=7)
    links, random = Links(data, data.variables, silent), np.random.default_rng(7)
    for _ in range(60):
        wanted = random.permutation(12)[: random.integers(1, 5)].tolist()
        scope = tuple(data.variables[each] for each in wanted)
        assert np.array_equal(links.project(wanted), project(data, scope))


def test_no_records_are_refused_however_many_strata_are_given():
    variables = [wb.Variable(name, tuple(f"s{at}" for at in range(200))) for name in "XYZ"]
    data = wb.Dataset(tuple(Column(each, (1,), np.zeros(0, np.uint8)) for each in variables))
    with pytest.raises(wb.DataError, match="no record"):
        wb.independence(data, "X", "Y", given=["Z"])
