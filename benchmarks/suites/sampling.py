"""Sampled inference: whether its errors are honest, and how soon they are small.

Times are CPU seconds from a network with no plan, through `wb.infer`, with the kernels loaded.
"""

import json
import random
import time
from dataclasses import replace
from functools import partial

import numpy as np

import workbench as wb
from benchmarks.harness import REFERENCE, Row, best_time, duration, within
from tests.sampled_cases import FAMILIES, calibration_case, rare_network, scores
from workbench.engine.inference.warming import exercise_kernels

# A network, its number of findings, and the seconds that a new plan took at commit 211e487.
LIKELY = (("alarm", 0, 0.09), ("alarm", 3, 0.13), ("hepar2", 3, 0.17), ("hailfinder", 2, 0.22))


def calibration_rows(networks=500):
    """Every Bel and Pl that is not proved, against the exact one, in stated errors."""
    found, refused = {family: [] for family in FAMILIES}, 0
    for seed in range(networks):
        family, network, findings, exact = calibration_case(seed)
        try:
            found[family] += scores(wb.infer(network, findings, method="sampled", seed=seed), exact)
        except wb.LimitError:
            refused += 1
    for family, own in found.items():
        yield Row(f"{family}: values within two stated errors", _coverage(np.array(own)))
    every = np.concatenate(list(found.values()))
    yield Row(
        f"{networks} networks, with sampling forced: values within two stated errors",
        f"{_coverage(every)}; {refused} refused",
        "93% to 99%, none beyond 6",
        bool(0.93 <= np.mean(every <= 2) <= 0.99 and every.max() <= 6),
    )


def _coverage(own):
    return f"{np.mean(own <= 2):.1%} of {len(own):,}, the worst at {own.max():.1f}"


def many_findings_rows():
    for case in json.loads((REFERENCE / "many_findings.json").read_text()):
        network = wb.load(REFERENCE / "bayesian" / case["network"])
        network = wb.edits.add_ignorance(network, case["add_ignorance"])
        name = f"{case['network'].removesuffix('.bif')}, {len(case['findings'])} findings"
        result, shown = _watched(network, case["findings"])
        worst = max(
            abs(value(state) - expected) / np.hypot(error(state), case["standard_error"])
            for variable, states in case["bel_pl"].items()
            for m in [result[variable]]
            for state, pair in states.items()
            for value, error, expected in zip(
                (m.bel, m.pl), (m.bel_error, m.pl_error), pair, strict=True
            )
        )
        yield Row(f"{name}: the worst value", f"{worst:.1f} errors off", "4", bool(worst <= 4))
        yield within(f"{name}: first bars", shown[0][0], 0.1)
        sharp = next(seconds for seconds, each in shown if each.standard_error <= 0.005)
        limit = 1.5 if name.startswith(("andes", "hailfinder")) else 0.5
        yield within(f"{name}: standard error 0.005", sharp, limit)
        yield Row(f"{name}: finished", f"{duration(shown[-1][0])}, {result.standard_error:.4f}")


def _watched(network, findings):
    """Return the result, and each preview and the result with the time that it took."""
    shown, start = [], time.process_time()

    def note(result):
        shown.append((time.process_time() - start, result))

    note(wb.infer(replace(network, variables=list(network.variables)), findings, preview=note))
    return shown[-1][1], shown


def likely_findings_rows():
    for name, count, limit in LIKELY:
        precise = wb.load(REFERENCE / "bayesian" / f"{name}.bif")
        chances = {each: marginal.betp() for each, marginal in wb.infer(precise).items()}
        observed = random.Random(1).sample(list(chances), count)
        findings = {each: max(chances[each], key=chances[each].get) for each in observed}
        network = wb.edits.add_ignorance(precise, 0.1)

        def ask(network=network, findings=findings, *, new=False):
            wb.infer(replace(network, variables=[*network.variables]) if new else network, findings)

        work = f"{name} with ignorance, {count} likely findings"
        first = best_time(partial(ask, new=True), clock=time.process_time)
        yield within(f"{work}: new plan", first, limit)
        yield Row(f"{work}: asked again", duration(best_time(ask, clock=time.process_time)))


def rare_rows(networks=6):
    misses, least, longest = [], 1.0, 0.0
    for seed in range(networks):
        network, findings = rare_network(seed, 100)
        exact, start = wb.infer(network, findings, method="exact"), time.process_time()
        result = wb.infer(network, findings, method="sampled", seed=seed)
        longest = max(longest, time.process_time() - start)
        for variable in network.variables:
            for state in variable.states:
                if (pl := exact[variable.name].pl(state)) > 1e-12:
                    misses.append(abs(result[variable.name].pl(state) / pl - 1))
                    least = min(least, pl)
    yield Row(
        f"{networks} networks of 100 variables: every Pl above 1e-12",
        f"the worst of {len(misses):,} is {max(misses):.1%} off; the least is {least:.1e}; "
        f"{duration(longest)} at most",
        "10%",
        max(misses) <= 0.1,
    )


def rows():
    exercise_kernels()
    yield from many_findings_rows()
    yield from likely_findings_rows()
    yield from rare_rows()
    yield from calibration_rows()
