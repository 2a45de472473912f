import json

import pytest

import workbench as wb
from tests.reference import reference

CASES = json.loads(reference("rules.json").read_text())["cases"]
OPERATIONS = {
    "discount": wb.discount,
    "condition": wb.condition,
    "pignistic": wb.MassFunction.betp,
    "gbt": wb.generalised_bayes,
    "canonical_weights": wb.canonical_weights,
    "jousselme": wb.jousselme_distance,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_agrees_with_the_libraries(case):
    inputs = [
        wb.MassFunction(case["frame"], {tuple(each["set"]): each["mass"] for each in masses})
        for masses in case["inputs"]
    ]
    name, expected = case["operation"], case["expected"]
    if name in OPERATIONS:
        found = OPERATIONS[name](*inputs, **case["params"])
    else:
        found = wb.combine(inputs, name, **case["params"])
    if isinstance(found, wb.MassFunction):
        found = found.focal_sets()
    if isinstance(expected, list):
        expected = {frozenset(e["set"]): e.get("mass", e.get("weight")) for e in expected}
    assert found == pytest.approx(expected, abs=1e-10)
