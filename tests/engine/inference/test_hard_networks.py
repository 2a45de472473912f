"""Long, wide, unlikely and oversized cases, each with an answer that can be worked by hand."""

import math
import random
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

import workbench as wb
from tests.brute_force import BruteForce, largest_gap
from tests.random_networks import random_findings, random_network
from tests.reference import reference
from workbench.engine.inference.trace import trace
from workbench.engine.inference.warming import exercise_kernels
from workbench.engine.network.findings import evidence_from
from workbench.engine.network.relation import Box


def binary(count, prefix="V"):
    return [wb.Variable(f"{prefix}{at}", ("a", "b")) for at in range(count)]


def root(variable, masses):
    return wb.Table.from_rows(variable, (), {(): masses})


def copying(child, parent, rest):
    """The child is the parent with mass 0.9, and otherwise the other state or unknown."""
    other = {"a": "b", "b": "a"} if rest == "flip" else {"a": "*", "b": "*"}
    return wb.Table.from_rows(child, [parent], {(s,): {s: 0.9, other[s]: 0.1} for s in "ab"})


def chain(length, rest):
    variables = binary(length)
    links = [copying(child, parent, rest) for parent, child in pairwise(variables)]
    return wb.Network(variables, [root(variables[0], {"a": 0.5, "b": 0.5}), *links])


def clique(size):
    """Return a Bayesian network in which every pair of `size` fair coins has a common child."""
    coins = binary(size)
    rows = {(x, y): {"a": 0.8, "b": 0.2} if x == y else {"b": 1} for x in "ab" for y in "ab"}
    children = binary(math.comb(size, 2), "C")
    pairs = zip(children, combinations(coins, 2), strict=True)
    tables = [wb.Table.from_rows(child, parents, rows) for child, parents in pairs]
    return wb.Network(
        [*coins, *children], [*(root(c, {"a": 0.5, "b": 0.5}) for c in coins), *tables]
    )


@pytest.mark.parametrize(("rest", "two_steps"), [("flip", 0.18), ("unknown", 0.19)])
def test_a_chain_of_2000_variables_with_1000_findings(rest, two_steps):
    findings = [f"V{2 * at}={'ab'[at % 2]}" for at in range(1000)]
    result = wb.infer(chain(2000, rest), findings)
    assert result.method == "exact"
    assert result.log_plausibility == pytest.approx(math.log(0.5) + 999 * math.log(two_steps))
    assert result["V1001"].bel("a") == pytest.approx(0.09 / two_steps)


def test_a_conflict_of_nearly_one_is_not_total():
    (variable,) = binary(1)
    network = wb.Network([variable], [root(variable, {"a": 1e-300, "b": 1})])
    result = wb.infer(network, ["V0=a"])
    assert result.log_plausibility == pytest.approx(math.log(1e-300))
    assert result["V0"].bel("a") == 1


def test_hundreds_of_sources_that_cancel_leave_an_even_chance():
    result = wb.infer(wb.Network(binary(1)), ["V0=a@0.9"] * 400 + ["V0=b@0.9"] * 400)
    assert (result["V0"].bel("a"), result["V0"].bel("b")) == pytest.approx((0.5, 0.5))


@pytest.mark.parametrize("rest", ["flip", "unknown"])
def test_hundreds_of_children_that_cancel_leave_an_even_chance(rest):
    hub, children = binary(1)[0], binary(1600, "C")
    tables = [root(hub, {"a": 0.5, "b": 0.5}), *(copying(child, hub, rest) for child in children)]
    findings = [f"C{at}={'ab'[at < 800]}" for at in range(1600)]
    result = wb.infer(wb.Network([hub, *children], tables), findings, query="V0")
    assert result["V0"].bel("a") == pytest.approx(0.5)


@pytest.mark.parametrize("rival", ["ab", "**"])
def test_odds_beyond_the_range_of_floats_are_refused_and_not_rounded(rival):
    variables = binary(8)
    same = [
        wb.Relation.from_rules(b.name, (a, b), {f"{a.name} == {b.name}": 1})
        for a, b in pairwise(variables)
    ]
    odds = [
        root(each, {"ab"[at < 4]: 1, rival[at >= 4]: 1e-100}) for at, each in enumerate(variables)
    ]
    with pytest.raises(wb.LimitError, match="odds beyond"):
        wb.infer(wb.Network(variables, odds, same), method="exact")


@pytest.mark.parametrize("k", [1, 3])
def test_a_gate_with_16_inputs_of_interval_rates_is_exact(k):
    *inputs, top = (wb.Variable(f"V{at}", ("failed", "working")) for at in range(17))
    rates = [wb.fillers.from_interval(each, "failed", 1e-5, 1e-4) for each in inputs]
    network = wb.Network([*inputs, top], [*rates, wb.fillers.k_of_n(top, inputs, k)])

    def tail(rate, count, least):
        return sum(
            math.comb(count, n) * rate**n * (1 - rate) ** (count - n)
            for n in range(least, count + 1)
        )

    prior, seen = wb.infer(network), wb.infer(network, ["V16=failed"])
    assert (list(prior), prior.method, seen.method) == (list(network.by_name), "exact", "exact")
    bounds = prior["V16"].bel("failed"), prior["V16"].pl("failed")
    assert bounds == pytest.approx((tail(1e-5, 16, k), tail(1e-4, 16, k)), rel=1e-9, abs=0)
    assert seen["V3"].pl("failed") == pytest.approx(
        1e-4 * tail(1e-4, 15, k - 1) / tail(1e-4, 16, k)
    )


@pytest.mark.parametrize("seed", range(5))
def test_any_certain_table_keeps_its_meaning_as_a_chain(seed):
    rng = np.random.default_rng(seed)
    *inputs, top = binary(6)
    masses = np.eye(3)[rng.integers(3, size=32)]
    priors = [wb.Table.by_state(each, (), (1, 2, 3), [rng.dirichlet([1] * 3)]) for each in inputs]
    network = wb.Network(
        [*inputs, top], [*priors, wb.Table.by_state(top, inputs, (1, 2, 3), masses)]
    )
    truth, findings = BruteForce(network), ["V5=a@0.9", "V1=b@0.5"]
    joint, _ = truth.given(evidence_from(findings, network.by_name))
    result = wb.infer(network, findings, method="exact")
    for each in network.variables:
        assert largest_gap(result[each.name], truth.marginal(joint, [each])) < 1e-12


def test_a_wide_by_set_table_with_certain_rows_is_not_taken_for_a_gate():
    *inputs, top = binary(6)
    # Only the first parent has cases. While a is possible the child is a, and otherwise b.
    gate = wb.Table(top, tuple(inputs), "by_set", ((2, 3), *[(3,)] * 4), (1, 2), [[0, 1], [1, 0]])
    network = wb.Network([*inputs, top], [root(inputs[0], {"b": 0.3, "*": 0.7}), gate])
    truth = BruteForce(network)
    assert largest_gap(wb.infer(network)["V5"], truth.marginal(truth.joint, [top])) < 1e-12


def fault_tree(events, shared, seed):
    """Return gates over interval rates, some of them shared. The states are in either order."""
    chance = random.Random(seed)

    def event(name):
        return wb.Variable(name, chance.sample(["failed", "working"], 2))

    waiting = [event(f"E{at}") for at in range(events)]
    tables = [wb.fillers.from_interval(each, "failed", 1e-6, 4e-6) for each in waiting]
    waiting += chance.choices(waiting, k=shared)
    chance.shuffle(waiting)
    while len(waiting) > 1:
        inputs, gate = list(dict.fromkeys(waiting[:3])), event(f"G{len(tables)}")
        tables.append(wb.fillers.k_of_n(gate, inputs, min(len(inputs), chance.choice([1, 1, 2]))))
        waiting = [*waiting[3:], gate]
    return wb.Network([table.variable for table in tables], tables)


def test_a_fault_tree_with_many_shared_inputs_and_tiny_rates_is_exact():
    network = fault_tree(70, 28, 1)
    top = network.variables[-1].name
    assert "fault tree" in wb.describe_plan(network)
    result = wb.infer(network)
    for measure, rate in ((result[top].bel, 1e-6), (result[top].pl, 4e-6)):
        rates = [wb.fillers.from_interval(e, "failed", rate, rate) for e in network.variables[:70]]
        precise = wb.infer(replace(network, tables=[*rates, *network.tables[70:]]))
        assert 0 < measure("failed") == pytest.approx(precise[top].bel("failed"), rel=1e-9, abs=0)


def test_many_unlikely_findings_in_too_wide_a_network_are_refused_unless_their_ancestors_are_few():
    network = clique(16)
    # V0 to V8 are all alike, and then each of 36 children says so by a chance of 0.8.
    alike = [
        t.variable.name for t in network.tables if t.parents and int(t.parents[1].name[1:]) < 9
    ]
    findings = [*(f"{name}=a" for name in alike), "V0=a@0.5"]
    with pytest.raises(wb.LimitError, match=r"findings left only \d+ of .* draw witnesses from"):
        wb.infer(network, [f"C{at}=a" for at in range(120)], memory=1 << 20, method="sampled")
    result = wb.infer(network, findings, memory=1 << 20, method="sampled")
    assert result.method == "sampled"
    assert result.log_plausibility == pytest.approx(math.log(0.8**36 * 1.5 / 2**9), abs=0.1)
    assert result["V8"].bel("a") == pytest.approx(2 / 3, abs=3 * result.standard_error)


def test_a_nearly_certain_finding_on_a_rare_state_may_still_be_wrong_when_sampled():
    (rare,) = binary(1)
    prior = wb.Table.by_state(rare, (), rare.singletons, np.array([[1e-7, 1 - 1e-7]]))
    result = wb.infer(wb.Network([rare], [prior]), ["V0=a@0.9999999"], method="sampled")
    # The state is as unlikely as the finding is to fail.
    assert result["V0"].bel("a") == pytest.approx(0.5, abs=3 * result.standard_error)
    assert result.log_plausibility == pytest.approx(math.log(2e-7), abs=0.01)


@pytest.mark.parametrize(
    "chances", [[1e-7], [0, 2e-7], [0, 3e-7, 1e-7, 0]], ids=["root", "one parent", "two parents"]
)
def test_sampling_finds_a_rare_cause_that_explains_the_finding(chances):
    cause, alarm = binary(2)
    coins = binary(len(chances) // 2, "C")
    tables = [wb.Table.by_state(each, (), (1, 2), np.full((1, 2), 0.5)) for each in coins]
    tables.append(wb.Table.by_state(cause, coins, (1, 2), np.array([[p, 1 - p] for p in chances])))
    # A false alarm is as unlikely as the cause.
    tables.append(wb.Table.by_state(alarm, [cause], (1, 2), np.array([[1, 0], [1e-7, 1 - 1e-7]])))
    result = wb.infer(wb.Network([*coins, cause, alarm], tables), ["V1=a"], method="sampled")
    assert result["V0"].bel("a") == pytest.approx(0.5, abs=0.03)
    assert result.log_plausibility == pytest.approx(math.log(2e-7), abs=0.05)


def test_whether_a_result_is_exact_does_not_depend_on_earlier_queries():
    network = wb.load(reference("belief/loopy_15x3.dsnet"))
    asked = [[], ["V14=a@0.5", "V11=b@0.5"], [f"V{at}=a" for at in range(12)], []]
    fresh = [wb.infer(replace(network, variables=list(network.variables)), f).method for f in asked]
    assert fresh[1:3] == ["sampled", "exact"]
    assert [wb.infer(network, findings).method for findings in asked] == fresh


def test_findings_that_cut_the_loops_give_an_exact_answer():
    network = wb.load(reference("belief/loopy_15x4.dsnet"))
    findings = [f"V{at}=a" for at in range(14)]
    result = wb.infer(network, findings)
    assert (result.method, wb.infer(network, findings[3::6]).method) == ("exact", "exact")
    rows = [(table.row(0), table.variable.name) for table in network.tables]
    chances = [row.pl("a") for row, name in rows if name != "V14"]
    assert result.log_plausibility == pytest.approx(math.log(math.prod(chances)))
    assert result["V14"].focal_sets() == pytest.approx(network.table("V14").row(0).focal_sets())


def test_total_conflict_under_a_statement_on_many_variables_names_the_findings():
    with pytest.raises(wb.TotalConflictError, match="V0=a and V0=b"):
        wb.ask(chain(9, "flip"), " or ".join(f"V{at} == a" for at in range(9)), ["V0=a", "V0=b"])


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_frames_of_more_than_64_states(method):
    states = tuple(map(str, range(150)))
    x, y = wb.Variable("X", states), wb.Variable("Y", states)
    prior = root(x, {states[70:]: 0.6, "*": 0.4})
    network = wb.Network(
        [x, y], [prior], [wb.Relation.from_rules("R", (x, y), {"Y == X + 1": 0.5})]
    )
    for source in (network, wb.sample(network, 4000, seed=1)):
        result = wb.infer(source, ["X < 140"], method=method)
        assert result["Y"].mass(states[71:141]) == pytest.approx(0.3, abs=0.02)
    alone = wb.infer(replace(network, relations=()), ["X in {3, 149}"], method=method)
    assert alone["X"].mass("149") == pytest.approx(0.6, abs=0.01)


def test_past_the_memory_budget_a_network_is_sampled():
    network = clique(16)
    assert wb.infer(network, ["C0=a"]).method == "exact"
    # Findings on all the children, though they say nothing, leave none to be pruned.
    silent = [f"{name}=a|b" for name in network.by_name if name.startswith("C")]
    result = wb.infer(network, ["C0=a", "V0=a", *silent], memory=1 << 20)
    assert (result.method, result["V1"].bel("a")) == ("sampled", 1)
    assert result.conflict == pytest.approx(0.8, abs=0.005)
    with pytest.raises(wb.LimitError, match="no exact answer"):
        wb.infer(network, silent, method="exact", memory=1 << 20)


def test_a_query_leaves_out_the_tables_that_cannot_bear_on_it():
    result = wb.infer(clique(45), ["C0=a", "V0=b"], query="V1")
    assert (result.method, result["V1"].bel("b")) == ("exact", 1)


def test_what_can_be_neither_listed_nor_sampled_is_refused_with_the_cause():
    network = wb.edits.add_ignorance(clique(45), 0.1)
    with pytest.raises(wb.LimitError, match="too many variables"):
        wb.infer(network, [f"C{at}=a" for at in range(math.comb(45, 2))])


def test_sampling_keeps_drawing_when_the_findings_are_unlikely():
    findings = [f"V{at}={'ab'[at % 2]}" for at in range(4)] + ["V5=a"]
    exact = wb.infer(chain(6, "flip"), findings)
    assert 5e-5 < 1 - exact.conflict < 1e-4
    result = wb.infer(chain(6, "flip"), findings, method="sampled")
    assert 0 < result.standard_error <= 0.01
    assert largest_gap(result["V4"], dict(exact["V4"].items())) < 3 * result.standard_error


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_total_conflict_names_only_the_findings_at_odds(method):
    variables = binary(4)
    same = wb.Relation.from_rules("Same", variables[:2], {"V0 == V1": 1})
    network = wb.Network(variables, [], [same])
    with pytest.raises(wb.TotalConflictError, match="V0=a and V1=b") as caught:
        wb.infer(network, ["V2=a", "V0=a", "V1=a@0.9", "V3=b", "V1=b"], method=method)
    assert caught.value.findings == ("V0=a", "V1=b")
    with pytest.raises(wb.TotalConflictError, match="V0 != V1: total conflict: it is impossible"):
        wb.infer(network, ["V2=a", "V0 != V1"], method=method)
    differ = wb.Relation.from_rules("Differ", variables[:2], {"V0 != V1": 1})
    with pytest.raises(wb.TotalConflictError, match="contradict one another"):
        wb.infer(replace(network, relations=[same, differ]), ["V2=a"], method=method)


def test_signed_masses_that_add_up_to_less_than_nothing_are_an_error():
    scope = tuple(binary(1))
    odd = wb.Relation("Odd", scope, ((Box((1,)), 1.5), (Box((2,)), -0.5)), signed=True)
    assert wb.infer(wb.Network(scope, [], [odd]))["V0"].is_pseudo
    with pytest.raises(wb.ModelError, match="less than nothing"):
        wb.infer(wb.Network(scope, [], [odd]), ["V0=b"])


@pytest.mark.parametrize("sides", [(1, 2, 4), (7, 7, 7)])
@pytest.mark.parametrize("as_lists", [False, True])
def test_signed_masses_that_cancel_but_for_rounding_are_a_total_conflict(sides, as_lists):
    x, y = wb.Variable("X", "ab"), wb.Variable("Y", "abc")
    focal = [*zip([Box((1, side)) for side in sides], (0.1, 0.2, -0.3), strict=True)]
    odd = wb.Relation("Odd", (x, y), (*focal, (Box((2, 7)), 1.0)), signed=True)
    others = binary(2)
    same = [wb.Relation.from_rules("Same", others, {"V0 == V1": 0.5})] * as_lists
    with pytest.raises(wb.TotalConflictError, match="X=a"):
        wb.infer(wb.Network([x, y, *others], [], [odd, *same]), ["X=a"])


@pytest.mark.parametrize("rest", ["flip", "unknown"])
def test_a_statement_on_many_variables(rest):
    network = chain(12, rest)
    every = " and ".join(f"V{at} == a" for at in range(12))
    for source, tolerance in ((network, 1e-12), (wb.sample(network, 20_000, seed=1), 0.015)):
        answer = wb.ask(source, every)
        expected = 0.5 * 0.9**11, 0.5 * 0.9**11 if rest == "flip" else 0.5
        assert (answer.bel, answer.pl) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("method", ["auto", "sampled"])
def test_cancelled_work_leaves_the_plan_sound(method):
    network, calls = chain(30, "unknown"), iter(range(100))

    def cancel_soon(fraction, step):
        if method == "sampled" or next(calls) == 20:
            raise wb.CancelledError

    with pytest.raises(wb.CancelledError):
        wb.infer(network, ["V0=a", "V9=b@0.5"], method=method, progress=cancel_soon)
    result = wb.infer(network, ["V0=b"], method=method)
    assert result["V2"].bel("b") == pytest.approx(0.81, abs=0.006)


def test_a_kept_plan_lets_go_of_its_last_caller():
    def progress(fraction, step):
        pass

    network, caller = chain(3, "unknown"), weakref.ref(progress)
    wb.infer(network, progress=progress)
    del progress
    assert caller() is None


@pytest.mark.parametrize("kind", ["bayesian", "boxes", "by_state"])
def test_results_keep_their_values_while_other_threads_use_the_plan(kind):
    network = random_network(2, kind)
    sets = [
        [each + "@0.5" * ("@" not in each) for each in random_findings(s, network)]
        for s in range(40)
    ]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda findings: wb.infer(network, findings), sets))
    for findings, result in zip(sets, results, strict=True):
        fresh = wb.infer(replace(network, variables=list(network.variables)), findings)
        assert max(largest_gap(result[name], dict(fresh[name].items())) for name in fresh) < 1e-12


def test_the_plan_says_which_method_was_used_and_why():
    exercise_kernels()
    assert wb.describe_plan(chain(3, "flip")).startswith("Plan: commonality tables")
    listed = wb.describe_plan(chain(3, "unknown"))
    assert listed.startswith("Plan: focal lists")
    assert "the table of V2 has sets that are not boxes" in listed
    sampled = wb.describe_plan(wb.load(reference("belief/loopy_15x4.dsnet")), ["V8=a", "V11=b"])
    assert sampled.startswith("Plan: sampling")
    assert "multiply too fast" in sampled


def test_a_trace_lists_each_message_on_the_join_tree():
    steps = trace(chain(3, "unknown"), ["V2=a"])
    assert sorted([each.name for each in scope] for scope in steps.cliques) == [
        ["V0", "V1"],
        ["V1", "V2"],
    ]
    assert [(each.sender, each.receiver) for each in steps.messages] == [(0, 1), (1, 0)]
    beliefs = sorted(each.masses.bel("a") for each in steps.messages)
    assert np.allclose(beliefs, [0.45, 0.9])


def test_an_empty_network_has_an_empty_result():
    assert (dict(wb.infer(wb.Network())), wb.infer(wb.Network()).conflict) == ({}, 0)


def test_a_new_relation_on_every_variable_changes_nothing():
    network = wb.random_network(120, kind="precise", seed=1)
    tied = wb.edits.add_relation(network, "All", list(network.by_name))
    before, after = wb.infer(network), wb.infer(tied)
    assert after.method == "exact"
    assert [each.betp() for each in after.values()] == [each.betp() for each in before.values()]


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_table_that_is_a_function_of_its_parents(seed):
    chance = np.random.default_rng(seed)
    parents = [wb.Variable(f"P{at}", tuple("abc"[: 2 + at % 2])) for at in range(6)]
    child = wb.Variable("Y", ("a", "b", "c"))
    priors = [chance.dirichlet(np.ones(each.size)) for each in parents]
    outcomes = sum(np.ix_(*(chance.integers(0, 3, each.size) for each in parents))) % 3
    tables = [
        wb.Table.by_state(each, (), each.singletons, [prior])
        for each, prior in zip(parents, priors, strict=True)
    ]
    tables.append(wb.Table.by_state(child, parents, (1, 2, 4), np.eye(3)[outcomes.ravel()]))
    result = wb.infer(wb.Network([*parents, child], tables), ["Y=b"])
    joint = math.prod(np.ix_(*priors)) * (outcomes == 1)
    for axis, parent in enumerate(parents):
        expected = np.moveaxis(joint, axis, 0).reshape(parent.size, -1).sum(axis=1)
        assert result[parent.name].contour() == pytest.approx(expected / joint.sum())
