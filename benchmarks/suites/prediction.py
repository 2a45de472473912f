"""Predicting many records, beside pyAgrum, and cross-validation.

Times are CPU times on one thread with the kernels warm. pyAgrum's `LazyPropagation` has the target
as its only one, and findings that are made beforehand; its time is scaled up from 500 records.
Differences are the largest in any BetP: over those 500 records, or over 10 where `infer` samples.
"""

import logging
import time
from functools import partial

import numpy as np

import workbench as wb
from benchmarks.harness import REFERENCE, Row, against, best_time, within
from workbench.engine.prediction.cases import gaps_of, record_findings
from workbench.engine.records.alignment import column_of
from workbench.engine.records.dataset import GAP

_timed = partial(best_time, clock=time.process_time)
TARGETS = {"alarm": "INTUBATION", "hepar2": "Cirrhosis", "win95pts": "PrtData", "child": "Disease"}
_PEER_RECORDS = 500


def _network(name):
    return wb.load(REFERENCE / "bayesian" / f"{name}.bif")


def _with_gaps(data, share):
    generator = np.random.default_rng(1)
    return wb.Dataset(
        tuple(
            column_of(
                each.variable,
                [*each.sets, GAP],
                np.where(generator.random(len(data)) < share, len(each.sets), each.codes),
            )
            for each in data.columns
        )
    )


def beside_pyagrum():
    import pyagrum

    for name, target in TARGETS.items():
        network = _network(name)
        data = _with_gaps(wb.sample(network, 10_000, seed=1), 0.3)
        ours = _timed(partial(wb.predict, network, data, target))
        theirs = pyagrum.BayesNet()
        for each in network.variables:
            theirs.add(pyagrum.LabelizedVariable(each.name, "", list(each.states)))
        for table in network.tables:
            for parent in reversed(table.parents):
                theirs.addArc(parent.name, table.variable.name)
            rows = table.columns(table.variable.singletons)
            theirs.cpt(table.variable.name).fillWith(rows.ravel().tolist())
        engine = pyagrum.LazyPropagation(theirs)
        engine.setNumberOfThreads(1)
        engine.addTarget(target)
        findings = [
            {each.variable: each.states[0] for each in record_findings(network, data, row, target)}
            for row in range(_PEER_RECORDS)
        ]
        posteriors, start = [], time.process_time()
        for each in findings:
            engine.setEvidence(each)
            posteriors.append(engine.posterior(target).toarray())
        seconds = (time.process_time() - start) * len(data) / _PEER_RECORDS
        gap = abs(wb.predict(network, data, target).betp[:_PEER_RECORDS] - posteriors).max()
        yield against(f"Predict 10,000 of {name}, 30% gaps", ours, "pyAgrum", seconds, 20)
        yield Row("  the largest difference", f"{gap:.1g}", "1e-9", gap < 1e-9)


def complete_records():
    network = _network("alarm")
    data = wb.sample(network, 1_000_000, seed=1)
    seconds = _timed(lambda: wb.predict(network, data, "INTUBATION").best)
    yield within("Predict a million complete records of alarm", seconds, 1)


def sampled_network():
    precise = _network("alarm")
    network, complete = wb.edits.add_ignorance(precise, 0.05), wb.sample(precise, 1000, seed=1)
    kinds = {
        "complete": complete,
        "30% gaps": _with_gaps(complete, 0.3),
        "its own sets": wb.sample(network, 1000, seed=1),
    }
    wb.predict(network, kinds["30% gaps"].take(range(30)), "VENTLUNG")
    for kind, data in kinds.items():
        for target in ("HYPOVOLEMIA", "INTUBATION"):
            start = time.process_time()
            predicted = wb.predict(network, data, target)
            work = f"Predict {target} in 1,000 of alarm with 5% ignorance, {kind}"
            yield within(work, time.process_time() - start, 10)
            gap = 0.0
            for row in range(10):
                findings = record_findings(network, data, row, target)
                betp = wb.infer(network, findings, query=target)[target].betp()
                gap = max(gap, abs(predicted.betp[row] - list(betp.values())).max())
            yield Row("  the largest difference from infer", f"{gap:.2g}", "0.02", gap < 0.02)


def plausibilities():
    for name in ("alarm", "andes", "hailfinder"):
        precise = _network(name)
        network = wb.edits.add_ignorance(precise, 0.05)
        data = _with_gaps(wb.sample(precise, 1000, seed=1), 0.3)
        seconds = _timed(partial(wb.score, network, data), repeats=1)
        yield within(f"Score 1,000 of {name} with 5% ignorance, 30% gaps", seconds, 10)
    distances = []
    for seed in range(20):
        network = wb.random_network(10 + seed % 5, seed=seed)
        data = wb.sample(network, 1000, seed=seed)
        logs = wb.score(network, data).logs()
        for row in np.flatnonzero(logs.errors)[:20].tolist():
            exact = wb.infer(network, record_findings(network, data, row), query=(), method="exact")
            distances.append(abs(logs.model[row] - exact.log_plausibility) / logs.errors[row])
    share, work = np.mean(np.array(distances) < 2), "Sampled log plausibilities within two errors"
    measured = f"{share:.1%} of {len(distances)}, the worst at {max(distances):.1f}"
    yield Row(work, measured, "92% to 99%", 0.92 <= share <= 0.99)


def many_states():
    data = wb.read_data(REFERENCE / "data" / "soybean.arff")
    network = wb.edits.add_ignorance(wb.learn(data, target="class").network, 0.05)
    has_gap = np.any([gaps_of(each) for each in data.columns], axis=0)
    parts = {"complete": data.take(~has_gap), "with gaps": data.take(np.flatnonzero(has_gap)[::10])}
    for kind, part in parts.items():
        start = time.process_time()
        wb.predict(network, part, "class")
        work = f"Predict {len(part)} of soybean, 19 states, with 5% ignorance, {kind}"
        yield within(work, time.process_time() - start, 3)


def records_of_sets():
    network = wb.random_network(150, states=3, seed=1)
    data = wb.Dataset(wb.sample(network, 50_000, seed=1).columns)
    arcs = [("V1", name) for name in network.by_name if name != "V1"]
    classifier = wb.learn(data.take(range(2000)), required=arcs, max_parents=2).network
    seconds = _timed(partial(wb.predict, classifier, data, "V1"), repeats=1)
    yield within("Predict 50,000 records of sets, from 149 children by answer", seconds, 4)


def cross_validation():
    data = wb.read_data(REFERENCE / "data" / "soybean.arff")
    seconds = _timed(lambda: wb.cross_validate(data, "class", folds=10).accuracy, repeats=1)
    yield within("Ten-fold cross-validation of soybean, relearning", seconds, 3)


def rows():
    logging.disable(logging.WARNING)
    parts = complete_records, sampled_network, plausibilities, many_states, records_of_sets
    for part in (beside_pyagrum, *parts, cross_validation):
        yield from part()
