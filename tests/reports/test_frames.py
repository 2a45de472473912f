import pytest

import workbench as wb
from workbench.files.bundled import bundled

MODELS = bundled("sample_models")


def test_a_network_and_its_tables():
    network = wb.load(MODELS / "diagnosis.dsnet")
    flow = wb.to_frame(network).filter(variable="Flow").row(0)
    assert flow[:4] == ("Flow", ["normal", "low"], ["Bearing", "Intake"], "by_state")
    table = wb.to_frame(network.table("Flow"))
    assert table.columns == ["Bearing", "Intake", "Flow", "m"]
    assert table.filter(Bearing="worn", Intake="clear", Flow="*")["m"].to_list() == [0.15]
    assert wb.to_frame(wb.Table.vacuous(wb.Variable("m", ("a", "b")))).rows() == [("*", 1.0)]


def test_results_and_marginals_have_the_papers_numbers():
    result = wb.infer(wb.load(MODELS / "publications.dsnet"))
    frame = wb.to_frame(result)
    assert frame.filter(set="AX|BY").row(0)[2:5] == pytest.approx((0.24, 0.44, 0.9))
    assert frame.drop("variable").equals(wb.to_frame(result["Author"]))
    assert frame["betp"][:4].sum() == pytest.approx(1)


def test_counted_masses_have_standard_errors():
    frame = wb.to_frame(wb.infer(wb.read_data(MODELS / "publications.csv")))
    assert frame.filter(set="BY")["standard_error"][0] == pytest.approx((0.15 * 0.85 / 100) ** 0.5)


def test_a_comparison():
    model, data = wb.load(MODELS / "publications.dsnet"), wb.read_data(MODELS / "publications.csv")
    row = wb.to_frame(wb.compare(model, data)).filter(set="BY").row(0, named=True)
    assert (row["model_pl"], row["data_pl"]) == pytest.approx((0.74, 0.74))


def test_anything_else_is_refused():
    with pytest.raises(wb.WorkbenchError, match="a str has no data frame"):
        wb.to_frame("asia.bif")
