"""Tiny queries that between them run every kernel of inference and sampling."""

from dataclasses import replace

from workbench.engine.inference.queries import infer
from workbench.engine.inference.samples import sample
from workbench.engine.network.fillers import or_gate
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, silent


def exercise_kernels(progress: Progress = silent) -> None:
    """Run the kernels, those that a window needs soonest first."""
    cause, effect = Variable("cause", ("a", "b")), Variable("effect", ("a", "b"))
    root = Table.from_rows(cause, (), {(): {"a": 0.5, "*": 0.5}})
    link = Table.from_rows(effect, (cause,), {("a",): {"a": 0.5, "*": 0.5}})
    boxes = Network((cause, effect), (root,))
    linked = replace(boxes, tables=(root, link))
    progress(0.0, "Preparing")
    infer(boxes)
    progress(0.3, "Preparing")
    infer(linked, ["effect=b"])
    infer(replace(boxes, tables=(root, or_gate(effect, [cause]))), ["effect=b"])
    progress(0.5, "Preparing")
    rare = Table.from_rows(cause, (), {(): {"a": 1e-9, "b": 1 - 1e-9}})
    infer(replace(boxes, tables=(rare,)), query="cause", method="sampled")
    progress(0.7, "Preparing")
    infer(sample(linked, 64, seed=0), ["effect=b@0.5"])
