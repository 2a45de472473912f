from dataclasses import replace
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest

import workbench as wb
from tests.engine.learning.real_tables import blanked
from tests.engine.learning.records import dataset, drawn, noisy, precise
from tests.reference import reference
from workbench.engine.learning.parameters.gap_check import dependent_gaps
from workbench.engine.progress import silent
from workbench.engine.records.selection import select


def brute_force_em(network, data, allows, rounds=1500):
    """Return the joint over answers, by EM on a list of every configuration."""
    columns = data.columns
    answers = [[mask for mask in c.sets if mask] for c in columns]
    if allows is meets:
        answers = [c.variable.singletons for c in columns]
    shape, names = [len(each) for each in answers], list(data.by_name)
    cells = [[c.sets[code] for code in c.codes] for c in columns]
    records, counts = np.unique(cells, axis=1, return_counts=True)
    allowed = np.array(
        [[all(map(allows, record, x)) for x in product(*answers)] for record in records.T]
    )
    joint = np.full(shape, 1 / np.prod(shape))
    for _ in range(rounds):
        weights = allowed * joint.ravel()
        expected = (counts / weights.sum(axis=1) @ weights).reshape(shape)
        joint = np.ones(shape)
        for v, name in enumerate(names):
            family = {name, *(parent.name for parent in network.parents(name))}
            others = tuple(at for at, other in enumerate(names) if other not in family)
            table = expected.sum(axis=others, keepdims=True)
            joint = joint * table / table.sum(axis=v, keepdims=True)
    return dict(zip(product(*answers), joint.ravel(), strict=True))


def equals(cell, answer):
    return cell in (0, answer)


def meets(cell, answer):
    return not cell or bool(cell & answer)


def mass_of(network, masks):
    given = dict(zip(network.by_name, masks, strict=True))
    rows = (
        dict(t.row(t.row_of([given[p.name] for p in t.parents])).items())[given[t.variable.name]]
        for t in network.tables
    )
    return np.prod(list(rows))


@pytest.mark.parametrize(("sets", "allows"), [("belief", equals), ("coarse", meets)])
@pytest.mark.parametrize("seed", range(3))
def test_em_equals_brute_force(sets, allows, seed):
    random = np.random.default_rng(seed)
    a = random.integers(3, size=3000)
    b, c = (noisy(random, a, 0.7, 3) for _ in range(2))
    cells = 1 << np.array([a, b, c, noisy(random, (b + c) % 3, 0.8, 3)])
    cells[random.random(cells.shape) < 0.15] |= 3
    cells[random.random(cells.shape) < 0.1 + 0.1 * a] = 0
    data = dataset(**dict(zip("ABCD", cells, strict=True)))
    arcs = drawn(data, B="A", C="A", D="BC")
    fitted = wb.fit(arcs, data, prior=0, sets=sets)
    for masks, mass in brute_force_em(arcs, data, allows, 300).items():
        if mass > 1e-4:
            assert mass_of(fitted, masks) == pytest.approx(mass, abs=5e-5)
    assert {table.kind for table in fitted.tables if table.parents} == {
        "by_state" if sets == "coarse" else "by_answer"
    }


def test_cases_that_are_verified_only_after_a_positive_test():
    model = wb.load(reference("verification.dsnet"))
    data = wb.read_data(reference("verification.csv"), count="n")
    result = wb.infer(wb.fit(model, data, prior=0))
    assert result["Disease"].bel("yes") == pytest.approx(0.1, abs=1e-4)
    assert result["Test"].bel("pos") == pytest.approx(0.18)
    assert wb.infer(wb.fit(model, data))["Disease"].bel("yes") == pytest.approx(0.1, abs=0.005)


def test_gaps_that_follow_a_column_do_not_bias_by_set_tables():
    x = np.arange(400) % 2
    y = np.where(np.arange(400) % 8 < 2, 3, 1 << x)
    data = dataset(X=1 << x, Y=np.where((x == 1) & (np.arange(400) < 320), 0, y))
    result = wb.infer(wb.fit(drawn(data, X="Y"), data, tables="by_set", prior=0))
    assert result["Y"].mass("s1") == pytest.approx(0.375, abs=1e-3)


def test_a_state_that_is_seen_only_beside_a_gap_keeps_its_mass():
    data = precise(X=[0, 1, -1], Y=[0, 1, 2])
    fitted = wb.fit(drawn(data, Y="X"), data, prior=0)
    assert wb.infer(fitted)["Y"].mass("s2") == pytest.approx(1 / 3)


@pytest.fixture
def symptoms():
    random = np.random.default_rng(1)
    cause = (random.random(5000) < 0.3).astype(int)
    return precise(Cause=cause, **{name: noisy(random, cause, 0.3) for name in "ABCD"})


def latent_class(data):
    return drawn(data, **{name: ["Cause"] for name in "ABCD"})


def test_a_hidden_variable_is_recovered_up_to_its_names(symptoms):
    arcs, data = latent_class(symptoms), select(symptoms, "ABCD")
    fitted = wb.fit(arcs, data)
    assert sorted(fitted.table("Cause").masses[0]) == pytest.approx([0.3, 0.7], abs=0.02)
    assert np.sort(fitted.table("B").masses[:, 0]) == pytest.approx([0.15, 0.85], abs=0.03)
    assert wb.fit(arcs, symptoms, hidden="Cause").tables == fitted.tables
    assert wb.hold_out(fitted, data)[0].training.options.hidden == ("Cause",)


@pytest.mark.parametrize("seed", range(5))
def test_the_models_own_tables_keep_a_hidden_variables_names(symptoms, seed):
    known = wb.fit(latent_class(symptoms), symptoms.take(range(30)))
    fitted = wb.fit(known, select(symptoms, "ABCD"), seed=seed)
    assert wb.infer(fitted)["Cause"].bel("s1") == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("name", "hint"), [("Cuase", "did you mean 'Cuase'"), ("Why", "Why")])
def test_a_misspelt_column_is_not_taken_for_a_hidden_variable(symptoms, tmp_path, name, hint):
    arcs, (first, *rest) = latent_class(symptoms), symptoms.columns
    misspelt = wb.Dataset((replace(first, variable=replace(first.variable, name=name)), *rest))
    wb.write_data(misspelt, tmp_path / "records.csv")
    for data in (misspelt, wb.read_data(tmp_path / "records.csv", model=arcs)):
        for attempt in (wb.fit, wb.hold_out):
            with pytest.raises(wb.DataError, match=hint):
                attempt(arcs, data)
        assert wb.fit(arcs, data, hidden=["Cause"]).training.options.hidden == ("Cause",)


def test_an_update_fills_gaps_by_the_earlier_records_too():
    first = precise(X=[0, 1] * 500, Y=[0, 1] * 500)
    more = dataset(size=2, X=[0] * 1000, Y=[2] * 1000)
    updated = wb.fit(wb.fit(drawn(first, Y="X"), first), more, update=True)
    assert wb.infer(updated)["X"].bel("s1") == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("prior", [0, 1])
def test_gaps_too_entwined_to_sum_out_are_sampled_without_bias(prior):
    # Every pair of 24 causes has an effect. The causes go unrecorded if a sign of the first shows.
    random = np.random.default_rng(1)
    causes = {f"C{at}": (random.random(300) < 0.5).astype(int) for at in range(24)}
    pairs = {a + b: (a, b) for a, b in combinations(causes, 2)}
    effects = {n: noisy(random, causes[a] | causes[b], 0.3) for n, (a, b) in pairs.items()}
    blank = (effects["C0C1"] + effects["C0C2"] + effects["C0C3"] == 3) & (random.random(300) < 0.9)
    data = precise(**{n: np.where(blank, -1, cells) for n, cells in causes.items()}, **effects)
    assert causes["C0"][~blank].mean() < causes["C0"].mean() - 0.15
    table = wb.fit(drawn(data, **pairs), data, prior=prior).table("C0")
    assert table.support == pytest.approx([300])
    assert table.masses[0, 1] == pytest.approx(causes["C0"].mean(), abs=0.02)


def test_an_update_may_lack_what_earlier_records_showed(symptoms):
    fitted = wb.fit(latent_class(symptoms), symptoms)
    updated = wb.fit(fitted, select(symptoms.take([0]), "A"), update=True)
    assert updated.table("B").masses == pytest.approx(fitted.table("B").masses)
    assert updated.table("Cause").support == pytest.approx([5001])
    assert updated.training.options.hidden == ()


def test_gaps_that_would_bias_the_counts_through_joint_columns_are_refused():
    model = wb.random_network(4, seed=1)
    data = wb.sample(model, 4000, seed=1)
    assert data.joints
    first, last = data.columns[0], data.columns[-1].variable.name
    wb.fit(model, blanked(data, {last: np.arange(len(data)) % 4 == 0}))
    with pytest.raises(wb.DataError, match=f"column {last}: its gaps depend on"):
        wb.fit(model, blanked(data, {last: first.codes == 0}))


@pytest.mark.parametrize("share", [0.003, 0.03, 0.3])
def test_gaps_that_fall_by_chance_seldom_seem_to_depend_on_a_column(share):
    data, random = wb.sample(wb.random_network(8, seed=1), 1000, seed=1), np.random.default_rng(0)
    gaps = ({name: random.random(1000) < share for name in data.by_name} for _ in range(100))
    assert sum(bool(dependent_gaps(blanked(data, each), 0.05, silent)) for each in gaps) <= 9


def test_an_update_cannot_mix_two_readings_of_sets():
    data = wb.read_data(pl.DataFrame({"A": ["x", "y", "x|y"] * 9, "B": ["u", "v", "v"] * 9}))
    coarse = wb.fit(wb.Network(data.variables), data, sets="coarse")
    with pytest.raises(wb.ModelError, match="read as coarse"):
        wb.fit(coarse, data, update=True)
