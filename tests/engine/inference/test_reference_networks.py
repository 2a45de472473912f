import json

import pytest

import workbench as wb
from tests.brute_force import largest_gap
from tests.reference import reference

EXPECTED = json.loads(reference("belief/expected.json").read_text())
CASES = [(name, at) for name, cases in EXPECTED.items() for at in range(len(cases))]


@pytest.mark.parametrize(("name", "at"), CASES)
def test_marginals_and_conflict_match_the_reference(name, at):
    case, network = EXPECTED[name][at], wb.load(reference(f"belief/{name}"))
    result = wb.infer(network, case["evidence"], query=list(case["marginals"]))
    simulated = name == "loopy_15x4.dsnet"
    assert result.method == ("sampled" if simulated else "exact")
    assert result.standard_error <= (0.002 if simulated else 0)
    tolerance = 0.007 if simulated else 1e-9
    assert result.conflict == pytest.approx(case["conflict"], abs=tolerance)
    for variable, focal in case["marginals"].items():
        masses = {network.variable(variable).mask(each["set"]): each["mass"] for each in focal}
        assert largest_gap(result[variable], masses) < tolerance
