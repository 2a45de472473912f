"""How often the verdict is right, and how long validation takes.

Rates are over seeded samples at the 5% level. Each sample is compared once, with no finding, one
hard finding or two uncertain ones, on states drawn at random. A sample that is judged too small
counts as not rejected and not caught. For power, 0.1 of mass moves from the largest focal set of a
random root to another of its sets. A fitted model is fitted to 3,500 records and compared with
1,500 others. Times are with warm kernels (the best of three at the usual size), on generated
networks of three-state variables with `by_state` tables. A sweep makes a comparison for each pair
of a state and a variable, so ten times the variables are a hundred times the work. No other tool
tests a belief model against data, so there is no peer.
"""

import random
import tempfile
from dataclasses import replace
from pathlib import Path
from timeit import timeit

import workbench as wb
from benchmarks.harness import REFERENCE, Row, best_time, duration
from workbench.engine.learning.generator import random_network
from workbench.engine.network import edits
from workbench.engine.validation.verdicts import Verdict

RECORDS = 5_000
SCENARIOS = ((), (1.0,), (0.9, 0.7))
MODELS = {
    "alarm": "bayesian/alarm.bif",
    "captain": "belief/captain.dsnet",
    "polytree_15x4": "belief/polytree_15x4.dsnet",
    "box_tree_15x3": "belief/box_tree_15x3.dsnet",
    "loopy_15x3": "belief/loopy_15x3.dsnet",
    "loopy_15x4": "belief/loopy_15x4.dsnet",
}


def rows():
    models = {name: wb.load(REFERENCE / path) for name, path in MODELS.items()}
    for name in ("alarm", "captain", "polytree_15x4", "box_tree_15x3"):
        for records in (200, RECORDS):
            work = f"True model rejected: {name}, {records:,} records"
            yield at_most(work, 450, rejected, models[name], records)
    work = "True model rejected: loopy_15x4 (sampled marginals), 5,000 records"
    yield at_most(work, 120, rejected, models["loopy_15x4"], RECORDS)
    for name in ("alarm", "polytree_15x4"):
        work = f"Rightly fitted model rejected on held-out records: {name}"
        yield at_most(work, 300, rejected_when_fitted, models[name])
    work = "True model rejected by the sweep: alarm, 2,000 records"
    yield at_most(work, 100, rejected_by_sweep, models["alarm"])
    for name in ("alarm", "polytree_15x4", "loopy_15x3"):
        share = sum(caught(models[name], seed) for seed in range(100)) / 100
        work = f"Moved mass caught, the root or its child first: {name}"
        yield Row(work, f"{share:.0%} of 100", "at least 95%", share >= 0.95)
    for variables, records in ((15, RECORDS), (150, 10 * RECORDS)):
        yield from times(variables, records)


def at_most(work, runs, trial, *arguments):
    share = sum(trial(*arguments, seed) for seed in range(1, runs + 1)) / runs
    return Row(work, f"{share:.1%} of {runs}", "at most 7%", share <= 0.07)


def disagrees(network, data, seed):
    chance = random.Random(seed)
    reliabilities = SCENARIOS[seed % len(SCENARIOS)]
    while True:
        chosen = zip(chance.sample(network.variables, 2), reliabilities, strict=False)
        findings = [wb.Finding(v.name, (chance.choice(v.states),), r) for v, r in chosen]
        try:
            return wb.compare(network, data, findings).verdict is Verdict.DISAGREES
        except wb.TotalConflictError:
            continue


def rejected(network, records, seed):
    return disagrees(network, wb.sample(network, records, seed=seed), seed)


def rejected_when_fitted(network, seed):
    return disagrees(*wb.hold_out(network, wb.sample(network, RECORDS, seed=seed)), seed)


def rejected_by_sweep(network, seed):
    return wb.sweep(network, wb.sample(network, 2_000, seed=seed)).verdict is Verdict.DISAGREES


def caught(network, seed):
    chance = random.Random(seed)
    root = chance.choice([table for table in network.tables if not table.parents])
    masses = root.masses.copy()
    largest = masses.argmax()
    masses[0, largest] -= 0.1
    masses[0, chance.choice([at for at in range(masses.size) if at != largest])] += 0.1
    data = wb.sample(edits.set_table(network, replace(root, masses=masses)), RECORDS, seed=seed)
    name = root.variable.name
    family = {name, *(child for parent, child in network.arcs if parent == name)}
    return any(first in family for first in wb.compare(network, data).disagreeing[:1])


def times(variables, records):
    network = random_network(variables, arcs=variables - 1, states=3, kind="by_state", seed=1)
    data = wb.sample(network, records, seed=1)
    first, *_, middle, last = network.parents_first
    findings = [
        wb.Finding(last.name, last.states[:1]),
        wb.Finding(middle.name, middle.states[:1], 0.7),
    ]
    comparison = wb.compare(network, data, findings)
    with tempfile.TemporaryDirectory() as folder:
        works = {
            "Compare under two findings": lambda: wb.compare(network, data, findings),
            "Hold out, fit and compare": lambda: wb.compare(*wb.hold_out(network, data), findings),
            "Sweep": lambda: wb.sweep(network, data),
            "Explain": lambda: wb.explain(
                network, wb.Finding(first.name, first.states[:1]), findings
            ),
            "HTML report": lambda: wb.write_report(comparison, Path(folder, "report.html")),
            "PDF report": lambda: wb.write_report(comparison, Path(folder, "report.pdf")),
            "CSV export": lambda: wb.export_results(comparison, Path(folder, "table.csv")),
        }
        for name, work in works.items():
            seconds = best_time(work) if records == RECORDS else timeit(work, number=1)
            yield Row(f"{name}: {variables} variables, {records:,} records", duration(seconds))
