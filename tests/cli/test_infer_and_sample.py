import subprocess
import sys

import pytest

from tests.cli.running import run, run_json
from workbench.files.bundled import bundled

CAPTAIN = str(bundled("sample_models") / "captain.dsnet")
PUBLICATIONS = str(bundled("sample_models") / "publications.csv")
HINTS = ["-e", "Author!=DT", "-e", "Author!=CZ@0.7"]


def test_infer_prints_the_documented_json():
    printed = run_json("infer", CAPTAIN, "-e", "Arrival=4|5|6", "-q", "Sail")
    assert list(printed) == ["method", "conflict", "log_plausibility", "marginals"]
    assert (printed["method"], printed["conflict"]) == ("exact", pytest.approx(0.786))
    assert list(printed["marginals"]) == ["Sail"]
    sail = printed["marginals"]["Sail"]
    assert sum(each["mass"] for each in sail["masses"]) == pytest.approx(1)
    assert all(sail["bel"][s] <= sail["betp"][s] <= sail["pl"][s] for s in sail["betp"])
    assert sail["standard_error"] == 0


def test_infer_answers_joint_queries_and_statements_and_explains_its_plan():
    more = [
        "-q",
        "Forecast",
        "-q",
        "Weather",
        "--joint",
        "--ask",
        "Forecast == Weather",
        "--explain",
    ]
    printed = run_json("infer", CAPTAIN, *more)
    assert printed["statements"]["Forecast == Weather"]["bel"] == pytest.approx(0.8)
    assert printed["joint"]["Forecast × Weather"]["bel"]["(fair, fair)"] == pytest.approx(0.48)
    text = run("infer", CAPTAIN, *more).stdout
    assert "Plan: focal lists" in text
    assert ["Forecast", "==", "Weather", "0.8000", "1.0000"] in map(str.split, text.splitlines())


def test_infer_on_data_shows_the_records_behind_each_result():
    text = run("infer", PUBLICATIONS, "-e", "Author!=DT", "--masses").stdout
    assert ["Author", "AX", "0.0510", "0.0510", "0.7653", "0.7653", "98"] in map(
        str.split, text.splitlines()
    )
    assert "2 dropped, 15 relabelled" in text


def test_the_labelled_copy_gives_the_same_result(tmp_path):
    for tosses in ([], ["--tosses", "--seed", 1]):
        copy = tmp_path / "labelled.csv"
        direct = run_json("infer", PUBLICATIONS, *HINTS, "--labelled", copy, *tosses)
        assert direct["conflict"] == pytest.approx(direct["labelling"]["dropped"] / 100)
        again = run_json("infer", copy)["marginals"]["Author"]
        assert again["pl"] == pytest.approx(direct["marginals"]["Author"]["pl"])


def test_a_sample_answers_findings_as_its_model_does(tmp_path):
    file = tmp_path / "voyages.csv"
    assert run_json("sample", CAPTAIN, "-n", 20_000, "--seed", 1, "-o", file)["records"] == 20_000
    first = file.read_bytes()
    assert "20,000 records" in run("sample", CAPTAIN, "-n", 20_000, "--seed", 1, "-o", file).stdout
    assert file.read_bytes() == first
    model, data = (
        run_json("infer", each, "-e", "Arrival=0|1")["marginals"] for each in (CAPTAIN, file)
    )
    for name in model:
        assert data[name]["bel"] == pytest.approx(model[name]["bel"], abs=0.015)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["infer", "absent.dsnet"], "absent.dsnet: it cannot be read"),
        (["infer", CAPTAIN, "-q", "sail"], "did you mean 'Sail'"),
        (["infer", CAPTAIN, "-e", "Sail=0", "-e", "Sail=1"], "Sail=0 and Sail=1: total conflict"),
        (["infer", CAPTAIN, "--ask", "Sail >"], "column 7"),
        (["infer", CAPTAIN, "--scenario", "?"], "no scenario"),
        (["infer", CAPTAIN, "--tosses"], "need data"),
        (["infer", PUBLICATIONS, "--labelled", PUBLICATIONS], "--overwrite"),
        (["sample", CAPTAIN, "-n", 5, "-o", "sample.doc"], "sample.doc"),
        (["sample", CAPTAIN, "-n", 5, "-o", "absent/x.csv"], "x.csv: it cannot be written"),
        (["learn", CAPTAIN, "-o", "x.dsnet"], "this is a model, not data"),
        (["learn", "absent.csv", "-o", "x.doc"], "cannot be saved as a .doc file"),
    ],
)
def test_a_mistake_gives_status_2_and_one_message(arguments, words):
    outcome = run(*arguments, status=2)
    assert (outcome.stdout, words in outcome.stderr.splitlines()[-1]) == ("", True)


def test_help_and_the_package_import_nothing_heavy():
    script = (
        "import sys, workbench; from workbench.cli.main import main;"
        "main(['--help'], standalone_mode=False);"
        "sys.exit(bool({'numpy', 'numba', 'PySide6', 'polars', 'rich'} & set(sys.modules)))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"infer" in printed.stdout
