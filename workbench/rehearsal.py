"""Small jobs that between them run every kernel, so that numba compiles it and keeps it."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

import workbench as wb
from workbench.engine import limits
from workbench.engine.exact.fault_tree.sampler import GateSampler
from workbench.engine.exact.fault_tree.solver import FaultTree
from workbench.engine.inference.warming import exercise_kernels
from workbench.engine.network.evidence import pool
from workbench.engine.network.geometry.packing import seats
from workbench.engine.network.geometry.routes import detours
from workbench.engine.progress import silent
from workbench.files.bundled import bundled

_RECORDS = 400
_FINDINGS = ("Alarm=on", "Noise=grinding@0.8")


def _example(name: str) -> wb.Network:
    return wb.load(bundled("sample_models") / f"{name}.dsnet")


def _inference() -> None:
    exercise_kernels()
    pump = _example("diagnosis")
    wb.infer(pump, _FINDINGS)
    wb.infer(pump, _FINDINGS, method="sampled")
    wb.infer(wb.random_network(4, seed=0))
    wb.joint_marginal(pump, list(pump.by_name)[:5], method="sampled")
    wb.sample(wb.random_network(4, kind="by_set", seed=0), _RECORDS, seed=0)


def _drawing() -> None:
    in_a_row, past_the_middle = np.array([[0.0, 0], [100, 0], [200, 0]]), np.array([[0, 2]])
    detours(in_a_row, np.full((3, 2), 40.0), past_the_middle)
    seats(3, past_the_middle, 2, 2, 1.0, silent)


def _learning() -> None:
    with_joints = wb.sample(_example("diagnosis"), _RECORDS, seed=0)
    wb.learn(with_joints)
    wb.independence(with_joints, "Alarm", "Noise", ["Bearing"])
    many_states = wb.sample(wb.random_network(4, 12, kind="precise", seed=0), _RECORDS, seed=0)
    wb.independence(many_states, "V1", "V2", ["V3", "V4"])
    precise = wb.sample(wb.random_network(6, kind="precise", seed=0), _RECORDS, seed=0)
    for data in (precise, wb.read_data(bundled("sample_models") / "publications.csv")):
        wb.compare(wb.learn(data).network, data)
        wb.learn(data, target=data.variables[0].name)


def _validation() -> None:
    pump = _example("diagnosis")
    data = wb.sample(pump, _RECORDS, seed=0)
    wb.compare(wb.fit(pump, data), data, _FINDINGS)
    wb.predict(pump, data, "Bearing")
    vague = wb.random_network(6, seed=0)
    sets = wb.sample(vague, _RECORDS, seed=0)
    wb.predict(wb.fit(vague, sets, tables="by_answer"), sets, "V1")
    loopy = wb.random_network(15, seed=1)
    wb.score(loopy, wb.sample(loopy, _RECORDS, seed=0))


def _analysis() -> None:
    wb.best_explanations(_example("diagnosis"), _FINDINGS)
    tree = _example("fault_tree")
    gate = next(each for each in tree.variables if tree.parents(each.name))
    wb.importance(tree, f"{gate.name}={gate.states[0]}")
    # `infer` draws only from trees that are too large to solve.
    GateSampler(FaultTree(tree, limits.MEMORY_BYTES), pool([]), 0, silent).marginals([gate.name])


def _evidence_lab() -> None:
    frame = list("abcdefgh")
    masses = {"|".join(states): 1 / 70 for states in combinations(frame, 4)}
    source = wb.discount(wb.MassFunction(frame, masses), 0.5)
    wb.combine([source, source])
    source.bel_table()
    places, classes = np.arange(20.0).reshape(-1, 2), ["A", "B"] * 5
    wb.EvidentialClassifier().fit(places, classes).predict(places)
    wb.EvidentialClassifier(formula="paper").fit(places, classes).predict(places)
    links = [("a", "b"), ("b", "c"), ("c", "a")]
    wb.document_support({"a": 0.4, "b": 0.1}, links, method="sampled")
    wb.fit_relevance([wb.Judged({"a": 1, "b": 2, "c": 3}, relevant=["a", "b"])], links)


STEPS: dict[str, Callable[[], None]] = {
    "inference": _inference,
    "drawing": _drawing,
    "learning": _learning,
    "comparison and prediction": _validation,
    "analysis": _analysis,
    "the Evidence Lab": _evidence_lab,
}
