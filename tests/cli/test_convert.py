import json
import shutil

import pytest
from click.testing import CliRunner

from tests.files.models.support import SAMPLES
from workbench.cli.main import main
from workbench.files.models.formats import load


@pytest.fixture
def convert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "lawn.dne", tmp_path)
    return lambda *arguments: CliRunner().invoke(main, ["convert", *arguments])


def test_between_formats_with_notes_apart_from_the_result(convert):
    result = convert("lawn.dne", "lawn.bif", "--json")
    assert json.loads(result.stdout)["variables"] == 4
    assert "scenarios are left out" in result.stderr
    assert load("lawn.bif").tables == load("lawn.dne").tables


def test_ignorance_is_added_to_the_chosen_tables(convert):
    result = convert("lawn.dne", "lawn.dsnet", "--add-ignorance", "0.25", "--only", "Rain")
    assert "lawn.dsnet" in result.stdout
    network = load("lawn.dsnet")
    assert [network.table("Rain").row(0).mass(s) for s in ("yes", "*")] == pytest.approx(
        [0.15, 0.25]
    )
    assert network.table("Hose") == load("lawn.dne").table("Hose")


def test_ignorance_needs_the_pignistic_option(convert):
    result = convert("lawn.dne", "lawn.net", "--add-ignorance", "0.5")
    assert result.exit_code == 2
    assert "--pignistic" in result.stderr
    assert convert("lawn.dne", "lawn.net", "--add-ignorance", "0.5", "--pignistic").exit_code == 0
    assert load("lawn.net").table("Rain").masses[0] == pytest.approx([0.35, 0.65])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lawn.dne", "lawn.dne"], "--overwrite"),
        (["absent.bif", "out.dsnet"], "absent.bif: it cannot be read"),
        (["lawn.dne", "out.dsnet", "--only", "Rain"], "--only needs --add-ignorance"),
        (["lawn.dne", "out.dsnet", "--add-ignorance", "0.1", "--only", "Rian"], "mean 'Rain'"),
        (["lawn.dne", "out.dsnet", "--add-ignorance", "nan"], "between 0 and 1"),
    ],
)
def test_a_mistake_writes_nothing(convert, arguments, message, tmp_path):
    result = convert(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["lawn.dne"]
