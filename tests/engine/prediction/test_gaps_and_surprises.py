import math
from itertools import pairwise, product

import numpy as np
import polars as pl
import pytest

import workbench as wb
from tests.random_networks import random_network
from tests.records import cells, dataset
from workbench.engine import limits
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.prediction.contour import contour_network, log_total
from workbench.engine.progress import silent


def chain(right, first=(0.4, 0.35, 0.25)):
    """A → B → C, each of which copies its parent with the chance `right`."""
    a, b, c = (wb.Variable(name, tuple("xyz")) for name in "ABC")
    rows = np.where(np.eye(3), right, (1 - right) / 2)
    tables = [wb.Table.by_state(a, [], a.singletons, [first])]
    tables += [wb.Table.by_state(v, [above], v.singletons, rows) for above, v in ((a, b), (b, c))]
    return wb.Network([a, b, c], tables)


def test_only_gaps_are_filled():
    data = dataset(
        [1, 2, 3], A=("zy", ["z", "", "y|z"]), B=("yq", ["", "", "q"]), Other=("uv", ["", "u", "v"])
    )
    filled = wb.fill_gaps(chain(0.9), data)
    assert cells(filled, "A")[:2] == ["z", "x"]
    assert cells(filled, "B") == ["z", "x", "q"]
    assert cells(filled, "Other") == ["", "u", "v"]
    assert filled.counts.tolist() == [1, 2, 3]


def test_filled_records_stay_possible_and_impossible_ones_keep_their_gaps():
    # A and B are each most often x, but never both.
    network, blank = chain(0.0, (0.4, 0.3, 0.3)), ("xyz", ["", "x"])
    filled = wb.fill_gaps(network, dataset(A=blank, B=blank, C=("xyz", ["", ""])))
    assert np.isfinite(wb.surprise(network, filled).values).tolist() == [True, False]
    assert cells(filled, "C")[1] == ""


def test_drawn_fillings_follow_the_model():
    filled = wb.fill_gaps(
        chain(0.8), dataset(A=("xyz", "x" * 2000), B=("xyz", [""] * 2000)), draw=True
    )
    assert cells(filled, "B").count("x") / 2000 == pytest.approx(0.8, abs=0.03)


def test_the_odd_cell_is_named():
    frame = pl.DataFrame({"A": list("xyxx"), "B": list("xzxx"), "C": ["x", "y", "w", None]})
    found = wb.surprise(chain(0.9), frame)
    assert [each.row for each in found] == [2, 1, 0, 3]
    assert found[0][1:5] == (math.inf, "C", "w", "x")
    assert found[1][2:5] == ("B", "z", "y")
    assert found[1].surprise == pytest.approx(-math.log(0.35 * 0.05 * 0.05))
    assert found[1].chance == pytest.approx(0.05**2 / (0.9**2 + 2 * 0.05**2))


def test_an_impossible_record_names_the_cell_that_would_mend_it():
    (found,) = wb.surprise(chain(1.0), dataset(A=("xy", "x"), B=("xy", "x"), C=("xy", "y")))
    assert found[1:] == (math.inf, "C", "y", "x", 0)


@pytest.mark.parametrize("kind", ["by_state", "by_set", "relations", "mixed"])
def test_other_networks_are_read_by_their_plausibility_transform(kind):
    network = random_network(2, kind)
    rows = list(product(*(each.states for each in network.variables)))

    def plausibility(row):
        try:
            return 1 - wb.infer(network, dict(zip(network.by_name, row, strict=True))).conflict
        except wb.TotalConflictError:
            return 0

    expected = np.array([plausibility(row) for row in rows])
    columns = {v.name: (v.states, [r[at] for r in rows]) for at, v in enumerate(network.variables)}
    found = wb.surprise(network, dataset(**columns)).values
    np.testing.assert_allclose(np.exp(-found), expected / expected.sum(), atol=1e-9)


def test_each_record_of_a_counted_row_gets_its_own_draw():
    blank = ("xyz", ["", "y", ""])
    data = dataset([4000, 2.5, 0], A=("xyz", "xyx"), B=blank, C=blank)
    filled = wb.fill_gaps(chain(0.8), data, draw=True)
    assert filled.total == 4002.5
    given = wb.infer(filled, ["A=x"])
    assert given["B"].bel("x") == pytest.approx(0.8, abs=0.02)
    assert given["C"].bel("x") == pytest.approx(0.66, abs=0.02)


def imprecise_chain(length):
    variables = [wb.Variable(f"V{at}", ("a", "b")) for at in range(length)]
    tables = [wb.Table.by_state(variables[0], [], (1, 2, 3), [[0.5, 0.3, 0.2]])]
    rows = [[0.5, 0.3, 0.2], [0.3, 0.5, 0.2]]
    tables += [wb.Table.by_state(v, [above], (1, 2, 3), rows) for above, v in pairwise(variables)]
    return wb.Network(variables, tables)


def test_surprises_serve_a_network_with_over_half_the_variables_allowed():
    found = wb.surprise(imprecise_chain(limits.VARIABLES // 2 + 1), dataset(V0=("ab", ["a", "b"])))
    assert found.values == pytest.approx(-np.log([0.7 / 1.2, 0.5 / 1.2]))


def test_a_record_that_says_nothing_is_never_less_surprising_than_0():
    blank = dataset(V0=("ab", [""]))
    values = [wb.surprise(imprecise_chain(length), blank).values[0] for length in range(2, 20)]
    assert 0 <= min(values) <= max(values) < 1e-12


def test_summing_all_the_plausibilities_can_be_cancelled():
    contour = contour_network(CompiledNetwork.of(imprecise_chain(3)))

    def cancel(*_):
        raise wb.CancelledError

    assert log_total(contour, silent) == pytest.approx(3 * math.log(1.2))
    with pytest.raises(wb.CancelledError):
        log_total(contour, cancel)
