"""Other tools' learners, each returning `{(from, to): mark}` as our edges have it."""

import logging
import warnings

import numpy as np

_MARKS = {(-1, 1): "-->", (-1, -1): "---", (2, 1): "o->", (2, 2): "o-o", (1, 1): "<->"}


def _marks_in(graph, names):
    ends = graph.graph
    return {
        (names[a], names[b]): _MARKS[ends[a, b], ends[b, a]]
        for a, b in zip(*np.nonzero(ends), strict=True)
        if (ends[a, b], ends[b, a]) in _MARKS
    }


def true_pattern(network):
    """Return the network's CPDAG, by causal-learn."""
    from causallearn.graph.Dag import Dag
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.DAG2CPDAG import dag2cpdag

    nodes = {name: GraphNode(name) for name in network.by_name}
    dag = Dag(list(nodes.values()))
    for parent, child in network.arcs:
        dag.add_directed_edge(nodes[parent], nodes[child])
    return _marks_in(dag2cpdag(dag), list(nodes))


def frame_of(data):
    """Return precise records as a table of whole numbers."""
    import pandas as pd

    return pd.DataFrame({c.variable.name: c.codes.astype(np.int64) for c in data.columns})


def causal_learner(frame, alpha):
    """Return causal-learn's PC-stable as a function."""
    from causallearn.search.ConstraintBased.PC import pc

    codes, names = frame.to_numpy(), list(frame.columns)
    return lambda: _marks_in(pc(codes, alpha, "chisq", stable=True, show_progress=False).G, names)


def pgmpy_learner(frame):
    """Return pgmpy's PC-stable as a function."""
    from pgmpy.causal_discovery import PC

    logging.getLogger("pgmpy").disabled = True
    learner = PC(variant="stable", ci_test="chi_square", n_jobs=1, show_progress=False)

    def run():
        with warnings.catch_warnings(action="ignore"):
            graph = learner.fit(frame).causal_graph_
        arcs = dict.fromkeys(graph.directed_edges, "-->")
        return arcs | dict.fromkeys(graph.undirected_edges, "---")

    return run


def agrum_learner(frame):
    """Return pyAgrum's MIIC as a function, with the records already read."""
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    learner = pyagrum.BNLearner("s" + frame.astype(str))
    learner.setNumberOfThreads(1)
    learner.useMIIC()

    def run():
        essential = learner.learnEssentialGraph()
        name = learner.nameFromId
        arcs = {(name(a), name(b)): "-->" for a, b in essential.arcs()}
        return arcs | {(name(a), name(b)): "---" for a, b in essential.edges()}

    return run


def causal_learn_fci(separated, count):
    """Return FCI's marks on variables 0 to `count` − 1, where `separated` is the oracle."""
    import contextlib
    import io

    from causallearn.search.ConstraintBased.FCI import fci
    from causallearn.utils.cit import CIT_Base, register_ci_test

    class Oracle(CIT_Base):
        def __init__(self, data, **options):
            super().__init__(data, **options)
            self.method = "oracle"

        def __call__(self, x, y, given=None):
            return float(separated(x, y, tuple(given or ())))

    register_ci_test("oracle", Oracle)
    with contextlib.redirect_stdout(io.StringIO()):
        graph, _ = fci(np.zeros((count + 1, count)), "oracle", 0.5, show_progress=False)
    return _marks_in(graph, range(count))
