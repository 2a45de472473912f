"""Seeded networks that are hard to sample and yet have exact answers."""

import random
from math import prod

import numpy as np

import workbench as wb
from tests.random_networks import random_findings, random_network


def _variable(name, size):
    return wb.Variable(name, tuple("abcd"[:size]))


def _table(rng, child, parents, ignorance, evenness=1.0):
    """Return a table whose rows keep `ignorance` for the frame and for a pair of states."""
    rows, wide = prod(each.size for each in parents), sorted({0b11, child.whole})
    precise = rng.dirichlet([evenness] * child.size, rows) * (1 - ignorance)
    masses = np.hstack([precise, rng.dirichlet([1] * len(wide), rows) * ignorance])
    return wb.Table.by_state(child, parents, [*child.singletons, *wide], masses)


def _network(tables):
    return wb.Network([table.variable for table in tables], tables)


def star(rng, trust=""):
    """A hub with up to 60 children, all but two of them observed."""
    hub, ignorance = _variable("Hub", rng.integers(2, 5)), rng.choice([0.02, 0.1, 0.3])
    children = [_variable(f"C{at}", rng.integers(2, 4)) for at in range(rng.integers(12, 63))]
    tables = [_table(rng, hub, [], ignorance)]
    tables += [_table(rng, child, [hub], ignorance, evenness=6) for child in children]
    return _network(tables), [f"{c.name}={rng.choice(c.states)}{trust}" for c in children[2:]]


def uncertain_findings(rng):
    """A star whose findings may each be wrong."""
    return star(rng, f"@{rng.choice([0.6, 0.9, 0.999, 0.9999999])}")


def rare_causes(rng):
    """A test that fires when all of some rare causes hold, and as rarely without them."""
    causes = [_variable(f"F{at}", 2) for at in range(rng.integers(1, 4))]
    together = 10.0 ** -rng.uniform(3, 9)
    rate, widening = together ** (1 / len(causes)), rng.choice([1, 2, 5])
    tables = [wb.fillers.from_interval(each, "a", rate / widening, rate) for each in causes]
    alarm = together * rng.uniform(0.2, 5)
    masses = [[0.9, 0.05, 0.05], *[[alarm, 1 - 2 * alarm, alarm]] * (2 ** len(causes) - 1)]
    tables.append(wb.Table.by_state(_variable("Test", 2), causes, (1, 2, 3), masses))
    tables.append(_table(rng, _variable("Effect", 3), causes[:1], 0.1))
    return _network(tables), ["Test=a"]


def imprecise_parents(rng):
    """A polytree with ignorance in every row, some rare rows, and half of it observed."""
    tables, ignorance = [], rng.choice([0.01, 0.1, 0.3])
    for at in range(rng.integers(6, 20)):
        parents = [tables[rng.integers(len(tables))].variable] if tables else []
        if rng.random() < 0.3:
            tables.append(_table(rng, _variable(f"R{at}", 2), [], ignorance, 0.3))
            parents.append(tables[-1].variable)
        child = _variable(f"V{at}", rng.integers(2, 4))
        tables.append(_table(rng, child, parents, ignorance, 0.3))
    seen = [table.variable for table in tables[1:] if rng.random() < 0.5]
    return _network(tables), [f"{each.name}={rng.choice(each.states)}" for each in seen]


def relations(rng):
    """A small network with loops and relations, under findings that can all hold."""
    while True:
        seed = int(rng.integers(1 << 30))
        network = random_network(seed, random.Random(seed).choice(["relations", "mixed"]))
        findings = random_findings(seed, network)
        try:
            wb.infer(network, findings, method="exact")
        except (wb.TotalConflictError, wb.ModelError):
            continue
        return network, findings


FAMILIES = {
    each.__name__.replace("_", " "): each
    for each in (star, rare_causes, imprecise_parents, relations, uncertain_findings)
}


def calibration_case(seed):
    """Return a family's name, a network, findings and the exact result."""
    family = list(FAMILIES)[seed % len(FAMILIES)]
    network, findings = FAMILIES[family](np.random.default_rng(seed))
    return family, network, findings, wb.infer(network, findings, method="exact")


def scores(result, exact):
    """Return how many stated errors each Bel and Pl is off. Proved ones count only if wrong."""
    found = []
    for name, truth in exact.items():
        marginal = result[name]
        # Of two states, the second repeats the first.
        for state in truth.frame[: 1 if len(truth.frame) == 2 else None]:
            for gap, error in (
                (marginal.bel(state) - truth.bel(state), marginal.bel_error(state)),
                (marginal.pl(state) - truth.pl(state), marginal.pl_error(state)),
            ):
                if error or abs(gap) > 1e-9:
                    found.append(abs(gap) / error if error else np.inf)
    return found


def rare_network(seed, size):
    """Return a polytree of interval rates, gates and noisy links, with findings on a few."""
    rng, tables, loose = np.random.default_rng(seed), [], []
    for at in range(size):
        child = _variable(f"V{at}", 2)
        if len(loose) < 2 or rng.random() < 0.4:
            rate = 10.0 ** -rng.uniform(1, 7)
            tables.append(wb.fillers.from_interval(child, "a", rate / 3, rate))
        else:
            parents = [loose.pop(rng.integers(len(loose))) for _ in range(rng.integers(1, 3))]
            leak, miss = 10.0 ** -rng.uniform(8, 13), rng.uniform(0, 0.1)
            fires, rests = [1 - 2 * miss, miss, miss], [leak, 1 - 2 * leak, leak]
            either = fires if rng.random() < 0.5 else rests
            rows = [fires, *[either] * (2 ** len(parents) - 2), rests]
            tables.append(wb.Table.by_state(child, parents, (1, 2, 3), rows))
        loose.append(child)
    return _network(tables), [f"V{at}=a" for at in rng.choice(size, seed % 3, replace=False)]


def too_wide(size=150):
    """Return a Bayesian network whose random arcs leave no join tree that fits in memory."""
    rng, variables, tables = np.random.default_rng(0), [], []
    for at in range(size):
        parents = [variables[each] for each in rng.permutation(at)[:3]]
        variables.append(child := _variable(f"V{at}", 3))
        rows = rng.dirichlet([2] * 3, 3 ** len(parents))
        tables.append(wb.Table.by_state(child, parents, child.singletons, rows))
    return _network(tables)
