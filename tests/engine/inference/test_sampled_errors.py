"""Sampled answers against exact ones: rare causes, many findings, and what the errors claim."""

import json
import math
from functools import partial
from itertools import count

import numpy as np
import pytest

import workbench as wb
from tests.brute_force import BruteForce, largest_gap
from tests.random_networks import random_findings, random_network
from tests.reference import reference
from tests.sampled_cases import calibration_case, rare_network, scores, star, too_wide
from workbench.engine import limits
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.findings import evidence_from
from workbench.engine.progress import silent
from workbench.engine.sampling.counts import Block, Counts
from workbench.engine.sampling.marginals import Run
from workbench.engine.sampling.witness.draws import WitnessDraws
from workbench.reports.description import describe


def case(name):
    return wb.load(reference(f"../cases/{name}.dsnet"))


def test_about_95_values_in_100_lie_within_two_stated_errors():
    found = []
    for seed in range(25):
        _, network, findings, exact = calibration_case(seed)
        found += scores(wb.infer(network, findings, method="sampled", seed=seed), exact)
    assert len(found) > 500
    assert 0.92 < np.mean(np.array(found) <= 2) < 0.995
    assert max(found) < 6


@pytest.mark.parametrize("kind", ["bayesian", "by_state", "boxes", "relations", "mixed"])
@pytest.mark.parametrize("seed", range(3))
def test_witnesses_alone_agree_with_brute_force_on_single_and_joint_marginals(kind, seed):
    network = random_network(seed, kind)
    evidence = evidence_from(random_findings(seed, network), network.by_name)
    truth, compiled = BruteForce(network), CompiledNetwork.of(network)
    joint, plausibility = truth.given(evidence)
    targets = [*((each,) for each in network.variables), network.variables[:2]]
    if not plausibility:
        with pytest.raises(wb.TotalConflictError):
            WitnessDraws(compiled, evidence, targets, seed, limits.MEMORY_BYTES)
        return
    draws = WitnessDraws(compiled, evidence, targets, seed, limits.MEMORY_BYTES)
    run = Run(draws, targets, draws.blocks(silent), signed=compiled.signed)
    for _ in range(3):
        run.advance()
    result = run.result()
    gap = abs(result.log_plausibility - math.log(plausibility))
    assert gap <= 4 * result.log_plausibility_error + 1e-9
    for scope, marginal in zip(targets, result.values(), strict=True):
        gap = largest_gap(marginal, truth.marginal(joint, scope))
        assert gap <= 4 * marginal.standard_error + 1e-12 < 0.1


@pytest.mark.parametrize("method", ["auto", "sampled"])
@pytest.mark.parametrize(
    ("name", "cause", "right"),
    [
        ("three_faults", "A", 0.5050),
        ("two_faults", "A", 0.5005),
        ("imprecise_parent", "Disease", 0.5976),
    ],
)
def test_a_cause_too_rare_to_be_drawn_by_chance_still_explains_the_finding(
    name, cause, right, method
):
    marginal = wb.infer(case(name), ["Test=yes"], method=method)[cause]
    assert marginal.bel_error("yes") < 0.006
    assert marginal.bel("yes") == pytest.approx(right, abs=4 * marginal.bel_error("yes") + 5e-5)


def test_a_rare_accident_behind_a_barrier_gets_its_bel_and_pl():
    accident = wb.infer(case("baobab1_barrier"), query="Accident")["Accident"]
    assert accident.pl("failed") == pytest.approx(7.2e-7, rel=0.1)
    assert accident.bel("failed") == pytest.approx(2.2e-10, rel=0.4, abs=0)


def test_every_rare_pl_comes_within_a_tenth_of_its_value():
    network, findings = rare_network(1, 14)
    exact, result = (wb.infer(network, findings, method=m) for m in ("exact", "sampled"))
    truths = {name: marginal.pl("a") for name, marginal in exact.items()}
    assert min(truths.values()) < 1e-6
    assert {name: result[name].pl("a") for name in truths} == pytest.approx(truths, rel=0.1, abs=0)


def test_forty_findings_on_a_real_network_agree_and_sharpen_in_previews():
    known = json.loads(reference("many_findings.json").read_text())[1]
    network = wb.load(reference(f"bayesian/{known['network']}"))
    network, shown = wb.edits.add_ignorance(network, known["add_ignorance"]), []
    result = wb.infer(network, known["findings"], preview=shown.append)
    assert result.log_plausibility == pytest.approx(known["log_plausibility"], abs=0.03)
    assert shown[0].standard_error > 3 * result.standard_error
    for seen in (shown[0], result):
        for name, states in known["bel_pl"].items():
            for state, (_, pl) in states.items():
                error = math.hypot(seen[name].pl_error(state), known["standard_error"])
                assert seen[name].pl(state) == pytest.approx(pl, abs=4.5 * error)
    unwatched = wb.infer(network, known["findings"])
    assert [each.betp() for each in unwatched.values()] == [each.betp() for each in result.values()]


def test_a_sampled_zero_is_proved_or_reads_as_below_a_bound():
    x = wb.Variable("X", ("a", "b", "c"))
    prior = wb.Table.from_rows(x, (), {(): {"a": 0.5, ("a", "b"): 0.5 - 1e-9, "b": 1e-9}})
    result = wb.infer(wb.Network([x], [prior]), method="sampled")
    marginal, described = result["X"], describe(result)
    assert (repr(marginal.pl("c")), marginal.pl_error("c")) == ("0.0", 0)
    assert marginal.bel("b") == 0
    assert 1e-9 < marginal.bel("b").bound == marginal.bel_error("b") < 1e-3
    (table, *_) = described.blocks()
    assert [row[2].split()[0] for row in table.texts()[1:]] == ["below", "0.0000"]
    written = json.loads(json.dumps(described.json()))["marginals"]["X"]
    assert written["below"] == {"bel": {"b": marginal.bel_error("b")}, "pl": {}}
    assert written["method"] == "sampled"


def test_one_record_says_next_to_nothing():
    x = wb.Variable("X", ("a", "b"))
    data = wb.sample(wb.Network([x], [wb.Table.from_rows(x, (), {(): {"a": 1}})]), 1)
    marginal = wb.infer(data)["X"]
    assert (marginal.method, marginal.standard_error, marginal.pl_error("b")) == ("data", 0.5, 0.5)
    assert wb.infer(data, ["X=a"])["X"].standard_error == 0


@pytest.mark.parametrize(("shape", "trusted"), [(0.3, True), (1.0, False)])
def test_weights_with_a_heavy_tail_are_not_trusted(shape, trusted):
    logs, counts = np.random.default_rng(0).exponential(shape, 6400), Counts(())
    alive = np.full(100, ~np.uint64(0))
    counts.add(Block([], alive, ~alive, logs, 6400, 6400, 1.0))
    assert ("Pareto" not in counts.doubt) == trusted


def loopy_beside(extra):
    loopy = wb.load(reference("belief/loopy_15x4.dsnet"))
    return loopy, wb.Network([*loopy.variables, *extra.variables], [*loopy.tables, *extra.tables])


def test_unconnected_parts_are_solved_apart():
    easy, findings = star(np.random.default_rng(0))
    loopy, both = loopy_beside(easy)
    alone = wb.infer(easy, findings), wb.infer(loopy, ["V14=a@0.5"])
    result = wb.infer(both, [*findings, "V14=a@0.5"])
    assert (result.method, result["Hub"].method) == ("sampled", "exact")
    assert result["Hub"].focal_sets() == pytest.approx(alone[0]["Hub"].focal_sets())
    assert result.log_plausibility == pytest.approx(sum(each.log_plausibility for each in alone))


def test_variables_with_easy_ancestors_are_exact_whatever_else_is_listed():
    network = wb.load(reference("belief/loopy_15x4.dsnet"))
    every, alone = wb.infer(network, ["V1=a"]), wb.infer(network, ["V1=a"], query="V2")
    assert (every.method, every["V2"].method, every["V2"].pl_error("a")) == ("sampled", "exact", 0)
    assert every["V2"].focal_sets() == pytest.approx(alone["V2"].focal_sets())
    assert every.log_plausibility == pytest.approx(alone.log_plausibility)


def test_a_busy_machine_gives_the_same_result(monkeypatch):
    network, findings = rare_network(0, 30)
    idle = wb.infer(network, findings, method="sampled")
    monkeypatch.setattr("time.monotonic", partial(next, count(step=1000)))
    busy = wb.infer(network, findings, method="sampled")
    assert all(idle[name].focal_sets() == busy[name].focal_sets() for name in idle)


def test_sampling_stops_at_its_limit_with_the_error_that_it_has(monkeypatch):
    network, findings = rare_network(0, 60)
    monkeypatch.setattr(limits, "SAMPLING_SECONDS", 0)
    result = wb.infer(network, findings, method="sampled")
    assert 50 < max(each.records for each in result.values()) < 10_000


def test_records_are_drawn_under_findings_that_rejection_would_never_meet():
    network, findings = star(np.random.default_rng(1))
    exact = wb.infer(network, findings)
    assert exact.log_plausibility < -15
    data = wb.sample(network, 8000, seed=1, findings=findings)
    assert len(data) == 8000
    for name, counted in wb.infer(data).items():
        assert largest_gap(counted, dict(exact[name].items())) <= 4 * counted.standard_error + 1e-12
    pair = (
        wb.joint_marginal(*each)
        for each in [(data, ["C0", "C1"]), (network, ["C0", "C1"], findings)]
    )
    assert largest_gap(next(pair), dict(next(pair).items())) < 0.02


def test_a_network_too_wide_to_propagate_is_sampled_under_very_unlikely_findings_near_its_top():
    wide = too_wide()
    cause, sign = wide.variables[0], wb.Variable("Sign", ("on", "off"))
    rare = wb.Table.by_state(sign, [cause], (1, 2), [[p, 1 - p] for p in (1e-12, 5e-12, 2e-11)])
    network = wb.Network([*wide.variables, sign], [*wide.tables, rare])
    result = wb.infer(network, "Sign=on", method="sampled")
    found = []
    for each in wide.variables[:12]:
        exact = wb.infer(network, "Sign=on", query=each.name, method="exact")
        found += scores(result, exact)
    assert result.log_plausibility == pytest.approx(exact.log_plausibility)
    assert result.standard_error <= 0.005
    assert np.mean(np.array(found) <= 2) > 0.85 and max(found) < 4.5


def test_ignorance_below_the_findings_is_drawn_rightly_where_the_guide_leaves_it_out():
    wide = too_wide()
    first, *_ = top = [each.name for each in wide.variables[:6]]
    leaves = [name for name in wide.by_name if name not in dict(wide.arcs)]
    network = wb.edits.add_ignorance(wide, 0.2, leaves)
    findings = evidence_from([f"{first}=a"], network.by_name)
    targets = [(network.variable(name),) for name in (*top, *leaves)]
    draws = WitnessDraws(CompiledNetwork.of(network), findings, targets, 0, limits.MEMORY_BYTES)
    run = Run(draws, targets, draws.blocks(silent), signed=False, hurried=True)
    result = run.finish(math.inf, silent, None)
    assert max(scores(result, wb.infer(network, f"{first}=a", query=top))) < 4.5
    unknown = [result[name].mass("*") for name in leaves]
    assert unknown == pytest.approx([0.2] * len(leaves), abs=0.02)
