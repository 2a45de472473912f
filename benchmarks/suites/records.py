"""Drawing records and reasoning from them, in Python.

The networks of 15 four-state variables are `loopy_15x4`, whose records need joint columns, and
`by_set` tables on the same arcs: proper ones, and ones fitted to 200,000 box records. A changed
finding is the mean over a cycle of finding sets, and reads every variable's result. Peak memory is
the resident size of a fresh process that draws the records and answers a finding.
"""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import cycle, product
from timeit import timeit

import numpy as np
import pyagrum as gum

import workbench as wb
from benchmarks.harness import REFERENCE, Row, against, best_time, duration, within

LOOPY = REFERENCE / "belief" / "loopy_15x4.dsnet"
MILLION = 1_000_000
HARD = [["V8=a", f"V{at}=b|c"] for at in (3, 7, 11)]
UNCERTAIN = [["V8=a", f"V{at}=b|c@0.7"] for at in (3, 7, 11)]
TEN_MILLION = f"""
import resource, time, workbench as wb
network = wb.load({str(LOOPY)!r})
wb.infer(wb.sample(network, 1000), "V8=a")
for n in (1_000_000, 10_000_000):
    start = time.perf_counter()
    wb.infer(wb.sample(network, n, seed=1), "V8=a")
    print(time.perf_counter() - start)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


def changed_finding(data, sets):
    turns = cycle(sets)
    return best_time(lambda: dict(wb.infer(data, next(turns))), 2, len(sets))


def proper_by_set(network):
    """Return tables on the same arcs with all 15 sets, whose joint has no negative mass.

    A parent that is `a` makes `a` a little likelier. Strong links would make the joint improper.
    """
    rng, sets, tables = np.random.default_rng(1), tuple(range(1, 16)), []
    for variable in network.variables:
        parents, own = network.parents(variable.name), rng.dirichlet([50] * 15)
        givens = product(sets, repeat=len(parents))
        masses = [own + 0.01 * given.count(1) * (np.eye(15)[0] - own) for given in givens]
        tables.append(wb.Table(variable, parents, "by_set", (sets,) * len(parents), sets, masses))
    return wb.Network(network.variables, tables)


def alarm_row():
    path = REFERENCE / "bayesian" / "alarm.bif"
    ours, theirs = wb.load(path), gum.loadBN(str(path))
    peer = best_time(lambda: gum.BNDatabaseGenerator(theirs).drawSamples(100_000))
    return against(
        "100,000 records of alarm", best_time(partial(wb.sample, ours, 100_000)), "pyAgrum", peer, 5
    )


def rows():
    yield alarm_row()
    network = wb.load(LOOPY)
    linked = wb.sample(network, MILLION, seed=1)
    boxes = replace(linked, joints=())
    by_set = wb.fit(network, replace(wb.sample(network, 200_000, seed=2), joints=()))
    for kind, source, limit in (
        ("`by_state`", network, 1),
        ("proper `by_set`", proper_by_set(network), 10),
        ("fitted, improper `by_set`", by_set, 10),
    ):
        wb.sample(source, 100)
        seconds = timeit(partial(wb.sample, source, MILLION, seed=1), number=1)
        yield within(f"A million records from {kind} tables with loops", seconds, limit)
    small = best_time(partial(wb.sample, by_set, 5_000, seed=1), 1)
    yield within("5,000 records from the improper tables, raking included", small, 1)
    for kind, data, limit in (("boxes", boxes, 0.15), ("joint columns", linked, 0.4)):
        for manner, sets in (("hard", HARD), ("uncertain", UNCERTAIN)):
            work = f"A million records, {kind}: {manner} finding changed"
            yield within(work, changed_finding(data, sets), limit)
    printed = subprocess.run([sys.executable, "-c", TEN_MILLION], capture_output=True, check=True)
    one, ten, megabytes = map(float, printed.stdout.split())
    yield Row(
        "Ten million records with joint columns: draw and answer a finding",
        f"{duration(ten)} ({ten / one:.1f} times a million's), {megabytes:,.0f} MB",
        "12 times, 2 GB",
        ten <= 12 * one and megabytes <= 2048,
    )
