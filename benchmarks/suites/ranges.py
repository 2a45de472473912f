"""Ranges, joint marginals and rules.

Times are CPU seconds with the kernels loaded. A range's is what it adds to its marginals.
"""

import json
import time
from dataclasses import replace
from functools import partial

import workbench as wb
from benchmarks.harness import REFERENCE, Row, duration, within
from tests.engine.inference.test_joint_queries import coins
from workbench.engine.inference.ranges.queries import ranges_around
from workbench.engine.inference.warming import exercise_kernels


def _timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def _range_row(name, source, findings):
    result, bars = _timed(lambda: wb.infer(source, findings))
    found, seconds = _timed(lambda: ranges_around(result, source, findings))
    errors = [each.standard_error for each in found.values() if each.method == "sampled"]
    how = f"{len(errors)} of {len(found)} sampled, ± {max(errors):.1g}" if errors else found.method
    return Row(f"Ranges: {name}", f"{duration(seconds)}, after {duration(bars)}; {how}")


def _first_states(variables):
    return {each.name: each.states[:1] for each in variables}


def rows():
    exercise_kernels()
    alarm = wb.load(REFERENCE / "bayesian" / "alarm.bif")
    yield _range_row("alarm, precise", alarm, _first_states(alarm.variables[:3]))
    ratings = wb.read_data(REFERENCE / "records" / "starwars_ratings.csv")
    learned, seen = wb.learn(ratings).network, _first_states(ratings.variables[:3])
    yield _range_row("Star Wars ratings, by answer", learned, seen)
    yield _range_row("a million such records", wb.sample(learned, 10**6, seed=1), seen)
    for name in ("chinese", "baobab1", "das9201"):
        tree = wb.edits.widen(wb.load(REFERENCE / "fault_trees" / f"{name}.xml"), 2)
        top = {tree.parents_first[-1].name: "failed"}
        yield _range_row(f"{name}, widened, top event failed", tree, top)
    for case in json.loads((REFERENCE / "many_findings.json").read_text())[:2]:
        network = wb.load(REFERENCE / "bayesian" / case["network"])
        network = wb.edits.add_ignorance(network, case["add_ignorance"])
        name = f"{case['network']} with ignorance, {len(case['findings'])} findings"
        yield _range_row(name, network, case["findings"])
    for ignorance in (0, 0.1):
        network = coins(ignorance)
        seconds = _timed(partial(wb.joint_marginal, network, network.by_name))[1]
        yield within(f"Joint marginal of 14 coins, with ignorance {ignorance}", seconds, 1)
    rule = '"{}" == "{}" or "{}" == "{}"'.format(*learned.by_name)
    for work, query in (("finding", wb.infer), ("statement", wb.ask)):
        fresh = replace(learned, tables=(*learned.tables,))
        answer, seconds = _timed(partial(query, fresh, rule))
        measured = f"{answer.method}, in {duration(seconds)}"
        yield Row(f"A {work} on four ratings", measured, "exact", answer.method == "exact")
