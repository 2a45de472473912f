"""Inference, through `wb.infer`, reading every variable's result.

A changed finding is the mean over a cycle in which one of five findings takes another state,
which lets pyAgrum keep its junction tree. A new plan starts from a network that is already in
memory. pyAgrum runs on one thread and reads every posterior; the faster of its Shafer–Shenoy
and lazy engines counts. `hailfinder` was not used for tuning.
"""

import random
import time
import tracemalloc
from dataclasses import replace
from itertools import combinations, cycle

import pyagrum as gum

import workbench as wb
from benchmarks.harness import REFERENCE, Row, against, best_time, duration, within
from tests.engine.inference.test_joint_queries import chain


def read_all(result):
    return [result[name].betp() for name in result]


def unplanned(network):
    """Return an equal network for which no plan is kept."""
    return replace(network, variables=list(network.variables))


def from_new_plan(network, findings=(), calls=5, **options):
    copies = iter([unplanned(network) for _ in range(5 * calls + 1)])
    return best_time(lambda: read_all(wb.infer(next(copies), findings, **options)), 5, calls)


def finding_sets(network, observed=5):
    """Return sets of findings that can all hold. Each differs from the one before in one state."""
    cells = [(c.variable, c.sets[0]) for c in wb.sample(network, 1, seed=1).columns]
    base = {each.name: each.text(mask) for each, mask in random.Random(1).sample(cells, observed)}
    sets = []
    for name in base:
        others = {each: state for each, state in base.items() if each != name}
        possible = wb.infer(network, others)[name].betp()
        for state in [s for s, chance in possible.items() if chance and s != base[name]][:1]:
            sets += [list((base | {name: state}).items()), list(base.items())]
    return sets


def changed_finding(network, sets, repeats=5):
    turns = cycle([[f"{name}={state}" for name, state in each] for each in sets])
    return best_time(lambda: read_all(wb.infer(network, next(turns))), repeats, len(sets))


def peer_times(path, sets, engine_class):
    network = gum.loadBN(str(path))
    nodes, turns = list(network.nodes()), cycle(sets)

    def start():
        engine = engine_class(network)
        engine.setNumberOfThreads(1)
        engine.setEvidence(dict(sets[-1]))
        return answer(engine)

    def answer(engine):
        engine.makeInference()
        for node in nodes:
            engine.posterior(node)
        return engine

    kept, current = start(), set(sets[-1])

    def change():
        following = set(next(turns))
        kept.chgEvidence(*(following - current).pop())
        current.symmetric_difference_update(current ^ following)
        answer(kept)

    return best_time(change, 3, len(sets)), best_time(start, 3, 3)


def bayesian_rows():
    gum.setNumberOfThreads(1)
    for name in ("alarm", "hepar2", "win95pts", "andes", "hailfinder"):
        path = REFERENCE / "bayesian" / f"{name}.bif"
        network = wb.load(path)
        sets = finding_sets(network)
        engines = (gum.ShaferShenoyInference, gum.LazyPropagation)
        change, start = map(min, zip(*(peer_times(path, sets, e) for e in engines), strict=True))
        ours = changed_finding(network, sets)
        yield against(f"{name}: one finding changed", ours, "pyAgrum", change, 4)
        ours = from_new_plan(network, [f"{name}={state}" for name, state in sets[-1]])
        yield against(f"{name}: new plan", ours, "pyAgrum", start, 2)


def pruned_rows():
    """Every two causes share an effect, so that the whole join tree has 10^9 cells."""
    causes = [wb.Variable(f"cause {at}", ("a", "b", "c")) for at in range(19)]
    tables = [wb.Table.from_rows(each, (), {(): {"a": 0.5, "b": 0.3, "c": 0.2}}) for each in causes]
    for at, pair in enumerate(combinations(causes, 2)):
        effect = wb.Variable(f"effect {at}", ("yes", "no"))
        tables.append(
            wb.Table.by_state(effect, pair, (1, 2), [[r / 10, 1 - r / 10] for r in range(9)])
        )
    network = wb.Network([table.variable for table in tables], tables)
    findings = [f"effect {at}=yes" for at in range(0, 100, 20)]
    seconds = from_new_plan(network, findings, calls=1, method="exact")
    yield within("190 variables with a join tree too large to hold: exact, new plan", seconds, 0.5)


def polytree(size, seed=1):
    """Return a polytree of three-state variables with ignorance in every row."""
    chance, variables, tables, roots = random.Random(seed), [], [], []
    for at in range(size):
        variable = wb.Variable(f"V{at}", ("a", "b", "c"))
        parents = [] if at % 4 == 1 or not at else [chance.choice(variables), *roots]
        roots = [] if parents or not at else [variable]
        variables += [] if roots else [variable]
        rows = [[chance.random() for _ in range(5)] for _ in range(3 ** len(parents))]
        masses = [[mass / sum(row) for mass in row] for row in rows]
        tables.append(wb.Table.by_state(variable, parents, (1, 2, 4, 3, 7), masses))
    return wb.Network([table.variable for table in tables], tables)


def belief_rows():
    def load(name):
        return wb.load(REFERENCE / "belief" / f"{name}.dsnet")

    yield within("captain: all marginals, new plan", from_new_plan(load("captain")), 0.005)
    grid = from_new_plan(load("grid_46"), ["a=t"], query="b", method="exact")
    yield within("grid_46: one exact marginal, new plan", grid, 0.025)
    sets = [[("V8", "a"), ("V7", "a@0.7"), (f"V{at}", "b|c|d@0.7")] for at in range(9, 15)]
    tree, loopy = load("polytree_15x4"), load("loopy_15x4")
    yield within("polytree_15x4: exact, one finding changed", changed_finding(tree, sets), 0.01)
    first = from_new_plan(loopy, [f"{name}={state}" for name, state in sets[2]], calls=1)
    yield within("loopy_15x4: standard error 0.002, new plan", first, 0.3)
    yield within("loopy_15x4: one finding changed", changed_finding(loopy, sets), 0.05)
    findings = ["V99=a", "V50=b|c@0.7"]
    small, large = (from_new_plan(polytree(size), findings, calls=1) for size in (1000, 10_000))
    tracemalloc.start()
    method = wb.infer(polytree(1000), findings).method
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    yield Row(
        f"polytrees of 1,000 and 10,000 three-state variables: {method}, new plan",
        f"{duration(small)} and {megabytes:.0f} MB allocated; {duration(large)}",
        "linear (within 15 times), 200 MB",
        large <= 15 * small and megabytes <= 200 and method == "exact",
    )


def joint_rows():
    for length in (10, 12, 14):
        network = chain(length)
        seconds = best_time(
            lambda network=network: wb.joint_marginal(unplanned(network), network.by_name),
            repeats=1,
            clock=time.process_time,
        )
        yield within(f"Joint marginal of a chain of {length} imprecise variables", seconds, 1)


def rows():
    yield from bayesian_rows()
    yield from pruned_rows()
    yield from belief_rows()
    yield from joint_rows()
