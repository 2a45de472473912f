"""How often the verdict is right, and how long validation takes.

Rates are over seeded samples at the 5% level. Each sample is compared once, with no finding, one
hard finding or two uncertain ones, on states drawn at random. A sample that is judged too small
counts as not refuted and not caught. With gaps, a fifth of three columns is missing, mostly by the
answer in a fourth. For power, 0.1 of mass moves from the largest focal set of a random root to
another of its sets. On real records, a model with no arcs is fitted and compared on all of them,
and again on a held-out 30%, where the learned model is scored too. Times are processor seconds with
warm kernels, on generated networks of three-state variables. No other tool tests a belief model
against data, so there is no peer.
"""

import random
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import workbench as wb
from benchmarks.harness import REFERENCE, Row, best_time, duration, within
from tests.engine.validation.cases import with_gaps
from tests.reference import OWN
from workbench.engine.learning.generator import random_network
from workbench.engine.network import edits
from workbench.engine.validation.verdicts import Verdict

RECORDS = 5_000
SCENARIOS = ((), (1.0,), (0.9, 0.7))
MODELS = {
    "alarm": "bayesian/alarm.bif",
    "hailfinder": "bayesian/hailfinder.bif",
    "captain": "belief/captain.dsnet",
    "polytree_15x4": "belief/polytree_15x4.dsnet",
    "box_tree_15x3": "belief/box_tree_15x3.dsnet",
    "loopy_15x3": "belief/loopy_15x3.dsnet",
    "loopy_15x4": "belief/loopy_15x4.dsnet",
}
REAL = (
    "data/breast.cancer.arff",
    "data/Chile.csv",
    "data/soybean.arff",
    "data/vote.arff",
    "records/audiology.arff",
    "records/car.arff",
    "records/credit.g.arff",
    "records/flying-etiquette.csv",
    "records/lymph.arff",
    "records/masculinity_answers.csv",
    "records/starwars_ratings.csv",
)


def rows():
    models = {name: wb.load(REFERENCE / path) for name, path in MODELS.items()}
    models["300 variables"] = random_network(300, 3, kind="precise", seed=1)
    for name, records, gaps, runs in (
        *(("alarm", n, gaps, 200) for n in (300, RECORDS, 50_000) for gaps in (False, True)),
        ("hailfinder", 300, False, 200),
        ("300 variables", 300, False, 200),
        *((name, n, False, 100) for name in ("captain", "polytree_15x4") for n in (300, RECORDS)),
        *(("box_tree_15x3", n, gaps, 100) for n, gaps in ((300, False), (RECORDS, True))),
        ("loopy_15x4", RECORDS, False, 40),
    ):
        work = f"True model refuted: {name}, {records:,} records" + " with gaps" * gaps
        yield at_most(work, runs, refuted, models[name], records, gaps)
    for name, fitted_to, records in (
        ("alarm", 300, 50_000),
        ("hailfinder", 300, RECORDS),
        ("polytree_15x4", 3_500, 1_500),
    ):
        work = f"Right arcs refuted: {name}, fitted to {fitted_to:,} and tested on {records:,}"
        yield at_most(work, 100, refuted_when_fitted, models[name], fitted_to, records)
    yield verification()
    yield from map(no_arcs, REAL)
    for name in ("alarm", "polytree_15x4", "loopy_15x3"):
        share = sum(caught(models[name], seed) for seed in range(100)) / 100
        work = f"Moved mass caught, the root or its child first: {name}"
        yield Row(work, f"{share:.0%} of 100", "at least 95%", share >= 0.95)
    yield from large_times()
    yield from times(15, RECORDS)


def at_most(work, runs, trial, *arguments):
    share = sum(trial(*arguments, seed) for seed in range(1, runs + 1)) / runs
    return Row(work, f"{share:.1%} of {runs}", "at most 5%", share <= 0.05)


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


def refuted(network, records, gaps, seed):
    data = wb.sample(network, records, seed=seed)
    return disagrees(network, with_gaps(data, seed) if gaps else data, seed)


def refuted_when_fitted(network, fitted_to, records, seed):
    fitted = wb.fit(network, wb.sample(network, fitted_to, seed=10_000 + seed))
    return disagrees(fitted, wb.sample(network, records, seed=seed), seed)


def verification():
    model = wb.load(OWN / "verification.dsnet")
    verdict = wb.compare(model, wb.read_data(OWN / "verification.csv", count="n")).verdict
    work = "True model, where only some negative tests are verified"
    return Row(work, verdict, "agrees", verdict is Verdict.AGREES)


def no_arcs(path):
    data = wb.read_data(REFERENCE / path)
    empty = wb.fit(wb.Network(data.variables), data)
    whole, held = wb.compare(empty, data), wb.compare(*wb.hold_out(empty, data))
    learned = wb.compare(*wb.hold_out(empty, data, relearn=True))
    measured = (
        f"{whole.verdict}; held out, {held.verdict}; "
        f"learned arcs gain {learned.score.gain:.2f} ± {learned.score.standard_error:.2f}"
    )
    met = whole.verdict is Verdict.DISAGREES or learned.score.gain <= 0
    return Row(f"No arcs: {Path(path).stem}", measured, "disagrees if arcs gain", met)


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


def seconds_of(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def large_times():
    size = "300 variables, 50,000 records"
    for kind in ("precise", "by_state", "by_set"):
        network = random_network(300, 3, kind=kind, seed=1)
        data = wb.sample(network, 50_000, seed=1)
        if kind == "by_state":
            with tempfile.TemporaryDirectory() as folder:
                report = partial(wb.write_report, wb.compare(network, data), Path(folder, "r.pdf"))
                yield within(f"PDF report: {size}", seconds_of(report), 4)
        cases = {kind: (network, data, [])}
        if kind == "precise":
            cases["precise, with gaps and two findings"] = (
                network,
                with_gaps(data, 1),
                ["V1=a", "V2=b@0.7"],
            )
        if kind == "by_set":
            cases["by_answer"] = (wb.fit(network, data), wb.sample(network, 50_000, seed=2), [])
        for name, case in cases.items():
            seconds = seconds_of(lambda case=case: wb.compare(*case).lines)
            yield within(f"Whole verdict: {size}, {name}", seconds, 10)
        if kind in ("precise", "by_state"):
            seconds = seconds_of(lambda case=cases[kind]: wb.sweep(*case[:2]))
            yield within(f"Sweep: {size}, {kind}", seconds, 10)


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
            seconds = best_time(work, clock=time.process_time)
            yield Row(f"{name}: {variables} variables, {records:,} records", duration(seconds))
