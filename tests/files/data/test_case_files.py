"""Netica's, Hugin's and Weka's files, each by its own conventions."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import workbench as wb
from tests.records import cells
from workbench.cli.main import main
from workbench.engine.errors import DataError
from workbench.engine.network.variable import Variable
from workbench.files.data.choices import ColumnChoices, ImportChoices
from workbench.files.data.reading import read_data

CASES = Path(__file__).parent / "cases"
MODEL = (Variable("Rain", ("yes", "no")), Variable("Grass", ("wet", "damp", "dry")))
NETICA = """// ~->[CASE-1]->~
/* Two
   lines */
IDnum  NumCases\tRain   Grass
1      2\tyes    {wet, damp}  // why
2      1\t*      ~{wet}
3      1.5\tno     dry
"""
HUGIN = '% By hand\n#, Rain, Grass\n2, "yes", "wet"\n1, *, "dry" % why\n1.5, "no",\n'
WEKA = """@relation r
@attribute Rain {yes no}
@attribute Grass {wet, 'a bit', very dry} {0.5}
@data
yes\t'a bit' {2}
? , wet,
{0 no 1 wet}, {1.5} % why
no,very dry
"""


@pytest.mark.parametrize(
    ("name", "records", "rain"),
    [
        ("netica.cas", 6, 2 / 3),
        ("netica_numcases.cas", 20, 0.9),
        ("hugin_count.dat", 20, 0.9),
        ("netica_spaces.cas", 4, 0.5),
    ],
)
def test_gaps_and_counts(name, records, rain):
    data = read_data(CASES / name)
    assert (list(data.by_name), data.total) == (["Rain", "Grass"], records)
    marginal = wb.infer(data)["Rain"]
    assert (marginal.bel({"yes"}), marginal.pl({"yes"})) == pytest.approx((rain, rain))
    assert CliRunner().invoke(main, ["infer", str(CASES / name)]).exit_code == 0


@pytest.mark.parametrize("name", ["a.cas", "a.txt", "a.csv"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_netica_with_comments_and_sets(saved, name, ending):
    data = read_data(saved(NETICA.replace("\n", ending), name), model=MODEL)
    assert cells(data, "Rain") == ["yes", "", "no"]
    assert cells(data, "Grass") == ["wet|damp", "damp|dry", "dry"]
    assert data.counts.tolist() == [2, 1, 1.5]


@pytest.mark.parametrize("mark", [",", "\t"])
def test_an_empty_cell_between_separators_is_a_gap(saved, mark):
    data = read_data(saved("A,B,C\n,x,y\nu,,y\nu,x,\n".replace(",", mark), "a.cas"))
    assert [cells(data, name) for name in "ABC"] == [["", "u", "u"], ["x", "", "x"], ["y", "y", ""]]


def test_a_likelihood_is_refused_by_line_until_it_is_explained():
    path = CASES / "netica_uvf.cas"
    with pytest.raises(DataError, match=r"line 7, column Grass: .* is a likelihood"):
        read_data(path)
    assert cells(read_data(path, skip=[7]), "Grass")[3:] == ["damp|wet", "damp|dry"]
    mapped = {"Grass": ColumnChoices(answers={"{wet 0.8, dry 0.2}": ("wet",)})}
    assert cells(read_data(path, choices=ImportChoices(columns=mapped)), "Grass")[5] == "wet"


@pytest.mark.parametrize(
    ("cell", "states"),
    [("#1", "damp"), ("[wet, #1]", "wet|damp"), ("{wet 1, damp 0, dry 1}", "wet|dry")],
)
def test_uncertain_values_in_the_models_states(saved, cell, states):
    assert cells(read_data(saved(f"Grass\n{cell}\n", "a.cas"), model=MODEL), "Grass") == [states]


@pytest.mark.parametrize("cell", ["5+-2", "~{wet, damp, dry}", "~{moist}", "~{wet 0.5}", "[a, b]"])
def test_values_that_are_no_sets(saved, cell):
    with pytest.raises(DataError, match="line 2, column Grass"):
        read_data(saved(f"Grass\n{cell}\n", "a.cas"), model=MODEL)


def test_an_interval_of_numbers_lacks_its_upper_end(saved):
    choices = ImportChoices(columns={"T": ColumnChoices(cuts=(10.0,))})
    data = read_data(saved("T\n[0, 10]\n[0, 11]\n>12\n", "a.cas"), choices=choices)
    assert cells(data, "T") == ["below 10", "below 10|10 or more", "10 or more"]


@pytest.mark.parametrize("text", ["IDnum;my pet\n7;big cat\n", "IDnum\tmy pet\n7\tbig cat\n"])
def test_a_table_that_only_starts_like_a_case_file(saved, text):
    assert cells(read_data(saved(text, "a.txt")), "my pet") == ["big cat"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", 'Rain Grass\n"yes" *\n"no" "wet"\n"no" "dry"\n'),
        ("a.dat", '"Rain" "Grass"\n"yes" *\n"no" "wet"\n"no" "dry"\n'),
        ("a.dat", 'Rain Grass\n"yes" *\n"no" "wet|dry"\n"no" "dry"\n'),
        ("a.dat", "# Lawn log\nRain Grass\nyes *\nno wet\nno dry\n"),
    ],
)
def test_a_table_that_is_only_like_hugins_keeps_its_stars(saved, name, text):
    assert cells(read_data(saved(text, name)), "Grass")[0] == "dry|wet"


def test_hugin_with_comments_and_gaps(saved):
    data = read_data(saved(HUGIN, "a.dat"))
    assert (cells(data, "Rain"), cells(data, "Grass")) == (["yes", "", "no"], ["wet", "dry", ""])
    assert data.counts.tolist() == [2, 1, 1.5]


@pytest.mark.parametrize(
    "text",
    [
        '"#","Rain"\n"9","yes"\n"1",*\n',
        '# Rain\n9 "yes"\n1 *\n',
        "#\tRain\t\n9\tyes\t\n,\n1\t*\t\n",
    ],
)
def test_hugin_as_it_is_saved_again(saved, text):
    data = read_data(saved(text, "a.dat"))
    assert (cells(data, "Rain"), data.total) == (["yes", ""], 10)


def test_in_other_files_stars_are_ignorance_and_are_counted(saved, caplog):
    path = saved("NumCases,b\nx,*\ny,u\n*,v\n")
    assert cells(read_data(path), "b") == ["u|v", "u", "v"]
    assert caplog.messages[0].startswith("* is read as unknown in 2 cells of NumCases and b.")
    assert cells(read_data(path, conventions="hugin"), "b") == ["", "u", "v"]


@pytest.mark.parametrize(
    ("name", "counts"), [("spaces", None), ("trailing", None), ("weights", [3, 1])]
)
def test_arff_as_weka_reads_it(name, counts):
    data = read_data(CASES / f"arff_{name}.arff")
    assert {name: cells(data, name) for name in data.by_name} == {"a": ["x", "y"], "b": ["u", "v"]}
    assert (data.counts if counts is None else data.counts.tolist()) == counts


def test_arff_with_any_separator_and_sparse_weights(saved):
    data = read_data(saved(WEKA, "a.arff"))
    assert cells(data, "Rain") == ["yes", "", "no", "no"]
    assert cells(data, "Grass") == ["a bit", "wet", "wet", "very dry"]
    assert data.counts.tolist() == [2, 1, 1.5, 1]
