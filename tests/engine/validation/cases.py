"""Small models and records whose answers can be worked out by hand."""

from collections import Counter

import numpy as np

import workbench as wb
from workbench.engine.records.alignment import column_of
from workbench.files.bundled import bundled

X = wb.Variable("X", ("a", "b", "c"))


def single(masses, variable=X):
    return wb.Network((variable,), (wb.Table.from_rows(variable, [], {(): masses}),))


def records(counts, variable=X):
    """Return one column that holds each set so many times. None is a gap."""
    masks = [variable.mask(text) if text else 0 for text in Counter(counts).elements()]
    return wb.Dataset((column_of(variable, masks, np.arange(len(masks))),))


def pump():
    return wb.load(bundled("sample_models") / "diagnosis.dsnet")


def parity(*, linked):
    """Two fair coins, which are either independent or mostly alike."""
    first, second = (wb.Variable(name, ("h", "t")) for name in "AB")
    alike = 0.8 if linked else 0.5
    rows = {("h",): {"h": alike, "t": 1 - alike}, ("t",): {"h": 1 - alike, "t": alike}}
    root = wb.Table.from_rows(first, [], {(): {"h": 0.5, "t": 0.5}})
    return wb.Network((first, second), (root, wb.Table.from_rows(second, [first], rows)))
